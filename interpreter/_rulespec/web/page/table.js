// A table's page. It shows the views that it is sent, one after the other, and sends back what is picked.

/** @import { Message, Notice, Send, Setting, Target, View } from "./messages.d.ts" */
/** @import { Child } from "./dom.js" */
import { drawBanners } from "./banners.js";
import { button, changeDetector, confirm, el, fill, prose, set } from "./dom.js";
import { Felt } from "./felt.js";
import { listenForArrows, listenForPointers } from "./gestures.js";
import { Invitations } from "./invite.js";
import { animate, placesOf, wantsMotion } from "./motion.js";
import { Picking } from "./picking.js";
import { drawMenu, headline, ReplayControls, stageControls } from "./prompt.js";
import { drawSeats, nameOf } from "./seats.js";
import { Sidebar } from "./sidebar.js";

// A second tap on the same thing within this time is part of the first.
const DOUBLE_TAP = 350;
const MOST_VIEWS_BEHIND = 4;
const READING = { stage: 1500, letter: 45 };

export class TablePage {
  #title = el("h1");
  #home = el("a", { href: "#", hidden: true, "aria-label": "All games and tables" }, "‹ Games");
  #hostTools = el("div", { class: "buttons" });
  #banners = el("div", { class: "banners" });
  #bannersChange = changeDetector();
  #cloth = el("div", { class: "cloth" });
  #status = el("p", { class: "status", role: "status" });
  #statusChanges = changeDetector();
  #spoken = el("p", { class: "spoken", "aria-live": "polite" });
  #menu = el("div", { class: "menu" });
  #notice = el("div", { class: "notice", role: "status" });
  #tools = el("div", { class: "buttons tools" });
  #seats = el("ul", { class: "seats", "aria-label": "Players" });
  #picking = new Picking(null);
  /** @type {(Setting | View)[]} */
  #inbox = [];
  /** @type {{setting: Setting, felt: Felt, view: View} | undefined} */
  #now;
  /** @type {Setting | undefined} */
  #setting;
  /** @type {number | null} Which stage of the view's ending is shown. */
  #stage = null;
  #stageTimer = 0;
  #isAnimating = false;
  #isSending = false;
  #hasDropped = false;
  #isTurnedByHand = false;
  #wantsFocus = false;
  /** @type {{target?: Target, time: number}} */
  #lastPlay = { time: 0 };

  /**
   * @param {Send} send
   * @param {boolean} replays whether to open at the start of the game
   */
  constructor(send, replays) {
    this.send = send;
    this.replays = replays;
    this.replay = new ReplayControls(send);
    this.invitations = new Invitations(send);
    this.sidebar = new Sidebar(send, this);
    const prompt = el(
      "div",
      { class: "prompt" },
      this.#status,
      this.#menu,
      this.replay.element,
      this.#notice,
      this.#tools,
      this.#spoken,
    );
    const play = el("section", { class: "play" }, this.#cloth, prompt);
    const main = el("main", { class: "table" }, this.#banners, play, this.#seats, this.sidebar.element);
    this.element = el(
      "div",
      { class: "sheet", hidden: true },
      el("header", {}, this.#home, this.#title, this.#hostTools),
      main,
    );
    listenForPointers(this.#cloth, this);
    listenForArrows(play);
    play.addEventListener("keydown", ({ key }) => {
      this.#wantsFocus ||= key === "Enter" || key === " ";
      if (key === "Escape") this.#goBack();
    });
    addEventListener("pointerdown", this.#forgetKeys);
  }

  #forgetKeys = () => {
    this.#wantsFocus = false;
  };

  close() {
    clearTimeout(this.#stageTimer);
    removeEventListener("pointerdown", this.#forgetKeys);
    this.#inbox = [];
  }

  hear(/** @type {Message} */ message) {
    if (message.type === "setting" || message.type === "view") {
      this.#inbox.push(message);
      this.#showNext();
    } else if (message.type === "joined") {
      this.#isSending = false;
      if (this.replays) this.send("look", { step: 0 });
      this.replays = false;
    } else if (message.type === "notice") {
      this.#isSending &&= !message.isRefusal;
      this.element.hidden = false;
      this.#refresh();
      this.#tell(message);
    } else if (message.type === "hint" && message.version === this.#now?.view.version) {
      this.#showHint(message.steps);
    } else if (message.type === "qr_code") {
      this.invitations.showCode(message.link, message.rows);
    } else if (message.type === "file") {
      el("a", {
        href: URL.createObjectURL(new Blob([message.text], { type: "application/json" })),
        download: message.name,
      }).click();
    }
  }

  #showNext() {
    while (this.#inbox.length && !this.#isAnimating && this.#stage === null) {
      const next = /** @type {Setting | View} */ (this.#inbox.shift());
      if (next.type === "setting") this.#setting = next;
      else if (this.#setting) this.#show(this.#setting, next);
    }
  }

  /**
   * @param {Setting} setting
   * @param {View} view
   */
  #show(setting, view) {
    const old = this.#now;
    const isTurned = (view.you.length === 1 && setting.farPlayers.includes(view.you[0])) !== this.#isTurnedByHand;
    const felt =
      old?.setting === setting && old.felt.isTurned === isTurned ? old.felt : new Felt(setting.layout, isTurned);
    if (felt !== old?.felt) {
      fill(this.#cloth, felt.element);
      felt.onSpread = () => this.#drawFelt(false);
      this.sidebar.showRules(setting);
      this.#title.textContent = setting.title;
    }
    const isSame = old && (old.view.version === view.version || !view.isLive) && old.view.index === view.index;
    const isNext = old?.felt === felt && !isSame && view.index === old.view.index + 1;
    if (!isSame || JSON.stringify(view.offer) !== JSON.stringify(this.#picking.root)) {
      this.#picking = new Picking(view.offer);
      this.#isSending = false;
      fill(this.#notice);
    }
    const before = old?.felt === felt && !isSame && old.view.viewer === view.viewer ? old.view.scene : null;
    this.#now = { setting, felt, view };
    this.element.hidden = false;
    if (isNext) this.#spoken.textContent = view.log.entries.flatMap(({ told, said }) => [told, ...said]).join(" ");
    if (view.host?.workshop.news && old?.view.host && old.setting !== setting && !view.host.workshop.isBehind) {
      this.#tell({ text: view.host.workshop.news });
    }
    this.#isLogDue = true;
    if (isNext && view.stages.length) this.#goToStage(0, true, before);
    else this.#drawFelt(isNext, before);
  }

  #isLogDue = false;

  /**
   * @param {number} at
   * @param {boolean} goesOn whether to turn to the next stage once there has been time to read this one
   */
  #goToStage(at, goesOn, before = this.#scene) {
    const stage = this.#now?.view.stages[at];
    clearTimeout(this.#stageTimer);
    this.#stage = stage ? at : null;
    if (stage && goesOn) {
      const time = READING.stage + READING.letter * stage.lines.join().length;
      this.#stageTimer = setTimeout(() => this.#goToStage(at + 1, true), time);
    }
    this.#drawFelt(false, before);
    this.#showNext();
  }

  /** @type {View["scene"] | null} */
  get #scene() {
    const view = this.#now?.view;
    return view ? (view.stages[this.#stage ?? -1] ?? view).scene : null;
  }

  /**
   * @param {boolean} hasRolled
   * @param {View["scene"] | null} before the scene to show the change from
   */
  #drawFelt(hasRolled, before = null) {
    const [now, scene] = [this.#now, this.#scene];
    if (!now || !scene) return;
    const moves = before && wantsMotion() && !document.hidden && this.#inbox.length < MOST_VIEWS_BEHIND;
    const places = moves ? placesOf(now.felt, before) : null;
    now.felt.draw(scene, now.view.viewer, this.#picking.cells());
    this.#refresh();
    if (places) {
      this.#isAnimating = true;
      animate(now.felt, places, scene, hasRolled, this.#hasDropped).then(() => {
        this.#isAnimating = false;
        this.#showNext();
      });
    }
    this.#hasDropped = false;
  }

  /** Draws all but the pieces. */
  #refresh() {
    if (!this.#now) return;
    const { setting, felt, view } = this.#now;
    const { layout } = setting;
    const stage = view.stages[this.#stage ?? -1];
    const picking = stage || this.#isSending ? new Picking(null) : this.#picking;
    const moves = picking.mark(felt, view);
    const hadFocus = this.#menu.contains(document.activeElement) || document.activeElement === document.body;
    const legend =
      moves.length > 1
        ? moves.map(({ move, mark }) => el("span", { class: "legend", "data-move": mark }, view.moves[move]))
        : [];
    const question = [
      picking.offer?.question,
      view.leftOut > 0 && `${view.leftOut} more steps can only be typed, under More.`,
    ];
    const status = stage
      ? stage.lines.map((line) => el("span", { class: "stage" }, line))
      : [...headline(layout, view), " ", ...prose(question.filter(Boolean).join(" ")), ...legend];
    if (this.#statusChanges(status.map((part) => (part instanceof Element ? part.textContent : part))))
      fill(this.#status, ...status);
    const takeScreen = () => this.send("take_screen", { player: view.handOver });
    const handOver =
      view.handOver &&
      !stage &&
      button(`I am ${nameOf(layout, view, view.handOver)}: show my side`, takeScreen, {
        class: "primary choice",
        "data-pick": "word",
      });
    const controls = stage
      ? stageControls(view.stages, this.#stage ?? 0, (to) => this.#goToStage(to, false))
      : drawMenu(picking, (target) => this.tap(target));
    fill(this.#menu, handOver, ...controls);
    set(this.#menu, { "data-is-wordy": picking.choices.some(({ about }) => about), "data-is-stage": Boolean(stage) });
    const isBare = !Object.keys(view.scene.pieces).length && this.#menu.childElementCount > 0 && !picking.cells().size;
    set(felt.element, { "data-is-bare": isBare });
    fill(this.#seats, ...drawSeats(layout, view, stage?.scene ?? null));
    fill(this.#tools, ...(stage ? [] : this.#toolButtons(view)));
    document.title = `${view.offer ? "Your turn · " : ""}${setting.title}`;
    if (!stage && this.#isLogDue) this.#drawTheRest(setting, view);
    if (this.#wantsFocus)
      this.#keepFocus(
        hadFocus,
        picking.choices.length > 0 && picking.choices.every(({ target }) => typeof target === "string"),
      );
  }

  /** Draws what would give an ending away, if it came before the stages. */
  #drawTheRest(/** @type {Setting} */ setting, /** @type {View} */ view) {
    this.#isLogDue = false;
    this.sidebar.update(setting, view);
    this.replay.update(view);
    this.invitations.update(setting.layout, view);
    this.#home.hidden = !view.host;
    const { undo, caption, isStopped, host, version } = view;
    if (this.#bannersChange([undo && [undo, version], caption, isStopped, host?.workshop])) {
      fill(this.#banners, ...drawBanners(setting.layout, view, this.send));
    }
    const again = () =>
      view.outcome || !view.steps
        ? this.#again()
        : confirm("Leave this game, and start another?", "Start another", () => this.#again());
    fill(this.#hostTools, host && button("Invite", () => this.invitations.open()), host && button("New game", again));
  }

  #again() {
    this.send("again", { version: this.#now?.view.version });
  }

  /**
   * Puts the focus on something that can be picked, if what had it has gone or only the menu is left.
   * @param {boolean} wasLoose
   * @param {boolean} isOnlyMenu
   */
  #keepFocus(wasLoose, isOnlyMenu) {
    const focused = document.activeElement;
    const isLost = wasLoose && focused === document.body;
    if (isLost || ((isOnlyMenu || this.#stage !== null) && this.#cloth.contains(focused))) {
      const heir = this.#menu.querySelector(".primary") ?? this.element.querySelector("[data-pick]");
      if (heir instanceof HTMLElement) heir.focus();
    }
  }

  /** @returns {Child[]} */
  #toolButtons(/** @type {View} */ view) {
    const plays = view.you.length > 0 && view.isLive;
    const player = view.you.find((name) => name === view.asked) ?? view.you[0];
    const resign = () => confirm("Resign this game?", "Yes, resign", () => this.send("resign", { player }));
    const hint = () => {
      this.#tell({ text: "Thinking…" });
      this.send("hint");
    };
    return [
      view.outcome && view.host && view.isLive && button("Play again", () => this.#again(), { class: "primary" }),
      plays && this.#picking.picked.length > 0 && button("Cancel", () => this.#goBack(true)),
      plays && !view.outcome && button("Hint", hint, { disabled: !view.offer }),
      plays &&
        button("Undo", () => this.send("undo", { version: view.version }), {
          disabled: !view.canUndo || Boolean(view.undo),
        }),
      view.isLive && button("Replay", () => this.send("look", { step: 0 }), { disabled: !view.steps }),
      view.stages.length > 0 && button("Show the stages", () => this.#goToStage(0, true)),
      plays && !view.outcome && button("Resign", resign),
      !view.you.length && el("small", {}, "You are watching."),
      view.peeked && el("small", {}, "A player has peeked."),
    ];
  }

  #tell(/** @type {Partial<Notice>} */ { text = "", detail }) {
    const more =
      detail && el("details", { open: !this.#now }, el("summary", {}, "In the rule file"), el("pre", {}, detail));
    fill(this.#notice, el("p", { class: "lines" }, ...prose(text)), more);
  }

  #nameOf(/** @type {Target} */ target) {
    return typeof target === "string" ? target : (this.#now?.felt.spots.get(target)?.dataset.name ?? "");
  }

  #showHint(/** @type {[string, string][]} */ steps) {
    const [[best, prospect], ...others] = steps;
    const words = (/** @type {string} */ step) => {
      const route = this.#picking.routeTo(step) ?? [];
      const isOnBoard = ({ target } = route[0]) =>
        typeof target === "string" || !this.#now?.felt.spots.get(target)?.closest(".zone");
      const part = (/** @type {typeof route[0]} */ pick) => pick.label ?? this.#nameOf(pick.target);
      return route.length && route.every(isOnBoard) ? route.map(part).join(" → ") : step;
    };
    this.#picking.picked = [];
    this.#picking.hinted = this.#picking.routeTo(best)?.map(({ target }) => target) ?? [];
    this.#refresh();
    this.#tell({
      text: [`Try ${words(best)}: ${prospect}.`, ...others.map(([step, odds]) => `Or ${words(step)}: ${odds}.`)].join(
        "\n",
      ),
    });
  }

  #goBack(all = false) {
    if (this.#stage !== null) this.#goToStage(Infinity, false);
    this.#picking.picked.splice(all ? 0 : -1);
    fill(this.#notice);
    this.#refresh();
  }

  turnBoard() {
    this.#isTurnedByHand = !this.#isTurnedByHand;
    if (this.#now) this.#show(this.#now.setting, { ...this.#now.view, log: { from: Infinity, entries: [] } });
  }

  play(/** @type {string} */ step) {
    this.#isSending = true;
    this.send("play", { version: this.#now?.view.version, step });
    this.#refresh();
  }

  tap(/** @type {Target} */ target) {
    const view = this.#now?.view;
    const isRepeat =
      target === this.#lastPlay.target && performance.now() - this.#lastPlay.time < DOUBLE_TAP && !this.#wantsFocus;
    if (!view || this.#isSending || isRepeat) return;
    if (this.#stage !== null) return this.#goToStage(this.#stage + 1, false);
    const typed = [...this.#picking.picked.map((pick) => pick.target), target].map((each) => this.#nameOf(each));
    const play = (/** @type {string} */ step) => {
      this.#lastPlay = { target, time: performance.now() };
      this.play(step);
    };
    fill(this.#notice);
    if (this.#picking.pick(target, play)) this.#refresh();
    else if (view.offer) this.send("why", { step: typed.join(" ") });
    else if (typeof target === "number") this.#tell({ text: `${this.#now?.felt.spots.get(target)?.ariaLabel}.` });
  }

  lift(/** @type {number} */ cell) {
    const isPicked = this.#picking.picked.some(({ target }) => target === cell);
    if (!isPicked && this.#picking.root?.picks.some(({ target, next }) => target === cell && next)) this.tap(cell);
  }

  drop(/** @type {number} */ from, /** @type {number | null} */ to) {
    const isWhole = this.#picking.choices.some(({ target, step }) => target === from && step);
    const target = isWhole && !this.#picking.picked.length ? from : to;
    if (target !== null) this.tap(target);
    this.#hasDropped = this.#isSending;
  }
}

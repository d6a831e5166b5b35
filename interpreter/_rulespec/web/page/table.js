// A table's page: puts its parts together, and hands each message to the one that it is for.

/** @import { Message, Notice, Send } from "./messages.d.ts" */
/** @import { Shown } from "./playback.js" */
import { drawBanners, drawErrors } from "./banners.js";
import { button, changeDetector, confirm, el, fill, set } from "./dom.js";
import { listenForArrows, listenForPointers } from "./gestures.js";
import { Hand } from "./hand.js";
import { Invitations } from "./invite.js";
import { Picking } from "./picking.js";
import { isSameQuestion, Playback } from "./playback.js";
import { Prompt } from "./prompt.js";
import { drawSeats } from "./seats.js";
import { Sidebar } from "./sidebar.js";

// Panels of more letters than this would push the board off a phone’s screen, and go below it.
const WORDY = 70;

export class TablePage {
  #header = el("header");
  #banners = el("div", { class: "banners" });
  #errors = el("div", { class: "errors" });
  #bannersChange = changeDetector();
  #seats = el("ul", { class: "seats", "aria-label": "Players" });
  #isNewView = false;
  /** @type {Picking["offer"]} */
  #lastOffer = null;

  /**
   * @param {Send} send
   * @param {boolean} replays whether to open at the start of the game
   */
  constructor(send, replays) {
    this.send = send;
    this.replays = replays;
    const playback = new Playback(this);
    const hand = new Hand(playback, send, this);
    this.playback = playback;
    this.hand = hand;
    this.prompt = new Prompt(playback, hand, send);
    this.invitations = new Invitations(send);
    this.sidebar = new Sidebar(send, { play: (step) => hand.play(step), turnBoard: () => playback.turnBoard() });
    const play = el("section", { class: "play" }, playback.element, this.prompt.element);
    const main = el("main", { class: "table" }, this.#errors, this.#banners, play, this.#seats, this.sidebar.element);
    this.element = el("div", { class: "sheet", hidden: true }, this.#header, main);
    listenForPointers(playback.element, hand);
    listenForArrows(play);
    play.addEventListener("keydown", ({ key }) => {
      hand.usesKeys ||= ["Enter", " ", "Escape"].includes(key);
      if (key === "Escape") hand.goBack();
    });
    this.element.addEventListener("pointerdown", ({ pointerType }) => {
      hand.usesKeys = false;
      hand.usesFingers = pointerType === "touch";
    });
  }

  close() {
    this.playback.close();
  }

  hear(/** @type {Message} */ message) {
    const { picking, now } = this.playback;
    if (message.type === "setting" || message.type === "view") {
      this.playback.add(message);
    } else if (message.type === "joined") {
      picking.isSent = false;
      if (this.replays) this.send("look", { step: 0 });
      this.replays = false;
    } else if (message.type === "notice") {
      picking.isSent &&= !message.isRefusal;
      this.element.hidden = false;
      this.refresh();
      this.tell(message);
    } else if (message.type === "hint" && message.since === now?.view.since) {
      this.hand.showHint(message.steps);
    } else if (message.type === "qr_code") {
      this.invitations.showCode(message.link, message.rows);
    } else if (message.type === "file") {
      const href = URL.createObjectURL(new Blob([message.text], { type: "application/json" }));
      el("a", { href, download: message.name }).click();
    }
  }

  /** @param {Partial<Notice>} [notice] */
  tell(notice) {
    this.prompt.tell(notice);
  }

  /**
   * @param {Shown} now
   * @param {Shown | undefined} old
   */
  arrive({ setting, view }, old) {
    const [workshop, earlier] = [view.host?.workshop, old?.view];
    this.element.hidden = false;
    this.#isNewView = true;
    if (setting !== old?.setting) this.sidebar.showRules(setting);
    if (!earlier || !isSameQuestion(earlier, view)) this.tell();
    if (earlier && setting !== old?.setting && view.version !== earlier.version && !workshop?.isBehind) {
      this.tell({ text: workshop ? workshop.news : "The host has changed the rules." });
    }
  }

  /** Draws all but the pieces. */
  refresh() {
    const { now, stage } = this.playback;
    if (!now) return;
    const { setting, felt, view } = now;
    const picking = stage || this.playback.picking.isSent ? new Picking(null) : this.playback.picking;
    this.prompt.draw(now, picking, picking.mark(felt, view));
    const isOnlyMenu = picking.choices.length > 0 && picking.choices.every(({ target }) => typeof target === "string");
    const wasBare = felt.element.hasAttribute("data-is-bare");
    const isBare = isOnlyMenu && !Object.keys(view.scene.pieces).length && !picking.cells().size;
    set(felt.element, { "data-is-bare": isBare });
    // The menu that took the board's place may have been longer than the screen.
    if (wasBare && !isBare) scrollTo(0, 0);
    fill(this.#seats, ...drawSeats(setting.layout, view, stage?.scene ?? null));
    set(this.#seats, {
      "data-is-wordy": Object.values(view.scene.panels).some((lines) => lines.join().length > WORDY),
    });
    document.title = `${view.offer ? "Your turn · " : ""}${setting.title}`;
    if (!stage && this.#isNewView) this.#drawTheRest(now);
    this.#bringIntoSight(picking, isOnlyMenu || (setting.layout.zones.length > 0 && picking.choices.length > 0));
    if (this.hand.usesKeys) this.#keepFocus(isOnlyMenu || Boolean(stage));
  }

  /** Draws what would give an ending away, if it came before the stages. */
  #drawTheRest(/** @type {Shown} */ { setting, view }) {
    const { undo, host, version } = view;
    this.#isNewView = false;
    this.sidebar.update(setting, view);
    this.prompt.replay.update(view);
    this.prompt.recount(this.sidebar.log.lastTurn(view.index));
    this.invitations.update(setting.layout, view);
    const errors = drawErrors(view);
    const banners = drawBanners(setting.layout, view, this.send, () => this.invitations.open());
    const words = [...errors, ...banners].map((banner) => banner?.textContent);
    // A screen reader says them again whenever they are drawn, but their buttons hold the version.
    if (this.#bannersChange([words, Boolean(undo || host?.workshop.cut) && version])) {
      fill(this.#errors, ...errors);
      fill(this.#banners, ...banners);
    }
    const again = () => this.send("again", { version: this.playback.now?.view.version });
    const askFirst = () => confirm("Leave this game, and start another?", "Start another", again);
    fill(
      this.#header,
      host &&
        el("a", { href: "#", "aria-label": "All games and tables", "data-key": "home" }, "‹ ", el("span", {}, "Games")),
      el("h1", {}, setting.title),
      host && button("Invite", () => this.invitations.open()),
      host && button("New game", view.outcome || !view.steps ? again : askFirst),
    );
  }

  /**
   * Scrolls down to a new question, if its answers lie below the screen. A board stays still under the finger.
   * @param {Picking} picking
   * @param {boolean} isAskedBelow
   */
  #bringIntoSight({ offer }, isAskedBelow) {
    const question = this.prompt.menu.childElementCount ? this.prompt.menu : this.prompt.status;
    const { top, bottom, height } = question.getBoundingClientRect();
    const isHidden = bottom > innerHeight && (height < innerHeight / 2 || top > innerHeight / 2);
    if (isAskedBelow && offer !== this.#lastOffer && isHidden) question.scrollIntoView({ block: "nearest" });
    this.#lastOffer = offer;
  }

  /** Puts the focus on something that can be picked, if what had it has gone or only the menu is left. */
  #keepFocus(/** @type {boolean} */ isOnlyMenu) {
    const focused = document.activeElement;
    if (focused === document.body || (isOnlyMenu && this.playback.element.contains(focused))) {
      const next = this.playback.now?.view.outcome ? ".tools button" : "[data-pick]";
      const heir = this.prompt.menu.querySelector(".primary") ?? this.element.querySelector(next);
      if (heir instanceof HTMLElement) heir.focus();
    }
  }
}

// The lines under the felt: whose turn it is and what to pick, the menu, and the buttons.

/** @import { Layout, Notice, Send, View } from "./messages.d.ts" */
/** @import { Hand } from "./hand.js" */
/** @import { Picking } from "./picking.js" */
/** @import { Playback, Shown } from "./playback.js" */
import { button, changeDetector, confirm, el, fill, prose, set } from "./dom.js";
import { ReplayControls } from "./replay.js";
import { chip, nameOf } from "./seats.js";
import { drawShape } from "./shapes.js";

export class Prompt {
  status = el("p", { class: "status", role: "status" });
  #recount = el("p", { class: "recount", "aria-live": "polite" });
  #statusChanges = changeDetector();
  #notice = el("div", { class: "notice", role: "status" });
  #tools = el("div", { class: "buttons tools" });
  menu = el("div", { class: "menu" });

  /**
   * @param {Playback} playback
   * @param {Hand} hand
   * @param {Send} send
   */
  constructor(playback, hand, send) {
    this.playback = playback;
    this.hand = hand;
    this.send = send;
    this.replay = new ReplayControls(send);
    this.element = el(
      "div",
      { class: "prompt" },
      this.status,
      this.menu,
      this.#recount,
      this.replay.element,
      this.#tools,
      this.#notice,
    );
  }

  recount(/** @type {string} */ text) {
    if (text !== this.#recount.textContent) this.#recount.textContent = text;
  }

  tell(/** @type {Partial<Notice>} */ { text, detail } = {}) {
    const summary = el("summary", {}, "In the rule file");
    const more = detail && el("details", { open: !this.playback.now }, summary, el("pre", {}, detail));
    const close = button("×", () => this.tell(), { class: "close", "aria-label": "Close the message" });
    fill(this.#notice, ...(text ? [el("p", { class: "lines" }, ...prose(text)), more || null, close] : []));
  }

  /**
   * @param {Shown} now
   * @param {Picking} picking
   * @param {{move: number, mark: number}[]} marks how the moves are marked whose targets are in sight
   */
  draw({ setting: { layout }, view }, picking, marks) {
    const { stage } = this.playback;
    const legend = marks.map(({ move, mark }) => el("span", { class: "legend", "data-move": mark }, view.moves[move]));
    const unlisted = view.leftOut ? ` ${view.leftOut} more steps can only be typed, under More.` : "";
    const question = prose(` ${picking.offer?.question ?? ""}${unlisted} `);
    const status = stage
      ? stage.lines.map((line) => el("span", { class: "stage" }, `${line} `))
      : [...headline(layout, view), ...question, ...(legend.length > 1 ? legend : [])];
    // A screen reader says it all again whenever it is drawn.
    if (this.#statusChanges(status.map((part) => (part instanceof Element ? part.textContent : part))))
      fill(this.status, ...status);
    fill(
      this.menu,
      ...(stage
        ? this.#stageButtons(view)
        : view.handOver
          ? [this.#handOver(layout, view)]
          : this.#choices(layout, view, picking)),
    );
    set(this.menu, { "data-is-wordy": picking.choices.some(({ about }) => about) });
    this.#recount.hidden = Boolean(stage);
    fill(this.#tools, ...(stage ? [] : this.#buttons(layout, view)));
  }

  #choices(/** @type {Layout} */ layout, /** @type {View} */ view, /** @type {Picking} */ picking) {
    const words = picking.choices.flatMap(({ target, label, about, move, next, isConfirmation }) => {
      if (typeof target === "number") return [];
      const marks = {
        "data-key": `choice ${target}`,
        "data-pick": "word",
        "data-is-confirmation": isConfirmation,
        "data-hinted": picking.hinted.includes(target),
      };
      const choice = el(
        "button",
        { type: "button", class: "choice", ...marks },
        drawShape(layout, next?.sets ?? []),
        el("b", {}, isConfirmation ? `Confirm: ${view.moves[move]}` : label),
        " ",
        about ? el("small", {}, ...prose(about)) : null,
      );
      choice.addEventListener("click", () => this.hand.tap(target));
      return [choice];
    });
    // A cell is let go of by tapping it again, but a word is no longer there to tap.
    const canCancel = picking.picked.some(({ target }) => words.length > 0 || typeof target === "string");
    return [...words, canCancel && button("Cancel", () => this.hand.goBack(true))];
  }

  #handOver(/** @type {Layout} */ layout, /** @type {View} */ view) {
    const label = `I am ${nameOf(layout, view, view.handOver || null)}: show my side`;
    return button(label, () => this.send("take_screen", { player: view.handOver }), {
      class: "primary choice",
      "data-pick": "word",
    });
  }

  #stageButtons(/** @type {View} */ { stages }) {
    const at = this.playback.stageNumber ?? 0;
    return [
      button("Back", () => this.playback.goToStage(at - 1), { disabled: !at }),
      button("Next", () => this.playback.goToStage(at + 1), { class: "primary" }),
      button("Skip to the end", () => this.playback.goToStage(stages.length)),
      el("small", {}, `${at + 1} of ${stages.length}`),
    ];
  }

  #buttons(/** @type {Layout} */ layout, /** @type {View} */ view) {
    const { version, outcome, isLive } = view;
    const plays = view.you.length > 0 && isLive;
    const player = view.you.find((name) => view.awaited.includes(name)) ?? view.you[0];
    const resign = () =>
      confirm(`Resign this game as ${nameOf(layout, view, player)}?`, "Yes, resign", () =>
        this.send("resign", { game: view.game, player }),
      );
    const hint = () => {
      this.tell({ text: "Thinking…" });
      this.send("hint");
    };
    return [
      outcome &&
        view.host &&
        isLive &&
        button("Play again", () => this.send("again", { version }), { class: "primary" }),
      plays && !outcome && button("Hint", hint, { disabled: !view.offer }),
      plays && button("Undo", () => this.send("undo", { version }), { disabled: !view.canUndo || Boolean(view.undo) }),
      isLive && button("Replay", () => this.send("look", { step: 0 }), { disabled: !view.steps }),
      view.stages.length > 0 && button("Show the stages", () => this.playback.goToStage(0, true)),
      plays && !outcome && button("Resign", resign),
      !view.you.length && el("small", {}, "You are watching."),
      view.peeked && el("small", {}, "A player has peeked."),
    ];
  }
}

/** Says who has yet to choose, in a turn taken together. */
function together(/** @type {Layout} */ layout, /** @type {View} */ view) {
  if (view.offer) {
    const whose = view.you.length === 1 ? "Your turn" : `${nameOf(layout, view, view.viewer)} to play`;
    return [chip(layout, view.viewer), el("b", {}, `${whose}, in secret.`)];
  }
  const names = new Intl.ListFormat("en-GB").format(view.awaited.map((player) => nameOf(layout, view, player)));
  return [el("b", {}, `Waiting for ${names}.`), ...(view.choice ? prose(` You have chosen \`${view.choice}\`.`) : [])];
}

/** Says who is to play, or how the game has ended. */
function headline(/** @type {Layout} */ layout, /** @type {View} */ view) {
  const seat = view.seats[layout.players.findIndex(({ name }) => name === view.asked)];
  const name = nameOf(layout, view, view.asked);
  if (view.outcome)
    return [el("b", { class: "outcome" }, view.outcome.text), ` ${view.outcome.reason} ${view.outcome.tally}`];
  if (!seat) return [];
  if (view.isLive && view.awaited.length + view.haveChosen.length > 1) return together(layout, view);
  const isThinking =
    view.isLive && !view.isStopped && !view.host?.workshop.cut && !["here", "friend"].includes(seat.kind);
  const isYours = view.isLive && view.you.length === 1 && view.you[0] === view.asked;
  const text = isYours ? "Your turn." : isThinking ? `${name} is thinking…` : `${name} to play.`;
  return [chip(layout, view.asked), el("b", {}, text)];
}

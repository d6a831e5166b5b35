// The lines under the felt: whose turn it is and what to pick; or the controls of an ending or a replay.

/** @import { Layout, Send, Stage, Target, View } from "./messages.d.ts" */
/** @import { Picking } from "./picking.js" */
import { button, el, prose, set } from "./dom.js";
import { chip, nameOf } from "./seats.js";

/** Says who is to play, or how the game has ended. */
export function headline(/** @type {Layout} */ layout, /** @type {View} */ view) {
  const seat = view.seats[layout.players.findIndex(({ name }) => name === view.asked)];
  const name = nameOf(layout, view, view.asked);
  if (view.outcome) return [el("b", { class: "outcome" }, view.outcome.text), " ", view.outcome.reason];
  if (!seat) return [];
  const isThinking = view.isLive && !view.isStopped && !["here", "friend"].includes(seat.kind);
  const isYours = view.isLive && view.you.length === 1 && view.you[0] === view.asked;
  const text = isYours ? "Your turn." : isThinking ? `${name} is thinking…` : `${name} to play.`;
  return [chip(layout, view.asked), el("b", {}, text)];
}

/**
 * Gives the menu of the choices that are not cells.
 * @param {Picking} picking
 * @param {(target: Target) => void} pick
 */
export function drawMenu(picking, pick) {
  return picking.choices.flatMap(({ target, label, about }) => {
    if (typeof target === "number") return [];
    const attributes = {
      type: "button",
      class: "choice",
      "data-key": `choice ${target}`,
      "data-pick": "word",
      "data-hinted": picking.hinted.includes(target),
    };
    const choice = el("button", attributes, el("b", {}, label), " ", about && el("small", {}, ...prose(about)));
    choice.addEventListener("click", () => pick(target));
    return [choice];
  });
}

/**
 * @param {Stage[]} stages
 * @param {number} at
 * @param {(to: number) => void} go
 */
export function stageControls(stages, at, go) {
  return [
    button("Back", () => go(at - 1), { disabled: !at }),
    button("Next", () => go(at + 1), { class: "primary" }),
    button("Skip to the end", () => go(stages.length)),
    el("small", {}, `${at + 1} of ${stages.length}`),
  ];
}

export class ReplayControls {
  #slider = el("input", { type: "range", min: 0, "aria-label": "Step" });
  #where = el("small");
  #shown = 0;
  #isWaiting = false;

  /** @param {Send} send */
  constructor(send) {
    // One request at a time, so that a quick slide neither floods the server nor lags behind.
    this.ask = () => {
      if (!this.#isWaiting) send("look", { step: this.#slider.valueAsNumber });
      this.#isWaiting = true;
      this.#shown = this.#slider.valueAsNumber;
    };
    const by = (/** @type {number} */ steps) => () => {
      this.#slider.valueAsNumber += steps;
      this.ask();
    };
    this.#slider.addEventListener("input", this.ask);
    this.element = el(
      "div",
      { class: "replay", hidden: true },
      el(
        "p",
        { class: "line" },
        button("‹", by(-1), { "aria-label": "Previous step" }),
        this.#slider,
        button("›", by(1), { "aria-label": "Next step" }),
      ),
      el(
        "p",
        { class: "line" },
        this.#where,
        button("Back to the game", () => send("look", { step: -1 })),
      ),
    );
  }

  update(/** @type {View} */ view) {
    const isBehind = this.#isWaiting && !view.isLive && Math.min(this.#shown, view.steps) !== view.index;
    this.#isWaiting = false;
    set(this.#slider, { max: view.steps });
    this.#where.textContent = `Step ${view.index} of ${view.steps}`;
    this.element.hidden = view.isLive;
    if (isBehind) this.ask();
    else this.#slider.valueAsNumber = view.index;
  }
}

// The controls that step through the game so far.

/** @import { Send, View } from "./messages.d.ts" */
import { button, el, set } from "./dom.js";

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
        button("Leave the replay", () => send("look", { step: -1 })),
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

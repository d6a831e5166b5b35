// The log: each step in a sentence, what the rules said, and the notes that players have pinned.

/** @import { Entry, Layout, Send, View } from "./messages.d.ts" */
import { changeDetector, el, fill, lineForm } from "./dom.js";
import { chip, nameOf } from "./seats.js";

export class Log {
  #list = el("ol", { class: "log", "aria-label": "Log" });
  #input = el("input", { maxlength: 500, required: true, "aria-label": "Note", enterkeyhint: "send" });
  /** @type {Map<number, HTMLElement>} */
  #items = new Map();
  /** @type {Entry[]} */
  #entries = [];
  #notesChange = changeDetector();
  #step = 0;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.form = lineForm(this.#input, "Pin", (text) => {
      send("pin", { step: this.#step, text });
      this.#input.value = "";
    });
    this.element = el("div", { class: "story" }, this.#list, this.form);
  }

  /**
   * @param {Layout} layout
   * @param {View} view
   */
  update(layout, view) {
    for (const [step, item] of this.#items) {
      if (step >= view.log.from && this.#items.delete(step)) item.remove();
    }
    for (const entry of view.log.entries) {
      this.#entries[entry.step] = entry;
      this.#items.set(entry.step, this.#list.appendChild(this.#item(layout, entry)));
    }
    if (this.#notesChange([view.notes, view.seats.map(({ name }) => name)]) || view.log.entries.length) {
      for (const note of this.#list.querySelectorAll(".note")) note.remove();
      for (const { step, by, text } of view.notes) {
        const item = this.#items.get(step) ?? this.#list.firstElementChild;
        item?.append(el("p", { class: "note" }, el("b", {}, `${nameOf(layout, view, by)}: `), text));
      }
      if (view.isLive) this.#list.scrollTop = this.#list.scrollHeight;
    }
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.#items.get(view.index);
    current?.setAttribute("aria-current", "step");
    if (current && !view.isLive) this.#list.scrollTop = current.offsetTop - this.#list.clientHeight / 2;
    this.#step = view.index;
    this.#input.placeholder = `A note for all, on ${view.index ? `step ${view.index}` : "the start"}`;
    this.form.hidden = !view.you.length;
  }

  /** Tells of that step in a line or two: with those chosen together with it, or the one before by the same player. */
  lastTurn(/** @type {number} */ step) {
    const [earlier, last] = [this.#entries[step - 1], this.#entries[step]];
    let first = earlier?.by && earlier.by === last?.by && !earlier.isWithLast ? step - 1 : step;
    while (this.#entries[first]?.isWithLast) first -= 1;
    const told = this.#entries.slice(first, step + 1).map((entry) => entry.told);
    return [...told, last?.said.length === 1 ? last.said[0] : ""].join(" ").trim();
  }

  /**
   * @param {Layout} layout
   * @param {Entry} entry
   */
  #item(layout, { step, by, told, typed, said }) {
    const words = [
      el("small", {}, step ? String(step) : ""),
      by && chip(layout, by),
      el("span", {}, step ? told : "The game begins."),
    ];
    // The slider of the replay does the same for a keyboard, without a stop for every step.
    const line = el("button", { type: "button", title: typed, tabindex: -1 }, ...words);
    line.addEventListener("click", () => this.send("look", { step }));
    return fill(el("li"), line, ...said.map((text) => el("p", { class: "said" }, text)));
  }
}

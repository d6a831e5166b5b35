// The tabs beside the table: the log, the rules, the workshop, and what is seldom needed.

/** @import { Send, Setting, View } from "./messages.d.ts" */
import { drawWorkshop } from "./banners.js";
import { button, changeDetector, el, fill, lineForm, prose, set } from "./dom.js";
import { Log } from "./log.js";

export class Sidebar {
  #rules = el("div", { class: "rules", tabindex: 0 });
  #workshop = el("div", { class: "workshop" });
  #workshopChanges = changeDetector();
  #name = el("input", { maxlength: 30, "aria-label": "Your name", placeholder: "Your name" });
  #typed = el("input", {
    maxlength: 200,
    required: true,
    "aria-label": "Type a move",
    placeholder: "Type a move",
    autocapitalize: "none",
  });
  #extras = el("div", { class: "buttons" });

  /**
   * @param {Send} send
   * @param {{play(step: string): void, turnBoard(): void}} table
   */
  constructor(send, table) {
    this.send = send;
    this.table = table;
    this.log = new Log(send);
    const play = (/** @type {string} */ step) => {
      this.#typed.value = "";
      table.play(step);
    };
    this.forms = el(
      "div",
      {},
      lineForm(this.#name, "Set name", (name) => send("rename", { name })),
      lineForm(this.#typed, "Play", play),
    );
    const more = el("div", { class: "more" }, this.forms, this.#extras);
    /** @type {Record<string, HTMLElement>} */
    this.panes = { Log: this.log.element, Rules: this.#rules, Workshop: this.#workshop, More: more };
    this.tabs = Object.keys(this.panes).map((name) => button(name, () => this.open(name)));
    this.element = el("aside", {}, el("nav", { class: "tabs" }, ...this.tabs), ...Object.values(this.panes));
    this.open("Log");
  }

  open(/** @type {string} */ chosen) {
    for (const tab of this.tabs) set(tab, { "aria-pressed": String(tab.dataset.key === chosen) });
    for (const [name, pane] of Object.entries(this.panes)) pane.hidden = name !== chosen;
  }

  showRules(/** @type {Setting} */ { about, advice, rules }) {
    const sections = rules.flatMap(([heading, items]) => [
      el("h3", {}, heading),
      ...items.map(([label, text]) => el("p", {}, label && el("b", {}, `${label}. `), ...prose(text))),
    ]);
    fill(this.#rules, el("p", { class: "about" }, about), el("p", {}, ...prose(advice)), ...sections);
  }

  /**
   * @param {Setting} setting
   * @param {View} view
   */
  update({ layout, hasSecrets }, view) {
    const { host } = view;
    this.log.update(layout, view);
    set(this.tabs[2], { hidden: !host, "data-tests": host?.workshop.tests });
    if (host && this.#workshopChanges(host.workshop)) fill(this.#workshop, ...drawWorkshop(host.workshop, this.send));
    this.forms.hidden = !view.you.length;
    const referee = () => this.send("referee", { sees_all: !host?.isReferee });
    fill(
      this.#extras,
      layout.cells.length > 0 && button("Turn the board", () => this.table.turnBoard()),
      host && button("Download the game", () => this.send("save")),
      host && hasSecrets && button("See every hidden piece", referee, { "aria-pressed": String(host.isReferee) }),
      host && hasSecrets && el("small", {}, "Before the end, either of these is a peek, and everybody is told."),
    );
  }
}

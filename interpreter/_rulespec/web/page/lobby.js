// The host's start page: the tables, the games, and the form for a new table.

/** @import { Form, Game, GameOption, Lobby, Message, Send } from "./messages.d.ts" */
import { button, confirm, el, fill, lineForm, openDialog, prose } from "./dom.js";
import { Felt } from "./felt.js";
import { chip, kindSelect } from "./seats.js";

const section = (/** @type {string} */ title, /** @type {string} */ look, /** @type {Node[]} */ items) =>
  items.length > 0 && el("section", {}, el("h2", {}, title), el("ul", { class: look }, ...items));

const plain = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export class LobbyPage {
  #lists = el("div");
  #games = el("div");
  #search = el("input", { type: "search", "aria-label": "Search the games", placeholder: "Search the games" });
  #problem = el("div", { class: "notice", role: "alert" });
  #form = el("form", { class: "new-table" });
  /** @type {HTMLDialogElement | undefined} */
  #dialog;
  /** @type {Record<string, string | boolean>} Only those that were changed, so that an edited default takes effect. */
  #options = {};
  /** @type {string[]} */
  #seats = [];
  #game = "";
  /** @type {[heading: string, games: Game[]][]} */
  #groups = [];

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    const path = el("input", {
      required: true,
      "aria-label": "Path of a rule file or a saved game",
      placeholder: "The path of a rule file or a saved game",
    });
    const opener = lineForm(path, "Open", (game) => this.#choose(game));
    const heading = el("header", {}, el("h1", {}, "rulespec"), el("p", {}, "Pick a game, and who plays it."));
    this.opener = el("div", { class: "opener" }, opener, this.#problem);
    this.element = el("main", { class: "lobby" }, heading, this.opener, this.#lists, this.#search, this.#games);
    this.#search.addEventListener("input", () => this.#showGames());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const seats = [...this.#form.querySelectorAll(".who select")].map(
        (select) => /** @type {HTMLSelectElement} */ (select).value,
      );
      send("create", { game: this.#game, options: this.#options, seats });
    });
    document.title = "rulespec";
  }

  close() {}

  hear(/** @type {Message} */ message) {
    if (message.type === "joined") this.send("lobby");
    else if (message.type === "lobby") this.#showLists(message);
    else if (message.type === "form") this.#showForm(message);
    else if (message.type === "notice") {
      (this.#dialog?.open ? this.#dialog : this.opener).append(this.#problem);
      fill(this.#problem, el("p", {}, ...prose(message.text)), message.detail && el("pre", {}, message.detail));
      this.#problem.scrollIntoView({ block: "nearest" });
    }
  }

  #choose(/** @type {string} */ game) {
    [this.#game, this.#options, this.#seats] = [game, {}, []];
    this.send("describe", { game, options: {} });
  }

  #showLists(/** @type {Lobby} */ { library, files, tables }) {
    const rows = tables.map(({ id, title, steps, standing }) => {
      const remove = () =>
        confirm(`Remove this table of ${title}? Its links stop working.`, "Remove", () =>
          this.send("remove", { table: id }),
        );
      const link = el(
        "a",
        { href: `#table=${id}` },
        el("b", {}, title),
        " ",
        el("small", {}, `${standing}, after ${steps} step${steps === 1 ? "" : "s"}`),
      );
      return el("li", {}, link, button("×", remove, { "aria-label": `Remove the table of ${title}` }));
    });
    const names = [...new Set(library.map(({ group }) => group))].sort((a, b) => +!a - +!b || a.localeCompare(b));
    this.#groups = [["In this folder", files]];
    for (const name of names) this.#groups.push([name || "Other games", library.filter(({ group }) => group === name)]);
    fill(this.#lists, section("Your tables", "tables", rows));
    this.#showGames();
  }

  /** Shows the games that have every word which is searched for. */
  #showGames() {
    const words = plain(this.#search.value).split(/\s+/);
    const card = (/** @type {Game} */ { game, title, about }) => {
      const card = el("button", { type: "button" }, el("b", {}, title), " ", el("small", {}, about));
      card.addEventListener("click", () => this.#choose(game));
      return el("li", {}, card);
    };
    const isFound = (/** @type {Game} */ game) =>
      words.every((word) => plain(Object.values(game).join(" ")).includes(word));
    const sections = this.#groups.map(([heading, games]) => section(heading, "games", games.filter(isFound).map(card)));
    fill(this.#games, ...sections, !sections.some(Boolean) && el("p", { role: "status" }, "No game has those words."));
  }

  #showForm(/** @type {Form} */ { game, title, about, options, layout, scene }) {
    const felt = new Felt(layout, false);
    this.#game = game;
    felt.draw(scene, "");
    felt.element.inert = true;
    const seats = layout.players.map(({ name, label }, seat) => {
      const select = kindSelect(label, this.#seats[seat] ?? (seat ? "ai" : "here"));
      select.addEventListener("change", () => {
        this.#seats[seat] = select.value;
      });
      return el("p", { class: "who" }, chip(layout, name), el("b", {}, label), select);
    });
    // The button stays where it is: leaving a field by pressing it draws the form again.
    const start = this.#form.querySelector(".primary") ?? el("button", { class: "primary", autofocus: true }, "Start");
    const fields = this.#form.firstElementChild ?? el("div");
    if (!start.isConnected) fill(this.#form, fields, start);
    fill(
      fields,
      el("p", {}, ...prose(about)),
      Object.keys(scene.pieces).length > 0 && felt.element,
      ...options.map((option) => this.#field(option)),
      ...seats,
    );
    fill(this.#problem);
    if (!this.#dialog?.open) this.#dialog = openDialog(title, this.#form);
  }

  #field(/** @type {GameOption} */ { name, label, about, value, bounds, choices }) {
    const input = choices.length
      ? el(
          "select",
          {},
          ...choices.map(([choice, text]) => el("option", { value: choice, selected: choice === value }, text)),
        )
      : el(
          "input",
          typeof value === "boolean"
            ? { type: "checkbox", checked: value }
            : { type: "number", value, min: bounds[0], max: bounds[1], required: true },
        );
    input.dataset.key = `option ${name}`;
    input.addEventListener("change", () => {
      this.#options[name] =
        input instanceof HTMLInputElement && input.type === "checkbox" ? input.checked : input.value;
      if (input.reportValidity()) this.send("describe", { game: this.#game, options: this.#options });
    });
    return el(
      "div",
      { class: "option" },
      el("label", {}, el("b", {}, label), input),
      about && el("small", {}, ...prose(about)),
    );
  }
}

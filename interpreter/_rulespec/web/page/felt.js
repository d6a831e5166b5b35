// All that lies on the table: the board, the hands and piles, the dice. Each cell and slot is a `.spot`.

/** @import { Figure, Layout, Scene, Zone } from "./messages.d.ts" */
import { Board } from "./board.js";
import { button, changeDetector, el, fill, set } from "./dom.js";
import { drawDie, drawFigure } from "./figure.js";

// A shared zone that can hold more than this is a pile, of which only the top is in sight.
const LONGEST_ROW = 12;

export class Felt {
  element = el("div", { class: "felt" });
  #far = el("div", { class: "zones far" });
  #middle = el("div", { class: "zones middle" });
  #near = el("div", { class: "zones near" });
  #groundChanges = changeDetector();
  /** @type {number[]} */
  #dice = [];
  /** @type {Set<string>} */
  #spread = new Set();
  /** @type {WeakMap<Element, string>} */
  #drawn = new WeakMap();
  /** @type {Map<number, HTMLElement>} */
  spots = new Map();

  /**
   * @param {Layout} layout
   * @param {boolean} isTurned
   * @param {() => void} redraw is called when a pile has been spread out, or gathered up
   */
  constructor(layout, isTurned, redraw = () => {}) {
    this.redraw = redraw;
    this.layout = layout;
    this.isTurned = isTurned;
    this.board = layout.cells.length ? new Board(layout, isTurned) : null;
    const key = layout.links.map(([label], number) => el("span", { "data-links": number % 4 }, label));
    set(this.element, { "data-has-cloth": layout.zones.length > 0 || !this.board });
    fill(
      this.element,
      this.#far,
      this.board?.element,
      key.length > 1 && el("p", { class: "key" }, ...key),
      this.#middle,
      this.#near,
    );
  }

  /**
   * @param {Scene} scene
   * @param {string} viewer whose zones lie nearest
   * @param {Set<number>} wanted slots that must be in sight, even deep in a pile
   */
  draw(scene, viewer, wanted = new Set()) {
    this.spots = new Map();
    if (this.#groundChanges([scene.shades, scene.fences, scene.isLined])) this.board?.drawGround(scene);
    for (const spot of this.board?.spots ?? []) this.#dress(spot, scene, false);
    const zones = (/** @type {(zone: Zone) => boolean} */ isHere) =>
      this.layout.zones.filter(isHere).map((zone) => this.#zone(zone, scene, viewer, wanted));
    // Dice stay until the next roll, so that what is below them does not move from under a finger.
    this.#dice = scene.dice.length ? scene.dice : this.#dice;
    const look = {
      class: scene.dice.length ? "rolled" : "spent",
      role: "img",
      "aria-hidden": !scene.dice.length && "true",
    };
    const dice = this.#dice.map((number) =>
      el("span", { ...look, "aria-label": `a die showing ${number}` }, drawDie(number)),
    );
    // A board needs all the room, and has the table's panel beside the seats.
    const panel = (this.board ? [] : (scene.panels[""] ?? [])).map((line) => el("p", {}, line));
    const others = this.layout.players
      .filter(({ name }) => name !== viewer)
      .map(({ name }) => zones(({ holder }) => holder === name));
    fill(this.#far, ...others.map((own) => own.length > 0 && el("div", { class: "zones" }, ...own)));
    fill(
      this.#middle,
      ...zones(({ holder }) => holder === null),
      dice.length > 0 && el("div", { class: "dice" }, ...dice),
      panel.length > 0 && el("div", { class: "panel" }, ...panel),
    );
    fill(this.#near, ...zones(({ holder }) => holder === viewer));
  }

  /**
   * @param {HTMLElement} spot
   * @param {Scene} scene
   * @param {boolean} isInZone
   */
  #dress(spot, scene, isInZone) {
    const cell = Number(spot.dataset.cell);
    const figure = figureAt(scene, cell);
    this.spots.set(cell, spot);
    set(spot, { "aria-label": `${spot.dataset.name}, ${figure?.name ?? "empty"}`, "data-mark": scene.marks[cell] });
    spot.title = spot.getAttribute("aria-label") ?? "";
    if (this.#drawn.get(spot) !== JSON.stringify(figure))
      fill(spot, figure && drawFigure(figure, this.layout, isInZone));
    this.#drawn.set(spot, JSON.stringify(figure));
    return spot;
  }

  /**
   * @param {Zone} zone
   * @param {Scene} scene
   * @param {string} viewer
   * @param {Set<number>} wanted
   */
  #zone(zone, scene, viewer, wanted) {
    const slots = scene.slots[zone.name];
    const figures = slots.flatMap(([slot]) => figureAt(scene, slot) ?? []);
    const isUnknown = figures.every((figure) => figure.isBack);
    const canPile = zone.holder ? isUnknown && figures.length > 2 * LONGEST_ROW : zone.size > LONGEST_ROW || isUnknown;
    const isPile = canPile && !this.#spread.has(zone.name);
    const shown = slots.filter(([slot], index) => !isPile || index === slots.length - 1 || wanted.has(slot));
    const spots = shown.map(([slot, name]) => {
      const spot = el("button", {
        type: "button",
        class: "spot",
        "data-cell": slot,
        "data-name": name,
        "data-key": slot,
      });
      return this.#dress(spot, scene, true);
    });
    const holder = this.layout.players.find(({ name }) => name === zone.holder);
    const owner = holder && (holder.name === viewer ? "Your " : `${holder.label}’s `);
    const label = owner ? owner + zone.label.toLowerCase() : zone.label;
    const toggle = () => {
      if (!this.#spread.delete(zone.name)) this.#spread.add(zone.name);
      this.redraw();
    };
    const canSpread = canPile && !isUnknown && figures.length > 1;
    const count = canSpread
      ? button(String(figures.length), toggle, {
          class: "count",
          "data-key": zone.name,
          "aria-expanded": String(!isPile),
          "aria-label": `Spread ${label}: ${figures.length}`,
        })
      : el("span", { class: "count" }, String(figures.length));
    const isFanned = isUnknown && !slots.some(([slot]) => wanted.has(slot));
    const look = isPile && shown.length === 1 ? (figures.length > 1 ? "pile" : "") : isFanned ? "fan" : "";
    return el(
      "section",
      { class: "zone", "aria-label": label, "data-zone": zone.name },
      el(
        "div",
        { class: `slots ${look}`, "--count": spots.length },
        ...spots,
        !spots.length && el("span", { class: "vacant" }),
      ),
      el("p", {}, `${label} `, count),
    );
  }
}

/** @returns {Figure | undefined} */
export function figureAt(/** @type {Scene} */ scene, /** @type {number} */ cell) {
  return scene.figures[scene.pieces[cell]];
}

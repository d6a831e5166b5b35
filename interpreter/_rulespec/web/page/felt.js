// All that lies on the table: the board, the hands and piles, the dice. Each cell and slot is a `.spot`.

/** @import { Layout, Scene, Zone } from "./messages.d.ts" */
import { Board } from "./board.js";
import { button, changeDetector, el, fill, set } from "./dom.js";
import { drawDie, figureAt } from "./figure.js";
import { cellsInSight } from "./plan.js";
import { dress } from "./spot.js";

// A shared zone that can hold more than this is a pile, of which only the top is in sight.
const LONGEST_ROW = 12;

export class Felt {
  element = el("div", { class: "felt" });
  #far = el("div", { class: "zones far" });
  #middle = el("div", { class: "zones middle" });
  #near = el("div", { class: "zones near" });
  #cropChanges = changeDetector();
  /** @type {Board | undefined} */
  board;
  /** @type {number[]} */
  #dice = [];
  /** @type {Set<string>} */
  #spread = new Set();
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
    set(this.element, { "data-has-cloth": layout.zones.length > 0 || !layout.cells.length });
  }

  /**
   * @param {Scene} scene
   * @param {string} viewer whose zones lie nearest
   * @param {Set<number>} wanted slots that must be in sight, even deep in a pile
   */
  draw(scene, viewer, wanted = new Set()) {
    this.spots = new Map();
    const cells = cellsInSight(this.layout, scene, wanted);
    if (this.#cropChanges(cells)) {
      this.board = cells.length ? new Board(this.layout, cells, this.isTurned, Boolean(scene.window)) : undefined;
      fill(this.element, this.#far, this.board?.element, this.board?.key, this.#middle, this.#near);
    }
    this.board?.draw(scene);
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
    if (!spot.matches(".twin")) this.spots.set(Number(spot.dataset.cell), spot);
    return dress(spot, scene, this.layout, isInZone);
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
    const isUnknown = figures.every((figure) => figure.isBack && !figure.caption);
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

// Draws the board: a button for each cell, over a picture of its ground. All lengths are in cells.

/** @import { Layout, Scene } from "./messages.d.ts" */
import { el, fill, svg } from "./dom.js";
import { colours } from "./figure.js";

/** @typedef {[x: number, y: number]} Point */

const MARGIN = 0.5;
const HEX_RADIUS = 1 / Math.sqrt(3);
/** @type {Point[]} */
const SQUARE = [
  [-0.5, -0.5],
  [0.5, -0.5],
  [0.5, 0.5],
  [-0.5, 0.5],
];
/** @type {Point[]} */
const HEXAGON = [0, 1, 2, 3, 4, 5].map((corner) => [
  HEX_RADIUS * Math.sin((corner * Math.PI) / 3),
  HEX_RADIUS * Math.cos((corner * Math.PI) / 3),
]);

const written = (/** @type {Point} */ point) => point.map((length) => Math.round(length * 1000) / 1000).join(",");

const distance = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Board {
  /**
   * @param {Layout} layout
   * @param {boolean} isTurned whether the first row is at the top
   */
  constructor(layout, isTurned) {
    this.layout = layout;
    this.sign = isTurned ? -1 : 1;
    /** @type {Map<number, Point>} */
    this.centres = new Map(layout.cells.map(([cell, , column, row]) => [cell, this.#centre(column, row)]));
    const [xs, ys] = [0, 1].map((axis) => [...this.centres.values()].map((point) => point[axis]));
    // The names of rows and columns are about the same size on every board.
    const rim = Math.max(0.25, Math.max(layout.columns.length, layout.rows.length) / 20);
    this.rim = rim;
    const [left, top] = [
      Math.min(...xs) - MARGIN - rim,
      Math.min(...ys) - MARGIN - rim / 2 - (layout.isHex ? 0.08 : 0),
    ];
    const [width, height] = [
      Math.max(...xs) + MARGIN + rim / 2 - left,
      Math.max(...ys) + MARGIN + rim + (layout.isHex ? 0.08 : 0) - top,
    ];
    this.ground = svg("svg", { viewBox: `${left} ${top} ${width} ${height}`, "aria-hidden": "true" });
    const inReadingOrder = layout.cells.toSorted(
      ([a], [b]) => this.at(a)[1] - this.at(b)[1] || this.at(a)[0] - this.at(b)[0],
    );
    this.spots = inReadingOrder.map(([cell, name]) => {
      const [x, y] = this.at(cell);
      return el("button", {
        type: "button",
        class: "spot",
        "data-cell": cell,
        "data-name": name,
        "--x": x - left,
        "--y": y - top,
      });
    });
    const shape = layout.isHex ? "hex" : layout.links.length ? "linked" : "square";
    const cells = el("div", { class: "cells" }, this.ground, ...this.spots);
    const sizes = { "--width": width, "--height": height, "--turn": isTurned ? "180deg" : "0deg" };
    this.element = el("div", { class: `board ${shape}`, role: "group", "aria-label": "Board", ...sizes }, cells);
  }

  /** @returns {Point} */
  #centre(/** @type {number} */ column, /** @type {number} */ row) {
    const [x, y] = this.layout.isHex ? [column + row / 2, -row * Math.sqrt(0.75)] : [column, -row];
    return [this.sign * x, this.sign * y];
  }

  at(/** @type {number} */ cell) {
    return /** @type {Point} */ (this.centres.get(cell));
  }

  /** @returns {Point[]} */
  #corners(/** @type {number} */ cell) {
    const [x, y] = this.at(cell);
    return (this.layout.isHex ? HEXAGON : SQUARE).map(([east, south]) => [x + east, y + south]);
  }

  /** Draws what lies under the pieces. */
  drawGround(/** @type {Scene} */ scene) {
    const { layout } = this;
    const isOnPoints = scene.isLined || (layout.links.length > 0 && !layout.isHex && !this.#isMostlyFilled());
    const hasShades = Object.keys(scene.shades).length > 0;
    const cells = layout.cells.map(([cell, , column, row]) => {
      const shade = scene.shades[cell];
      const look = { class: shade === undefined ? "" : "shaded", ...colours(layout, shade) };
      if (isOnPoints) {
        const [cx, cy] = this.at(cell);
        const r = shade ? 0.47 : scene.isLined ? (shade === "" ? 0.11 : 0) : 0.13;
        return svg("circle", { ...look, class: `point ${look.class}`, cx, cy, r });
      }
      const isOdd = !hasShades && !layout.isHex && (column + row) % 2 === 0;
      return svg("polygon", {
        ...look,
        class: `${look.class} ${isOdd ? "odd" : ""}`,
        points: this.#corners(cell).map(written).join(" "),
      });
    });
    const links = layout.links.map(([, pairs], number) =>
      svg("path", { "data-links": number % 4, d: this.#links(pairs) }),
    );
    const lines = svg("g", {}, scene.isLined && svg("path", { d: this.#gridLines() }), ...links);
    const fences = scene.fences.map((region) => svg("path", { class: "fence", d: this.#outline(region) }));
    this.element.classList.toggle("on-points", isOnPoints);
    fill(this.ground, ...(isOnPoints ? [lines, ...cells] : [...cells, lines]), ...fences, ...this.#labels());
  }

  /** Links across an ordinary board, as snakes and ladders are, leave it a board of squares. */
  #isMostlyFilled() {
    return new Set(this.layout.links.flatMap(([, pairs]) => pairs.flat())).size < this.layout.cells.length / 2;
  }

  #gridLines() {
    const points = [...this.centres.values()];
    const lines = points.flatMap((from, index) =>
      points.slice(0, index).flatMap((to) => (distance(from, to) < 1.01 ? [`M${written(from)}L${written(to)}`] : [])),
    );
    return lines.join("");
  }

  /** Draws one set of links. A link bends round any cell in its way, and has an arrow if it leads one way only. */
  #links(/** @type {[number, number][]} */ pairs) {
    const known = new Set(pairs.map(String));
    const lines = pairs.flatMap(([one, other]) => {
      const isBothWays = known.has(`${other},${one}`);
      if ((isBothWays && one > other) || !this.centres.has(one) || !this.centres.has(other)) return [];
      const [from, to] = [this.at(one), this.at(other)];
      const length = distance(from, to);
      const isInTheWay = (/** @type {Point} */ point) =>
        point !== from && point !== to && distance(from, point) + distance(point, to) < length + 0.1 / length;
      const bend = [...this.centres.values()].some(isInTheWay) ? 0.5 / length : 0;
      /** @type {(share: number) => Point} */
      const aside = (share) => [
        (from[0] + to[0]) / 2 + share * (to[1] - from[1]),
        (from[1] + to[1]) / 2 - share * (to[0] - from[0]),
      ];
      const arrow = isBothWays ? "" : `M${arrowhead(aside(bend), from, to).map(written).join("L")}`;
      return [`M${written(from)}Q${written(aside(2 * bend))} ${written(to)}${arrow}`];
    });
    return lines.join("");
  }

  /** Gives the sides that belong to one cell of a region alone. */
  #outline(/** @type {number[]} */ region) {
    const sides = new Set();
    for (const corners of region.filter((cell) => this.centres.has(cell)).map((cell) => this.#corners(cell))) {
      for (const [index, corner] of corners.entries()) {
        const side = `M${[corner, corners[(index + 1) % corners.length]].map(written).sort().join("L")}`;
        if (!sides.delete(side)) sides.add(side);
      }
    }
    return [...sides].join("");
  }

  #labels() {
    const { columns, rows, cells, isHex } = this.layout;
    const away = MARGIN + this.rim / 2;
    const label = (/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y) =>
      svg("text", { x, y, "font-size": this.rim * 0.55 }, text);
    const all = [...this.centres.values()];
    const [left, bottom] = [Math.min(...all.map(([x]) => x)), Math.max(...all.map(([, y]) => y))];
    const line = (/** @type {2 | 3} */ axis, /** @type {number} */ index) =>
      cells.filter((cell) => cell[axis] === index).map(([cell]) => this.at(cell));
    return [
      ...rows.flatMap((text, row) => {
        const [first] = line(3, row).sort((a, b) => a[0] - b[0]);
        return first ? [label(text, (isHex ? first[0] : left) - away, first[1])] : [];
      }),
      ...columns.flatMap((text, column) => {
        const [last] = line(2, column).sort((a, b) => b[1] - a[1]);
        return last
          ? [isHex ? label(text, last[0] - 0.55 * away, last[1] + away) : label(text, last[0], bottom + away)]
          : [];
      }),
    ];
  }
}

/**
 * Gives the three points of an arrowhead on a link.
 * @param {Point} middle
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
function arrowhead([x, y], from, to) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const reach = (/** @type {number} */ turn, /** @type {number} */ length) =>
    /** @type {Point} */ ([x + length * Math.cos(angle + turn), y + length * Math.sin(angle + turn)]);
  return [reach(2, 0.1), reach(0, 0.05), reach(-2, 0.1)];
}

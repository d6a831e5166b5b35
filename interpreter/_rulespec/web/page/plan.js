// Works out where a board's cells, edges and corners lie. All lengths are in cells.

/** @import { Border, Layout, Scene } from "./messages.d.ts" */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {Layout["cells"]} Cells */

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
// A map is spread until its nearest places are so far apart, unless that makes it wider than this.
const MAP = { gap: 2.4, width: 15 };
const TALLEST_CELL = 5;

export const written = (/** @type {Point} */ point) =>
  point.map((length) => Math.round(length * 1000) / 1000).join(",");

export const distance = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @returns {Point} */
export const between = (/** @type {Point} */ a, /** @type {Point} */ b, share = 0.5) => [
  a[0] + share * (b[0] - a[0]),
  a[1] + share * (b[1] - a[1]),
];

export function bounds(/** @type {Point[]} */ points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** @returns {Point} */
export function pointOf(/** @type {Layout} */ layout, /** @type {number} */ column, /** @type {number} */ row) {
  return layout.isHex ? [column + row / 2, -row * Math.sqrt(0.75)] : [column, -row];
}

/** @returns {Point[]} */
export function cornersOf(/** @type {Layout} */ layout, /** @type {Point} */ [x, y], tall = 1) {
  return (layout.isHex ? HEXAGON : SQUARE).map(([east, south]) => [x + east, y + tall * south]);
}

/**
 * Lists the cells to draw. Those of an endless table lie by its pieces, and have the window's columns and rows.
 * @param {Layout} layout
 * @param {Scene} scene
 * @param {Set<number>} wanted
 * @returns {Cells}
 */
export function cellsInSight(layout, { window, pieces }, wanted) {
  if (!window) return layout.cells;
  /** @type {Cells} */
  const cells = layout.cells.map(([cell, name, column, row]) => [
    cell,
    name,
    window[0].indexOf(column),
    window[1].indexOf(row),
  ]);
  const inside = cells.filter(([, , column, row]) => column >= 0 && row >= 0);
  const touched = layout.borders
    .filter(({ cell }) => cell in pieces)
    .flatMap(({ sightings }) => sightings.map(([cell]) => cell));
  const filled = inside
    .filter(([cell]) => cell in pieces || touched.includes(cell))
    .map(([, , column, row]) => pointOf(layout, column, row));
  const centres = filled.length ? filled : [pointOf(layout, 1, 1)];
  return inside.filter(
    ([cell, , column, row]) =>
      wanted.has(cell) || centres.some((centre) => distance(centre, pointOf(layout, column, row)) < 1.5),
  );
}

export class Plan {
  /**
   * @param {Layout} layout
   * @param {Cells} cells
   * @param {boolean} isTurned whether the first row is at the top
   */
  constructor(layout, cells, isTurned) {
    this.layout = layout;
    this.cells = cells;
    this.sign = isTurned ? -1 : 1;
    const { columns, rows, isStacking, isHex, isMap, links, borders, wraps } = layout;
    const isStrip = isStacking && rows.length <= 2 && !(isHex || isMap || links.length || borders.length || wraps[1]);
    /** A strip of stacks has room to spare, so its cells are tall, and their pieces are spread along them. */
    this.tall = isStrip ? Math.max(1, Math.min(TALLEST_CELL, columns.length / 2.5)) : 1;
    this.spread = isMap ? spreadOf(cells.map(([, , column, row]) => [column, row])) : 1;
    /** @type {Map<number, Point>} */
    this.centres = new Map(cells.map(([cell, , column, row]) => [cell, this.#point(column, row)]));
  }

  /** @returns {Point} */
  #point(/** @type {number} */ column, /** @type {number} */ row) {
    const [x, y] = pointOf(this.layout, column, row);
    return [this.sign * this.spread * x, this.sign * this.spread * this.tall * y];
  }

  at(/** @type {number} */ cell) {
    return /** @type {Point} */ (this.centres.get(cell));
  }

  corners(/** @type {number} */ cell) {
    return cornersOf(this.layout, this.at(cell), this.tall);
  }

  /**
   * Gives the ends of an edge, or a corner's point twice. One on the seam of a board that wraps lies in several places.
   * @param {Border} border
   * @returns {[Point, Point][]}
   */
  placesOf({ sightings }) {
    /** @type {[Point, Point][]} */
    const found = [];
    for (const [cell, ends] of sightings.filter(([cell]) => this.centres.has(cell))) {
      const [x, y] = this.at(cell);
      const [from, to = from] = ends
        .map((end) => this.#point(...end))
        .map(([east, south]) => /** @type {Point} */ ([x + east, y + south]));
      if (found.every((other) => distance(between(...other), between(from, to)) > 0.1)) found.push([from, to]);
    }
    return found;
  }

  /** Gives the sides that belong to one cell of a region alone, each with that cell. */
  outline(/** @type {number[]} */ region) {
    /** @type {Map<string, {cell: number, from: Point, to: Point}>} */
    const sides = new Map();
    for (const cell of region.filter((each) => this.centres.has(each))) {
      for (const [index, from] of this.corners(cell).entries()) {
        const to = this.corners(cell).at(index - 1) ?? from;
        const side = written(between(from, to));
        if (!sides.delete(side)) sides.set(side, { cell, from, to });
      }
    }
    return [...sides.values()];
  }

  /** Gives the sides where a board is joined to its other side. */
  seams() {
    const { wraps, columns, rows, isHex } = this.layout;
    return this.outline([...this.centres.keys()]).filter(({ cell, from, to }) => {
      const [x, y] = between(this.at(cell), between(from, to), 2).map((length) => this.sign * length);
      const row = Math.round(-y / (isHex ? Math.sqrt(0.75) : this.tall));
      const column = Math.round(x - (isHex ? row / 2 : 0));
      const isOver = [column < 0 || column >= columns.length, row < 0 || row >= rows.length];
      return isOver.includes(true) && isOver.every((is, axis) => !is || wraps[axis]);
    });
  }
}

function spreadOf(/** @type {Point[]} */ places) {
  const nearest = Math.min(...places.flatMap((a, index) => places.slice(0, index).map((b) => distance(a, b))));
  const { width, height } = bounds(places);
  return places.length < 2
    ? 1
    : Math.max(1.3 / nearest, Math.min(MAP.gap / nearest, MAP.width / Math.max(width, height)));
}

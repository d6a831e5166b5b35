// Draws the board: a button for each cell, edge and corner, over a picture of its ground. All lengths are in cells.

/** @import { Layout, Scene } from "./messages.d.ts" */
/** @import { Cells, Point } from "./plan.js" */
import { changeDetector, el, fill, set, svg } from "./dom.js";
import { colours, figureAt } from "./figure.js";
import { linesOf } from "./links.js";
import { between, bounds, distance, Plan, written } from "./plan.js";

const MARGIN = 0.5;
// An endless table keeps its shape, so that nothing around it moves, and is never fewer cells wide than this.
const ENDLESS = { width: 6.5, shape: 0.85 };

const segments = (/** @type {{from: Point, to: Point}[]} */ sides) =>
  sides.map(({ from, to }) => `M${written(from)}L${written(to)}`).join("");

export class Board {
  #groundChanges = changeDetector();

  /**
   * @param {Layout} layout
   * @param {Cells} cells those that are in sight
   * @param {boolean} isTurned whether the first row is at the top
   * @param {boolean} isEndless
   */
  constructor(layout, cells, isTurned, isEndless) {
    this.layout = layout;
    this.isEndless = isEndless;
    this.plan = new Plan(layout, cells, isTurned);
    this.lines = linesOf(this.plan);
    /** The edges and corners of the grid, once for each place where they lie. */
    this.borders = layout.borders
      .filter(({ links }) => links === null)
      .flatMap((border) => this.plan.placesOf(border).map(([from, to], twin) => ({ ...border, from, to, twin })));
    // The names of rows and columns are about the same size on every board.
    this.rim = Math.max(this.borders.length ? 0.4 : 0.25, Math.max(layout.columns.length, layout.rows.length) / 20);
    const { left, top, width, height } = this.#frame();
    this.ground = svg("svg", { viewBox: `${left} ${top} ${width} ${height}`, "aria-hidden": "true" });
    const inReadingOrder = this.#places().sort(
      ({ at: a }, { at: b }) => Math.round(100 * (a[1] - b[1])) || a[0] - b[0],
    );
    this.spots = inReadingOrder.map(({ cell, name, at: [x, y], look }) =>
      el("button", {
        type: "button",
        "data-cell": cell,
        "data-key": cell,
        "data-own-name": name,
        "--x": x - left,
        "--y": y - top,
        ...look,
      }),
    );
    this.seams = isEndless || !layout.wraps.includes(true) ? [] : this.plan.seams();
    const shape = layout.isHex ? "hex" : layout.links.length || layout.isMap ? "linked" : "square";
    const traits = { map: layout.isMap, endless: isEndless, walled: this.borders.length > 0 };
    const classes = ["board", shape, ...Object.entries(traits).flatMap(([name, has]) => (has ? [name] : []))].join(" ");
    const sizes = {
      "--width": width,
      "--height": height,
      "--tall": this.plan.tall,
      "--turn": isTurned ? "180deg" : "0deg",
    };
    const all = el("div", { class: "cells" }, this.ground, ...this.spots);
    this.element = el("div", { class: classes, role: "group", "aria-label": "Board", ...sizes }, all);
    this.key = this.#key();
  }

  #frame() {
    const { left, top, width, height } = bounds([...this.plan.centres.values(), ...this.lines.map(({ seat }) => seat)]);
    if (this.isEndless) {
      const side = Math.max(ENDLESS.width, width + 1.2, (height + 1.3) / ENDLESS.shape);
      const high = side * ENDLESS.shape;
      return { left: left + (width - side) / 2, top: top + (height - high) / 2, width: side, height: high };
    }
    if (this.layout.isMap) return { left: left - 1.1, top: top - 0.8, width: width + 2.2, height: height + 2.1 };
    const [rim, above] = [this.rim, MARGIN * this.plan.tall + (this.layout.isHex ? 0.08 : 0)];
    return {
      left: left - MARGIN - rim,
      top: top - above - rim / 2,
      width: width + 2 * MARGIN + 1.5 * rim,
      height: height + 2 * above + 1.5 * rim,
    };
  }

  /** Lists all that can hold a piece, with the attributes of its spot. */
  #places() {
    const { plan } = this;
    const { top, height } = bounds([...plan.centres.values()]);
    const cells = plan.cells.map(([cell, name]) => {
      const hangs = plan.at(cell)[1] < top + height / 2;
      return {
        cell,
        name,
        at: plan.at(cell),
        look: { class: plan.tall > 1 ? `spot tall ${hangs ? "hanging" : ""}` : "spot" },
      };
    });
    const borders = this.borders.map(({ cell, name, sort, from, to, twin }) => {
      const angle = Math.atan((to[1] - from[1]) / (to[0] - from[0])) || 0;
      const look = { class: `spot border ${sort}`, "--angle": `${angle}rad`, "--length": distance(from, to) };
      const ghost = { class: `${look.class} twin`, tabindex: -1, "aria-hidden": "true" };
      return { cell, name, at: between(from, to), look: twin ? { ...look, ...ghost } : look };
    });
    const links = this.layout.borders.flatMap(({ cell, name }) => {
      const line = this.lines.find((each) => each.cell === cell);
      return line ? [{ cell, name, at: line.seat, look: { class: "spot link" } }] : [];
    });
    return [...cells, ...borders, ...links];
  }

  #key() {
    const { links, wraps } = this.layout;
    const kinds =
      links.length > 1 ? links.map(([label], number) => el("span", { "data-links": number % 4 }, label)) : [];
    const sides = wraps[0] && wraps[1] ? "Opposite sides" : wraps[0] ? "Left and right" : "Top and bottom";
    if (this.seams.length) kinds.push(el("span", { class: "seam" }, `${sides} are joined`));
    return kinds.length > 0 && el("p", { class: "key" }, ...kinds);
  }

  draw(/** @type {Scene} */ scene) {
    const claims = this.lines.map(({ cell }) => figureAt(scene, cell ?? -1)?.name);
    if (this.#groundChanges([scene.shades, scene.fences, scene.isLined, claims])) this.#drawGround(scene);
    if (this.borders.length) this.#join(scene);
  }

  /** Marks each corner that is part of a wall, and each cell that is walled in. */
  #join(/** @type {Scene} */ scene) {
    const edges = this.borders.filter(({ sort }) => sort === "edge");
    const open = new Set(
      edges.filter(({ cell }) => !(cell in scene.pieces)).flatMap(({ sightings }) => sightings.map(([cell]) => cell)),
    );
    const walls = edges.filter(({ cell }) => cell in scene.pieces);
    this.element.classList.toggle(
      "lettered",
      new Set(walls.map(({ cell }) => figureAt(scene, cell)?.caption)).size > 1,
    );
    const isJoint = (/** @type {{cell: number, from: Point}} */ { cell, from: at }) =>
      walls.some(
        (wall) =>
          scene.pieces[wall.cell] === scene.pieces[cell] &&
          Math.min(distance(wall.from, at), distance(wall.to, at)) < 0.1,
      );
    const joints = new Set(
      this.borders.filter((border) => border.sort === "corner" && isJoint(border)).map(({ cell }) => cell),
    );
    for (const spot of this.spots) {
      const cell = Number(spot.dataset.cell);
      const isBox = edges.length > 0 && this.plan.centres.has(cell) && !open.has(cell);
      set(spot, { "data-is-joint": joints.has(cell), "data-is-box": isBox });
    }
  }

  /** Draws what lies under the pieces. */
  #drawGround(/** @type {Scene} */ scene) {
    const { layout, plan } = this;
    const isOnPoints =
      scene.isLined || layout.isMap || (layout.links.length > 0 && !layout.isHex && !this.#isMostlyFilled());
    const isPlain =
      layout.isHex ||
      this.isEndless ||
      this.borders.length > 0 ||
      (plan.tall === 1 && Object.keys(scene.shades).length > 0);
    const shaded = (/** @type {number} */ cell, /** @type {string} */ look) => ({
      class: `${look} ${cell in scene.shades ? "shaded" : ""}`,
      ...colours(layout, scene.shades[cell]),
    });
    const cells = plan.cells.map(([cell, , column, row]) => {
      const shade = scene.shades[cell];
      if (isOnPoints) {
        const [cx, cy] = plan.at(cell);
        const r = layout.isMap ? 0.42 : shade ? 0.47 : scene.isLined ? (shade === "" ? 0.11 : 0) : 0.13;
        return svg("circle", { ...shaded(cell, layout.isMap ? "place" : "point"), cx, cy, r });
      }
      const isOdd = !isPlain && (column + row) % 2 === 0;
      return svg("polygon", { ...shaded(cell, isOdd ? "odd" : ""), points: plan.corners(cell).map(written).join(" ") });
    });
    const links = this.lines.flatMap(({ links, cell, path: d }) => {
      if (cell === undefined) return [svg("path", { "data-links": links % 4, d })];
      const figure = figureAt(scene, cell);
      return [
        svg("path", { ...shaded(cell, "reach"), "data-cell": cell, d }),
        svg("path", figure ? { class: "claim", ...colours(layout, figure.owner), d } : { "data-links": links % 4, d }),
      ];
    });
    const lines = svg("g", {}, scene.isLined && svg("path", { d: this.#gridLines() }), ...links);
    const hasCorners = this.borders.some(({ sort }) => sort === "corner");
    const strips = this.borders
      .filter(({ cell }) => cell in scene.shades)
      .map((border) => svg("path", { ...shaded(border.cell, "strip"), d: segments([border]) }));
    const ends = hasCorners ? [] : this.borders.flatMap(({ from, to }) => [from, to]);
    const fences = scene.fences.map((region) => svg("path", { class: "fence", d: segments(plan.outline(region)) }));
    this.element.classList.toggle("on-points", isOnPoints);
    this.element.classList.toggle("dotted", ends.length > 0);
    fill(
      this.ground,
      ...(isOnPoints ? [lines, ...cells] : [...cells, lines]),
      ...strips,
      ends.length > 0 && svg("path", { class: "dots", d: segments(ends.map((from) => ({ from, to: from }))) }),
      this.seams.length > 0 && svg("path", { class: "seam", d: segments(this.seams) }),
      ...fences,
      ...(this.isEndless || layout.isMap ? [] : this.#labels()),
    );
  }

  /** Links across an ordinary board, as snakes and ladders are, leave it a board of squares. */
  #isMostlyFilled() {
    return new Set(this.layout.links.flatMap(([, pairs]) => pairs.flat())).size < this.layout.cells.length / 2;
  }

  #gridLines() {
    const points = [...this.plan.centres.values()];
    const lines = points.flatMap((from, index) =>
      points.slice(0, index).flatMap((to) => (distance(from, to) < 1.01 ? [{ from, to }] : [])),
    );
    const overSeams = this.seams.map(({ cell, from, to }) => ({ from: this.plan.at(cell), to: between(from, to) }));
    return segments([...lines, ...overSeams]);
  }

  #labels() {
    const { columns, rows, cells, isHex } = this.layout;
    const away = MARGIN + this.rim / 2 + (this.borders.length ? 0.05 : 0);
    const label = (/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y) =>
      svg("text", { x, y, "font-size": this.rim * 0.55 }, text);
    const { left, top, height } = bounds([...this.plan.centres.values()]);
    const bottom = top + height + MARGIN * (this.plan.tall - 1);
    const line = (/** @type {2 | 3} */ axis, /** @type {number} */ index) =>
      cells.filter((cell) => cell[axis] === index).map(([cell]) => this.plan.at(cell));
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

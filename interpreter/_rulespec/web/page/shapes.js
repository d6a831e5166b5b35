// Draws the shape that a word of the menu stands for.

/** @import { CellSet, Layout } from "./messages.d.ts" */
import { svg } from "./dom.js";
import { bounds, cornersOf, distance, pointOf, written } from "./plan.js";

/**
 * Draws the first of some sets, if they are all one shape on the board, however it is turned.
 * @param {Layout} layout
 * @param {CellSet[]} sets
 */
export function drawShape(layout, sets) {
  if (sets.length < 2 || layout.isMap) return null;
  const centres = new Map(layout.cells.map(([cell, , column, row]) => [cell, pointOf(layout, column, row)]));
  if (!sets.every(({ cells }) => cells.every((cell) => centres.has(cell)))) return null;
  const shapes = sets.map(({ cells }) => cells.map((cell) => centres.get(cell) ?? pointOf(layout, 0, 0)));
  const spans = shapes.map((points) =>
    String(points.flatMap((a) => points.map((b) => distance(a, b).toFixed(2))).sort()),
  );
  if (new Set(spans).size > 1) return null;
  const [flattest] = shapes.sort((a, b) => bounds(a).height - bounds(b).height);
  const { left, top, width, height } = bounds(flattest);
  const [wide, high] = [Math.max(5, width + 1.2), Math.max(3.2, height + 1.2)];
  const viewBox = `${left + (width - wide) / 2} ${top + (height - high) / 2} ${wide} ${high}`;
  const cells = flattest.map((centre) => svg("polygon", { points: cornersOf(layout, centre).map(written).join(" ") }));
  return svg("svg", { class: "shape", viewBox, "aria-hidden": "true" }, ...cells);
}

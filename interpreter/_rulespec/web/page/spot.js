// Fills a spot with what is there, and says it in words: a piece or a stack, the place's caption, and its vars.

/** @import { Figure, Layout, Scene } from "./messages.d.ts" */
import { el, fill, set } from "./dom.js";
import { colours, drawFigure, figureAt } from "./figure.js";

// A higher stack has its height written on it.
const AT_A_GLANCE = { layered: 2, spread: 4 };

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/** Lists the pieces on a cell, from the bottom up. */
export function stackAt(/** @type {Scene} */ scene, /** @type {number} */ cell) {
  const top = figureAt(scene, cell);
  return top ? [...(scene.stacks[cell] ?? []).map((number) => scene.figures[number]), top] : [];
}

/** Reads a stack from the top down, as `stack of 4: red disc, on 3 × blue disc`. */
function inWords(/** @type {Figure[]} */ stack) {
  /** @type {[name: string, count: number][]} */
  const runs = [];
  for (const { name } of stack) {
    if (runs[0]?.[0] === name) runs[0][1] += 1;
    else runs.unshift([name, 1]);
  }
  const told = runs.map(([name, count]) => (count > 1 ? `${count} × ${name}` : name)).join(", on ");
  return runs.length > 1 ? `stack of ${stack.length}: ${told}` : told || "empty";
}

/**
 * @param {HTMLElement} spot
 * @param {Scene} scene
 * @param {Layout} layout
 * @param {boolean} isInZone
 */
export function dress(spot, scene, layout, isInZone) {
  const cell = Number(spot.dataset.cell);
  const [stack, note, isLink] = [stackAt(scene, cell), scene.notes[cell], spot.matches(".link")];
  const [typed, shown] = scene.names[cell] ?? [spot.dataset.ownName ?? spot.dataset.name];
  // An endless table has no rim to write its columns and rows on.
  const isNamed = scene.window && !stack.length && !spot.matches(".border");
  const caption = scene.captions[cell] ?? (isNamed ? (shown ?? typed) : undefined);
  const label = [(!isLink && caption) || (shown ?? typed), isLink && caption, inWords(stack), note]
    .filter(Boolean)
    .join(", ");
  set(spot, { "data-name": typed, "aria-label": label, title: label, "data-mark": scene.marks[cell] });
  const contents = JSON.stringify([stack, caption, note]);
  if (drawn.get(spot) === contents) return spot;
  drawn.set(spot, contents);
  const isSpread = spot.matches(".tall");
  const pieces = stack.map((figure, level) => {
    const isLayer = !isSpread && level < stack.length - 1;
    const piece = isLayer ? drawLayer(figure, layout) : drawFigure(figure, layout, isInZone);
    return stack.length > 1 || isSpread ? set(piece, { "--level": level, "--pieces": stack.length }) : piece;
  });
  const top = pieces.pop();
  if (layout.isStacking) set(spot, { "data-is-stack": stack.length > 1, "--pieces": stack.length });
  return fill(
    spot,
    pieces.length > 0 && el("span", { class: "beneath" }, ...pieces),
    top,
    stack.length > AT_A_GLANCE[isSpread ? "spread" : "layered"] &&
      el("span", { class: "height" }, String(stack.length)),
    caption && el("span", { class: "name" }, caption),
    note && el("span", { class: "value", "--letters": note.length }, note),
  );
}

/** Draws a covered piece as seen from the side. */
function drawLayer(/** @type {Figure} */ figure, /** @type {Layout} */ layout) {
  const look = { class: `layer ${figure.isBack ? "back" : ""}`, ...colours(layout, figure.owner) };
  return el("span", look, el("span", {}, figure.caption));
}

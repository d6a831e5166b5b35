// Draws one piece: as a disc, a tile, a card, a die, or its picture alone.

/** @import { Figure, Layout, Scene } from "./messages.d.ts" */
import { el, set } from "./dom.js";

// The places of the pips, on a grid of three by three.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @returns {Figure | undefined} */
export function figureAt(/** @type {Scene} */ scene, /** @type {number} */ cell) {
  return scene.figures[scene.pieces[cell]];
}

export function drawDie(/** @type {number} */ number) {
  const pips = PIPS[number]?.map((at) => el("i", { "--row": Math.floor(at / 3) + 1, "--column": (at % 3) + 1 }));
  return el("span", { class: "piece die" }, ...(pips?.length ? pips : [caption(String(number))]));
}

function caption(/** @type {string} */ text) {
  const words = text.split(" ");
  const letters = Math.max(...words.map((word) => [...word].length), text.length / 2.5);
  return el("span", { class: "caption", "--letters": letters, "--words": Math.min(words.length, 3) }, text);
}

/**
 * Gives the attributes that colour something as a player's.
 * @param {Layout} layout
 * @param {string | null | undefined} player
 */
export function colours(layout, player) {
  const seat = layout.players.findIndex(({ name }) => name === player);
  return { "data-colour": layout.players[seat]?.colour, "data-seat": seat >= 0 && seat };
}

/**
 * @param {Figure} figure
 * @param {Layout} layout
 * @param {boolean} isInZone
 */
export function drawFigure(figure, layout, isInZone) {
  const hasFace = figure.caption || figure.picture || figure.arrows.length > 0;
  const isTile = (figure.isTile && hasFace) || figure.isBack || figure.isTurnedDown;
  const onBoard = isTile ? "tile" : figure.isBare ? "bare" : "disc";
  const shape = isInZone && (isTile || (!figure.owner && hasFace)) ? "card" : onBoard;
  const piece = figure.pips ? drawDie(figure.pips) : el("span", { class: `piece ${shape}` });
  set(piece, colours(layout, figure.owner));
  piece.classList.toggle("back", figure.isBack);
  piece.classList.toggle("turned-down", figure.isTurnedDown);
  if (figure.isBack && figure.caption) piece.append(caption(figure.caption));
  if (figure.pips || figure.isBack) return piece;
  const words =
    shape === "card" && !figure.isTile && !figure.picture && figure.caption.length < 2 ? figure.kind : figure.caption;
  if (figure.picture) piece.append(el("img", { src: figure.picture, alt: "", draggable: "false" }));
  if (words && shape !== "bare") piece.append(caption(words));
  for (const [east, north] of figure.arrows) {
    const reach = Math.hypot(east, north);
    piece.append(el("i", { class: "arrow", "--angle": `${Math.atan2(east, north)}rad`, "--reach": reach }));
  }
  return piece;
}

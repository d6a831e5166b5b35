// Shows how one scene became the next. Pieces have no identity, so what moved is told from what left and what came.

/** @import { Figure, Scene } from "./messages.d.ts" */
/** @import { Felt } from "./felt.js" */
import { stackAt } from "./spot.js";

const SLIDE = 260;
const FLIP = 320;

/** @typedef {{cell: number, level: number, zone: string, figure: Figure, box: DOMRect, piece: Element | null}} Place */
/** @typedef {{board: Felt["board"], boxes: Map<number, DOMRect>}} Crop */

export const wantsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Lists where each piece is on the screen. One that is deep in a pile is at its top.
 * @param {Felt} felt
 * @param {Scene} scene
 * @returns {Place[]}
 */
export function placesOf(felt, scene) {
  const zones = new Map(Object.entries(scene.slots).flatMap(([zone, slots]) => slots.map(([slot]) => [slot, zone])));
  return Object.keys(scene.pieces).flatMap((key) => {
    const cell = Number(key);
    const [zone, spot] = [zones.get(cell) ?? "", felt.spots.get(cell)];
    const drawn = [...(spot?.querySelectorAll(".beneath > *") ?? []), spot?.querySelector(":scope > .piece")];
    return stackAt(scene, cell).flatMap((figure, level) => {
      const piece = drawn[level] ?? null;
      const box = (
        piece ?? felt.element.querySelector(`[data-zone="${CSS.escape(zone)}"] .slots`)
      )?.getBoundingClientRect();
      return box ? [{ cell, level, zone, figure, box, piece }] : [];
    });
  });
}

/**
 * Notes where the cells of an endless table are on the screen.
 * @returns {Crop}
 */
export function cropOf(/** @type {Felt} */ { board }) {
  const spots = board?.isEndless ? board.spots.filter((spot) => !spot.matches(".border")) : [];
  return { board, boxes: new Map(spots.map((spot) => [Number(spot.dataset.cell), spot.getBoundingClientRect()])) };
}

/**
 * Glides an endless table from its last crop to this one, and moves the old places to where they would be now.
 * @param {Crop} old
 * @param {Crop} crop
 * @param {Place[]} places
 */
function glide(old, { board, boxes }, places) {
  const cell = [...boxes.keys()].find((each) => old.boxes.has(each)) ?? -1;
  const [from, to, cells] = [old.boxes.get(cell), boxes.get(cell), board?.element.firstElementChild];
  if (board === old.board || !from?.width || !to?.width || !cells) return [];
  const [scale, frame] = [from.width / to.width, cells.getBoundingClientRect()];
  for (const place of places) {
    const { x, y, width, height } = place.box;
    place.box = new DOMRect(to.x + (x - from.x) / scale, to.y + (y - from.y) / scale, width / scale, height / scale);
  }
  const translate = `${from.x - frame.x - scale * (to.x - frame.x)}px ${from.y - frame.y - scale * (to.y - frame.y)}px`;
  return [cells.animate({ translate: [translate, "0 0"], scale: [scale, 1] }, { duration: SLIDE, easing: "ease-out" })];
}

const isSamePlace = (/** @type {Place} */ a, /** @type {Place} */ b) => a.cell === b.cell && a.level === b.level;

/**
 * Gives the places that the others do not account for. Within a zone, pieces may shift to other slots.
 * @param {Place[]} places
 * @param {Place[]} others
 */
function unmatched(places, others) {
  const key = (/** @type {Place} */ place) => `${place.zone || place.cell} ${place.level} ${place.figure.name}`;
  const spare = new Map();
  for (const other of others) spare.set(key(other), (spare.get(key(other)) ?? 0) + 1);
  return places.filter((place) => !(spare.get(key(place)) > 0 && spare.set(key(place), spare.get(key(place)) - 1)));
}

const distance = (/** @type {Place} */ a, /** @type {Place} */ b) => Math.hypot(a.box.x - b.box.x, a.box.y - b.box.y);

/**
 * Pairs the pieces that left with those that came, the likeliest first.
 * @param {Place[]} gone
 * @param {Place[]} come
 * @param {Scene} scene
 */
function journeys(gone, come, scene) {
  const isPlayed = (/** @type {Place} */ place) => scene.marks[place.cell] === "played";
  // A piece that only changes where it stands has not travelled, however like another it now looks.
  const travelled = (/** @type {Place[]} */ places, /** @type {Place[]} */ others) =>
    places.filter((place) => place.zone || isPlayed(place) || !others.some((other) => isSamePlace(other, place)));
  const ends = travelled(come, gone);
  const pairs = travelled(gone, come).flatMap((from) =>
    ends.flatMap((to) => {
      const [a, b] = [from.figure, to.figure];
      const isDealt = (from.zone || to.zone) && (a.isBack || b.isBack);
      const doubt = a.name === b.name ? 0 : isDealt ? 1 : a.owner && a.owner === b.owner && isPlayed(to) ? 2 : -1;
      const hasMoved = from.zone ? from.zone !== to.zone : from.cell !== to.cell;
      const cost = 1e5 * doubt - 1e4 * (Number(isPlayed(from)) + Number(isPlayed(to))) + distance(from, to);
      return doubt >= 0 && hasMoved ? [{ from, to, cost }] : [];
    }),
  );
  /** @type {Map<Place, Place>} */
  const origins = new Map();
  const taken = new Set();
  for (const { from, to } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (!origins.has(to) && !taken.has(from)) taken.add(origins.set(to, from).get(to));
  }
  return origins;
}

/**
 * Keeps a piece that has left in sight for a moment.
 * @param {Place} place
 * @param {Felt} felt
 * @param {Keyframe[]} frames
 * @param {KeyframeAnimationOptions} timing
 */
function linger(place, felt, frames, timing) {
  const spot = felt.spots.get(place.cell);
  if (place.zone || !place.piece || !spot || place.piece.isConnected || place.piece.closest(".beneath")) return [];
  const { piece } = place;
  spot.append(piece);
  piece.classList.add("leaving");
  const animation = piece.animate(frames, { ...timing, fill: "both" });
  animation.onfinish = () => piece.remove();
  return [animation];
}

/**
 * Animates the change, and resolves when that is over.
 * @param {Felt} felt
 * @param {{places: Place[], crop: Crop}} earlier
 * @param {Scene} scene
 * @param {boolean} hasRolled whether the scene's dice are new
 * @param {boolean} wasDragged whether the piece that moved has been carried there by hand already
 */
export function animate(felt, { places: before, crop }, scene, hasRolled, wasDragged) {
  const after = placesOf(felt, scene);
  const gliding = glide(crop, cropOf(felt), before);
  const [gone, come] = [unmatched(before, after), unmatched(after, before)];
  const origins = journeys(gone, come, scene);
  const moved = new Set(origins.values());
  const left = gone.filter((place) => !moved.has(place));
  const isReplaced = (/** @type {Place} */ place) =>
    !origins.has(place) && !place.zone && left.some((other) => isSamePlace(other, place));
  // What a step causes comes after the step itself.
  const delay = come.some((place) => !isReplaced(place)) ? SLIDE * 0.8 : 0;
  const flip = { duration: FLIP, delay, easing: "ease-in-out" };
  const animations = come.flatMap((place) => {
    const from = origins.get(place);
    if (!place.piece || (from && wasDragged && origins.size === 1)) return [];
    if (from) {
      const translate = `${from.box.x - place.box.x}px ${from.box.y - place.box.y}px`;
      const frames = { translate: [translate, "0 0"], zIndex: [5, 5] };
      return [place.piece.animate(frames, { duration: SLIDE, easing: "ease-out" })];
    }
    if (isReplaced(place))
      return [place.piece.animate({ scale: ["0 1", "0 1", "1 1"] }, { ...flip, fill: "backwards" })];
    return [place.piece.animate({ scale: [0.2, 1], opacity: [0, 1] }, { duration: SLIDE, easing: "ease-out" })];
  });
  animations.push(...gliding);
  for (const place of left) {
    const turnsOver = come.some((other) => isSamePlace(other, place) && isReplaced(other));
    const frames = turnsOver
      ? [{ scale: "1 1" }, { scale: "0 1" }, { scale: "0 1" }]
      : [{ opacity: 1 }, { opacity: 0, scale: 0.6 }];
    animations.push(...linger(place, felt, frames, flip));
  }
  for (const die of hasRolled ? felt.element.querySelectorAll(".rolled .die") : []) {
    animations.push(
      die.animate({ rotate: ["-300deg", "0deg"], scale: [0.4, 1] }, { duration: 2 * SLIDE, easing: "ease-out" }),
    );
  }
  const longest = Math.max(0, ...animations.map(({ effect }) => Number(effect?.getComputedTiming().endTime)));
  // A timer, since the animations of a tab that is out of sight may never report their end.
  return new Promise((resolve) => setTimeout(resolve, longest));
}

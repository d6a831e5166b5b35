// Turns the sets of cells in an offer into picks of one cell at a time, in any order, as they are needed.

/** @import { CellSet, Choice, Offer } from "./messages.d.ts" */

/**
 * Gives the offer with a pick for each cell that begins a set.
 * @param {Offer} offer
 * @returns {Offer}
 */
export function unfolded(offer) {
  const picks = offer.picks.map((pick) => (pick.next ? leadingTo(pick, () => unfolded(pick.next ?? offer)) : pick));
  if (!offer.sets) return { ...offer, picks };
  const members = new Set(offer.sets.flatMap(({ cells }) => cells));
  // A cell that can also be picked by itself is a set of one.
  const alone = offer.picks.flatMap(({ target, isShortcut, ...rest }) =>
    typeof target === "number" && members.has(target) && !isShortcut ? [{ ...rest, cells: [target] }] : [],
  );
  const others = picks.filter(({ target }) => typeof target === "string" || !members.has(target));
  return { ...offer, picks: [...further([...alone, ...offer.sets], [], offer.question), ...others] };
}

/**
 * Gives a pick whose next offer is worked out only once it is asked for.
 * @param {Choice} pick
 * @param {() => Offer} make
 * @returns {Choice}
 */
function leadingTo(pick, make) {
  /** @type {Offer | undefined} */
  let made;
  return {
    ...pick,
    get next() {
      made ??= make();
      return made;
    },
  };
}

/**
 * Lists the cells that can join those which have been picked.
 * @param {CellSet[]} sets those that hold all the picked cells
 * @param {number[]} picked
 * @param {string} question
 * @returns {Choice[]}
 */
function further(sets, picked, question) {
  /** @type {Map<number, CellSet[]>} */
  const holding = new Map();
  for (const set of sets) {
    for (const cell of set.cells.filter((cell) => !picked.includes(cell))) {
      if (!holding.get(cell)?.push(set)) holding.set(cell, [set]);
    }
  }
  return [...holding].map(([target, left]) => {
    const [{ move, step, cells }] = left;
    const pick = { target, move, isMember: true };
    const isLast = step !== undefined && left.length === 1 && cells.length === picked.length + 1;
    return isLast ? { ...pick, step } : leadingTo(pick, () => offerAfter(left, [...picked, target], question));
  });
}

/**
 * @param {CellSet[]} sets
 * @param {number[]} picked
 * @param {string} question
 * @returns {Offer}
 */
function offerAfter(sets, picked, question) {
  const more = further(sets, picked, question);
  const whole = sets.find(({ cells }) => cells.length === picked.length);
  if (!whole) return { question, picks: more };
  const next = whole.next && unfolded(whole.next);
  if (next && !more.length) return next;
  // What follows the set can be picked at once, unless it could be taken for one more member.
  const isClear = next?.picks.every((pick) => !more.some(({ target }) => target === pick.target));
  if (next && isClear) return { question: `${next.question} Or pick one more.`, picks: [...more, ...next.picks] };
  const { move, step } = whole;
  const confirmation = { target: step ?? "", move, step, next, isConfirmation: true };
  return { question: "Confirm, or pick one more.", picks: [...more, confirmation] };
}

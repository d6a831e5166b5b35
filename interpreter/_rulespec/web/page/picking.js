// Walks the tree of picks that the server offers, and marks on the felt what can be picked next.

/** @import { Choice, Offer, Target, View } from "./messages.d.ts" */
/** @import { Felt } from "./felt.js" */
import { set } from "./dom.js";
import { figureAt } from "./figure.js";
import { unfolded } from "./sets.js";

const KINDS_OF_MARK = 5;

export class Picking {
  /** @type {Choice[]} */
  picked = [];
  /** @type {Target[]} */
  hinted = [];
  /** Whether a step has gone to the server, which has not answered yet. */
  isSent = false;
  wasDragged = false;

  /** @param {Offer | null} sent */
  constructor(sent) {
    this.sent = sent;
    this.root = sent && unfolded(sent);
  }

  get offer() {
    return this.picked.at(-1)?.next ?? this.root;
  }

  /** What can be picked next, but for the shortcuts, which are not shown. */
  get choices() {
    return this.offer?.picks.filter((pick) => !pick.isShortcut) ?? [];
  }

  /**
   * Goes on with the step, takes a pick back, or begins another step. Gives false if the target can do none of these.
   * @param {Target} target
   * @param {(step: string) => void} play
   */
  pick(target, play) {
    const find = (/** @type {Offer | null} */ offer) => offer?.picks.find((pick) => pick.target === target);
    const earlier = this.picked.findIndex((pick) => pick.target === target);
    const [next, anew] = [find(this.offer), find(this.root)];
    if (next?.step !== undefined) play(next.step);
    else if (next) this.picked.push(next);
    else if (earlier >= 0) this.#takeBack(earlier);
    else if (anew?.next && !anew.isShortcut) this.picked = [anew];
    else if (anew) this.picked = anew.next ? [anew] : [];
    else return false;
    return true;
  }

  /** Takes back a pick, and those after it; but the other cells of a set stay. */
  #takeBack(/** @type {number} */ index) {
    const [first, ...later] = this.picked.splice(index);
    for (const { target, isMember } of first.isMember ? later : []) {
      const again = isMember && this.choices.find((pick) => pick.target === target && pick.next);
      if (!again) break;
      this.picked.push(again);
    }
  }

  /** Gives every cell that can be picked, now or later in the step. */
  cells(offer = this.sent, found = /** @type {Set<number>} */ (new Set())) {
    for (const pick of [...(offer?.picks ?? []), ...(offer?.sets ?? [])]) {
      for (const target of "cells" in pick ? pick.cells : [pick.target])
        if (typeof target === "number") found.add(target);
      if (pick.next) this.cells(pick.next, found);
    }
    return found;
  }

  /**
   * Finds the picks that play a step.
   * @param {string} step
   * @returns {Choice[] | undefined}
   */
  routeTo(step, offer = this.sent) {
    for (const pick of [...(offer?.picks.filter(({ isShortcut }) => !isShortcut) ?? []), ...(offer?.sets ?? [])]) {
      const rest = pick.step === step ? [] : pick.next && this.routeTo(step, pick.next);
      if (rest) return [...("cells" in pick ? pick.cells.map((target) => ({ ...pick, target })) : [pick]), ...rest];
    }
  }

  /**
   * Marks the spots, and gives the numbers of the moves whose targets are shown.
   * @param {Felt} felt
   * @param {View} view
   */
  mark(felt, view) {
    const choices = new Map(this.choices.map((pick) => [pick.target, pick]));
    const look = (/** @type {number} */ cell) => figureAt(view.scene, cell)?.isBack;
    const cells = [...felt.spots.keys()].filter((cell) => choices.has(cell));
    // Where nearly any empty cell will do, or any face-down piece, marking them all would say nothing.
    const alike = [...felt.spots.keys()].filter((cell) => look(cell) === look(cells[0]) && look(cell) !== false);
    const isPlenty =
      !this.picked.length &&
      !view.isInTurn &&
      alike.filter((cell) => choices.has(cell)).length > Math.max(3, 0.8 * alike.length);
    const isUnderWay = this.picked.length > 0 || view.isInTurn;
    const moves = new Set();
    for (const [cell, spot] of felt.spots) {
      const pick = choices.get(cell);
      const isTarget = pick && ((isUnderWay && !pick.isMember) || !figureAt(view.scene, cell));
      const isPicked = this.picked.some(({ target }) => target === cell);
      const state = !pick ? null : isPlenty ? "open" : isTarget ? "target" : "movable";
      const isDraggable =
        isPicked ||
        (state === "movable" && (pick?.next || spot.closest(".zone"))) ||
        (view.isInTurn && cells.length > 0 && !pick && view.scene.marks[cell] === "played");
      if (pick && state === "target") moves.add(pick.move);
      set(spot, {
        "data-pick": state,
        "data-move": pick && pick.move % KINDS_OF_MARK,
        "data-is-member": this.picked.some(({ target, isMember }) => isMember && target === cell),
        "data-hinted": this.hinted.includes(cell),
        "data-draggable": Boolean(isDraggable && figureAt(view.scene, cell)),
        "aria-pressed": isPicked && "true",
        "aria-description":
          pick && (state === "movable" || view.isInTurn ? "can be picked" : `${view.moves[pick.move]} here`),
      });
    }
    set(felt.element, { "data-is-picking": this.picked.length > 0 });
    return /** @type {number[]} */ ([...moves].sort((a, b) => a - b)).map((move) => ({
      move,
      mark: move % KINDS_OF_MARK,
    }));
  }
}

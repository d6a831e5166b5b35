// What a tap, a drag or a hint does to the step that is being picked.

/** @import { Choice, Notice, Send, Target } from "./messages.d.ts" */
/** @import { Playback } from "./playback.js" */
import { figureAt } from "./figure.js";

// A second tap on the same thing within so many milliseconds is part of the first.
const DOUBLE_TAP = 350;
// A finger often misses a cell of fewer pixels than this, so it must tap twice to play there.
const FINGER = 24;

export class Hand {
  /** Whether the last pick came from the keyboard. */
  usesKeys = false;
  usesFingers = false;
  /** @type {{target?: Target, time: number}} */
  #lastPlay = { time: 0 };

  /**
   * @param {Playback} playback
   * @param {Send} send
   * @param {{tell(notice?: Partial<Notice>): void, refresh(): void}} page
   */
  constructor(playback, send, page) {
    this.playback = playback;
    this.send = send;
    this.page = page;
  }

  #spot(/** @type {Target} */ target) {
    return typeof target === "number" ? this.playback.now?.felt.spots.get(target) : undefined;
  }

  #nameOf(/** @type {Target} */ target) {
    return this.#spot(target)?.dataset.name ?? String(target);
  }

  /** Gives the word of the menu that a piece in reach stands for, where the rules ask for a kind and not a piece. */
  #wordFor(/** @type {Target} */ target) {
    const { now, picking } = this.playback;
    const isInReach = this.#spot(target)?.matches(":is(.near, .middle) .spot:not([data-pick], [aria-pressed])");
    const kind = now && isInReach && figureAt(now.view.scene, Number(target))?.kind?.replaceAll(" ", "_");
    return [...picking.choices, ...(picking.root?.picks ?? [])].find((pick) => pick.target === kind)?.target;
  }

  play(/** @type {string} */ step) {
    this.playback.picking.isSent = true;
    this.send("play", { version: this.playback.now?.view.version, step });
    this.page.refresh();
  }

  tap(/** @type {Target} */ tapped) {
    const target = this.#wordFor(tapped) ?? tapped;
    const { picking, stageNumber } = this.playback;
    const isRepeat = target === this.#lastPlay.target && performance.now() - this.#lastPlay.time < DOUBLE_TAP;
    if (picking.isSent || (isRepeat && !this.usesKeys)) return;
    if (stageNumber !== null) return this.playback.goToStage(stageNumber + 1);
    const typed = [...picking.picked, { target, isMember: picking.picked.at(-1)?.isMember }]
      .map((pick, at, all) => (pick.isMember && all[at - 1]?.isMember ? "," : " ") + this.#nameOf(pick.target))
      .join("");
    // A finger has no tooltip to read a stack by.
    const isRead = !picking.picked.length && this.#spot(target)?.querySelector(".layer");
    const isRisky = this.usesFingers && (this.#spot(target)?.offsetWidth ?? FINGER) < FINGER && !picking.picked.length;
    const play = (/** @type {string} */ step) => {
      if (isRisky && picking.hinted[0] !== target) {
        picking.hinted = [target];
        return this.page.tell({ text: `Tap ${this.#nameOf(target)} again to play there.` });
      }
      this.#lastPlay = { target, time: performance.now() };
      this.play(step);
    };
    this.page.tell();
    if (picking.pick(target, play)) this.page.refresh();
    else if (picking.root && !isRead) this.send("why", { step: typed.trim() });
    else this.page.tell({ text: `${this.#spot(target)?.title}.` });
  }

  lift(/** @type {number} */ cell) {
    const { picked, root } = this.playback.picking;
    const isPicked = picked.some(({ target }) => target === cell);
    if (!isPicked && root?.picks.some(({ target, next }) => target === cell && next)) this.tap(cell);
  }

  drop(/** @type {number} */ from, /** @type {number | null} */ to) {
    const { picking } = this.playback;
    const isWholeStep = !picking.picked.length && picking.choices.some(({ target, step }) => target === from && step);
    const target = isWholeStep ? from : to;
    if (target !== null) this.tap(target);
    picking.wasDragged = picking.isSent;
  }

  /** Takes back the last pick, or them all; or skips the stages. */
  goBack(all = false) {
    if (this.playback.stage) this.playback.goToStage(Infinity);
    else this.playback.picking.picked.splice(all ? 0 : -1);
    this.page.tell();
    this.page.refresh();
  }

  showHint(/** @type {[step: string, prospect: string][]} */ steps) {
    const { picking } = this.playback;
    const word = (/** @type {Choice} */ { target, label }) => {
      const spot = this.#spot(target);
      return label ?? (spot?.closest(".zone") ? spot.title.slice(spot.title.indexOf(" ") + 1) : this.#nameOf(target));
    };
    const lines = steps.map(
      ([step, prospect], rank) =>
        `${rank ? "Or" : "Try"} ${picking.routeTo(step)?.map(word).join(" → ") ?? step}: ${prospect}.`,
    );
    picking.picked = [];
    picking.hinted = picking.routeTo(steps[0][0])?.map(({ target }) => target) ?? [];
    this.page.refresh();
    this.page.tell({ text: lines.join("\n") });
  }
}

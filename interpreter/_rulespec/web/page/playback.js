// Shows the views on the felt one after the other, each when the last has come to rest or told its stages.

/** @import { Scene, Setting, View } from "./messages.d.ts" */
import { el, fill } from "./dom.js";
import { Felt } from "./felt.js";
import { animate, cropOf, placesOf, wantsMotion } from "./motion.js";
import { Picking } from "./picking.js";

const MOST_VIEWS_BEHIND = 4;
// Milliseconds to read a stage: some for any, and more for each letter.
const READING = { stage: 1500, letter: 45 };

/** @typedef {{setting: Setting, felt: Felt, view: View}} Shown */

/** Tells whether the same person is asked the same as before, though others may have chosen meanwhile. */
export function isSameQuestion(/** @type {View} */ old, /** @type {View} */ view) {
  const isSameMoment = view.isLive && old.isLive ? old.since === view.since : old.index === view.index;
  return isSameMoment && old.viewer === view.viewer && old.choice === view.choice;
}

export class Playback {
  element = el("div", { class: "cloth" });
  /** @type {Shown | undefined} */
  now;
  picking = new Picking(null);
  /** @type {number | null} Which of the view's stages is shown. */
  stageNumber = null;
  /** @type {(Setting | View)[]} */
  #inbox = [];
  /** @type {Setting | undefined} */
  #setting;
  #timer = 0;
  #isAnimating = false;
  #isTurnedByHand = false;

  /**
   * `arrive` hears of each view once, before it is drawn. `refresh` is called whenever the felt has been drawn.
   * @param {{arrive(now: Shown, old: Shown | undefined): void, refresh(): void}} page
   */
  constructor(page) {
    this.page = page;
  }

  get stage() {
    return this.now?.view.stages[this.stageNumber ?? -1];
  }

  get #scene() {
    return (this.stage ?? this.now?.view)?.scene;
  }

  add(/** @type {Setting | View} */ message) {
    this.#inbox.push(message);
    this.#showNext();
  }

  close() {
    clearTimeout(this.#timer);
    this.#inbox = [];
  }

  #showNext() {
    while (this.#inbox.length && !this.#isAnimating && !this.stage) {
      const next = /** @type {Setting | View} */ (this.#inbox.shift());
      if (next.type === "setting") this.#setting = next;
      else if (this.#setting) this.#show(this.#setting, next);
    }
  }

  /**
   * @param {Setting} setting
   * @param {View} view
   */
  #show(setting, view) {
    const old = this.now;
    const now = this.#layOut(setting, view);
    const isSame = old?.view.index === view.index && (old.view.version === view.version || !view.isLive);
    const last = old?.felt === now.felt && !isSame ? old.view : undefined;
    // The choices of a turn taken together may all be played at once.
    const isNext = last?.index === view.index - 1 || Boolean(last?.isLive && view.isLive && last.index < view.index);
    const wasDragged = this.picking.wasDragged;
    if (!old || !isSameQuestion(old.view, view) || JSON.stringify(view.offer) !== JSON.stringify(this.picking.sent)) {
      this.picking = new Picking(view.offer);
    }
    this.page.arrive(now, old);
    if (isNext && view.stages.length) this.goToStage(0, true, last?.scene);
    else this.draw(last?.scene, { hasRolled: isNext, wasDragged });
  }

  /**
   * @param {Setting} setting
   * @param {View} view
   */
  #layOut(setting, view) {
    const isFar = view.you.length === 1 && setting.farPlayers.includes(view.you[0]);
    const isTurned = isFar !== this.#isTurnedByHand;
    let felt = this.now?.felt;
    if (!felt || this.now?.setting !== setting || felt.isTurned !== isTurned) {
      felt = new Felt(setting.layout, isTurned, () => this.draw());
      fill(this.element, felt.element);
    }
    this.now = { setting, felt, view };
    return this.now;
  }

  turnBoard() {
    this.#isTurnedByHand = !this.#isTurnedByHand;
    if (this.now) this.#layOut(this.now.setting, this.now.view);
    this.draw();
  }

  /**
   * @param {number} number
   * @param {boolean} goesOn whether to turn to the next stage once there has been time to read this one
   */
  goToStage(number, goesOn = false, before = this.#scene) {
    const stage = this.now?.view.stages[number];
    clearTimeout(this.#timer);
    this.stageNumber = stage ? number : null;
    if (stage && goesOn) {
      const time = READING.stage + READING.letter * stage.lines.join().length;
      this.#timer = setTimeout(() => this.goToStage(number + 1, true), time);
    }
    this.draw(before);
    this.#showNext();
  }

  /** @param {Scene} [before] the scene to show the change from */
  draw(before, { hasRolled = false, wasDragged = false } = {}) {
    const [now, scene] = [this.now, this.#scene];
    if (!now || !scene) return;
    const moves = before && wantsMotion() && !document.hidden && this.#inbox.length < MOST_VIEWS_BEHIND;
    const earlier = moves && { places: placesOf(now.felt, before), crop: cropOf(now.felt) };
    now.felt.draw(scene, now.view.viewer, this.picking.cells());
    this.page.refresh();
    if (!earlier) return;
    this.#isAnimating = true;
    animate(now.felt, earlier, scene, hasRolled, wasDragged).then(() => {
      this.#isAnimating = false;
      this.#showNext();
    });
  }
}

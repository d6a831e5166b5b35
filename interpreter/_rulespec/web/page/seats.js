// Who plays: each seat's colour, name, score and panel.

/** @import { Layout, Scene, View } from "./messages.d.ts" */
import { el } from "./dom.js";
import { colours } from "./figure.js";

/** @type {Record<string, string>} */
const KINDS = {
  here: "You, on this screen",
  friend: "A friend, by link",
  ai: "Computer, usual level",
  random: "Computer, at random",
};
/** @type {Record<string, string>} */
const NAMED_LEVELS = { 2: "easy", 5: "medium", 10: "hard" };
const LEVELS = Array.from({ length: 10 }, (_, index) => {
  const [level, name] = [String(index + 1), NAMED_LEVELS[index + 1]];
  return [name ?? level, `Computer, level ${level}${name ? ` (${name})` : ""}`];
});

export function kindSelect(/** @type {string} */ label, /** @type {string} */ kind) {
  const chosen = NAMED_LEVELS[kind] ?? kind;
  const kinds = [...Object.entries(KINDS), ...LEVELS];
  const options = kinds.map(([value, text]) => el("option", { value, selected: value === chosen }, text));
  return el("select", { "aria-label": `Who plays ${label}`, "data-key": `seat ${label}` }, ...options);
}

export const chip = (/** @type {Layout} */ layout, /** @type {string | null} */ player) =>
  el("span", { class: "chip", ...colours(layout, player) });

/** Names a player, with the name that the person there has given. */
export function nameOf(/** @type {Layout} */ layout, /** @type {View} */ view, /** @type {string | null} */ player) {
  const seat = layout.players.findIndex(({ name }) => name === player);
  const [label, person] = [layout.players[seat]?.label ?? player ?? "", view.seats[seat]?.name];
  return person ? `${label} (${person})` : label;
}

/**
 * @param {Layout} layout
 * @param {View} view
 * @param {Scene | null} stage a moment of an ending, in which the scores are still to come
 */
export function drawSeats(layout, view, stage) {
  const panel = (/** @type {string} */ name) =>
    ((stage ?? view.scene).panels[name] ?? []).map((line) => el("p", { class: "panel" }, line));
  const seats = layout.players.map(({ name, label }, index) => {
    const seat = view.seats[index];
    const isPerson = seat.kind === "here" || seat.kind === "friend";
    const role = view.you.length === 1 && view.you[0] === name ? "you" : isPerson ? "" : "AI";
    const state = [seat.isOut ? "out" : seat.isAway && "away", view.haveChosen.includes(name) && "has chosen"];
    const remarks = [seat.hasResigned && "resigned", seat.name, role, ...state].filter(Boolean).join(", ");
    const [score, ...tieBreaks] = stage ? [] : seat.score;
    const title = tieBreaks.length > 0 && `On a tie: ${tieBreaks.join(", ")}`;
    const hasWon = !stage && view.outcome?.winners.includes(name);
    return el(
      "li",
      {
        "aria-current": !stage && view.awaited.includes(name) && "true",
        "data-has-won": hasWon,
        ...colours(layout, name),
      },
      el(
        "p",
        { class: "who" },
        chip(layout, name),
        el("b", {}, label),
        el("small", {}, remarks),
        el("span", { class: "score", title }, score),
      ),
      ...panel(name),
    );
  });
  return [...seats, layout.cells.length > 0 && panel("").length > 0 && el("li", { class: "shared" }, ...panel(""))];
}

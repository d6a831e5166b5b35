// What must be seen before the next step: a request to undo, and for the host, what became of the last edit.

/** @import { Layout, Send, View, Workshop } from "./messages.d.ts" */
/** @import { Child } from "./dom.js" */
import { button, el, prose } from "./dom.js";
import { nameOf } from "./seats.js";

const TESTS = { idle: "not run", running: "running…", passed: "passed", failed: "failed" };

const banner = (/** @type {string} */ tone, /** @type {Child[]} */ ...children) =>
  el("div", { class: `banner ${tone}`, role: tone === "wrong" ? "alert" : "status" }, ...children);

/**
 * Gives the errors, which need the page's whole width.
 * @param {View} view
 */
export function drawErrors({ host, isStopped }) {
  const { error, failure } = host?.workshop ?? {};
  const stopped = `The rules have gone wrong here.${host ? "" : " The host has been told."}`;
  return [
    error &&
      banner("wrong", el("p", {}, "The old rules stay in force until the file is mended."), el("pre", {}, error)),
    (isStopped || failure) && banner("wrong", el("p", {}, stopped), failure && el("pre", {}, failure)),
  ].map((child) => child || null);
}

/**
 * @param {Layout} layout
 * @param {View} view
 * @param {Send} send
 * @param {() => void} invite
 */
export function drawBanners(layout, view, send, invite) {
  const { host, caption, isCounterexample, version } = view;
  const workshop = host?.workshop;
  const [first] = isCounterexample ? [] : (workshop?.failures ?? []);
  const lines = (/** @type {string} */ text) => el("p", { class: "lines" }, ...prose(text));
  const isAwaited = host && view.steps < view.seats.length && view.seats.some(({ isAway }) => isAway);
  return [
    caption && banner("", lines(caption), isCounterexample && button("Back to my table", () => history.back())),
    workshop?.cut &&
      banner(
        "",
        lines(workshop.cut),
        button("Play on from here", () => send("play_on", { version })),
      ),
    workshop?.isBehind && banner("", lines(workshop.news)),
    first && banner("wrong", lines(`A test fails: ${first.message}`), first.opens && counterexampleButton(0, send)),
    isAwaited && banner("", lines("A friend’s seat is empty."), button("Get its link", invite)),
    view.undo && undoBanner(layout, view, view.undo, send),
  ].map((child) => child || null);
}

const counterexampleButton = (/** @type {number} */ number, /** @type {Send} */ send) =>
  button("Show the counterexample", () => send("counterexample", { number }));

/**
 * @param {Layout} layout
 * @param {View} view
 * @param {NonNullable<View["undo"]>} undo
 * @param {Send} send
 */
function undoBanner(layout, view, { by, waitsFor }, send) {
  const answer = (/** @type {string} */ label, /** @type {boolean} */ agrees) =>
    button(label, () => send("answer_undo", { version: view.version, agrees }), { class: agrees && "primary" });
  const asks = `${nameOf(layout, view, by)} asks to take back a step.`;
  if (waitsFor.some((player) => view.you.includes(player))) {
    return banner("urgent", el("p", {}, asks), answer("Allow", true), answer("Refuse", false));
  }
  const waiting = `Waiting for ${waitsFor.map((player) => nameOf(layout, view, player)).join(" and ")} to agree.`;
  return banner("", el("p", {}, `${asks} ${waiting}`), view.you.includes(by) && answer("Never mind", false));
}

/**
 * @param {Workshop} workshop
 * @param {Send} send
 */
export function drawWorkshop({ file, news, warnings, tests, failures }, send) {
  return [
    el("p", {}, "Save ", el("code", {}, file), " in any editor, and this table follows."),
    news ? el("p", { class: "lines" }, ...prose(news)) : null,
    ...warnings.map((text) => el("pre", {}, text)),
    el(
      "p",
      { class: "line" },
      el("b", { "data-tests": tests }, `Tests: ${TESTS[tests]}`),
      button("Run the tests", () => send("test"), { disabled: tests === "running" }),
    ),
    tests === "failed" && !failures.length && el("p", {}, ...prose("They broke off. `rulespec test` will say why.")),
    ...failures.map(({ kind, name, message, file, line, values, steps, opens }, number) =>
      el(
        "section",
        { class: "failure" },
        el("p", {}, kind === "example" && `The example “${name}” fails: `, ...prose(message)),
        el(
          "pre",
          {},
          [
            file && `${file.split(/[\\/]/).at(-1)}:${line}`,
            ...Object.entries(values).map((pair) => pair.join(": ")),
            steps.join(" "),
          ]
            .filter(Boolean)
            .join("\n"),
        ),
        opens && counterexampleButton(number, send),
      ),
    ),
  ];
}

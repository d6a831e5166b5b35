// What must be seen before the next step: a request to undo, and for the host, what became of the last edit.

/** @import { Layout, Send, View, Workshop } from "./messages.d.ts" */
/** @import { Child } from "./dom.js" */
import { button, el, prose } from "./dom.js";
import { nameOf } from "./seats.js";

const TESTS = { idle: "not run", running: "running…", passed: "passed", failed: "failed" };

const banner = (/** @type {string} */ tone, /** @type {Child[]} */ ...children) =>
  el("div", { class: `banner ${tone}`, role: tone === "wrong" ? "alert" : "status" }, ...children);

/**
 * @param {Layout} layout
 * @param {View} view
 * @param {Send} send
 */
export function drawBanners(layout, view, send) {
  const workshop = view.host?.workshop;
  const [first] = workshop?.failures ?? [];
  return [
    view.caption &&
      banner(
        "",
        el("p", { class: "lines" }, ...prose(view.caption)),
        view.host?.isReferee && button("Go back", () => history.back()),
      ),
    workshop?.error &&
      banner(
        "wrong",
        el("p", {}, "The old rules stay in force until the file is mended."),
        el("pre", {}, workshop.error),
      ),
    workshop?.cut &&
      banner(
        "",
        el("p", { class: "lines" }, ...prose(workshop.cut)),
        button("Play on from here", () => send("play_on", { version: view.version })),
      ),
    (view.isStopped || workshop?.failure) &&
      banner(
        "wrong",
        el("p", {}, `The rules have gone wrong here.${workshop ? "" : " The host has been told why."}`),
        workshop && el("pre", {}, workshop.failure),
      ),
    workshop?.isBehind && banner("", el("p", { class: "lines" }, ...prose(workshop.news))),
    first &&
      !view.caption &&
      banner(
        "wrong",
        el("p", {}, "A test fails: ", ...prose(first.message)),
        first.opens && counterexampleButton(0, send),
      ),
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
    return banner("", el("p", {}, asks), answer("Allow", true), answer("Refuse", false));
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

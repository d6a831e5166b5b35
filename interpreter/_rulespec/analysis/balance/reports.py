"""The report as text, JSON and CSV."""

import csv
import io
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from _rulespec.analysis.balance import trust, uses
from _rulespec.analysis.balance.figures import MOST_GROUPS_TO_CROSS, Run
from _rulespec.analysis.balance.findings import compared, findings
from _rulespec.players.methods import DEALING, EQUILIBRIUM, INFERENCE
from _rulespec.render.columns import aligned
from rulespec.diagnostics import counted, listed, printable

WIDTH, MOST_ROWS = 100, 40
METHODS = {
    EQUILIBRIUM: "It played an equilibrium, found by counterfactual regret minimisation",
    INFERENCE: "It searched over samples that fit all that the player had seen",
    DEALING: "It searched over samples of the unseen pieces, of which play tells nothing",
}
Rows = list[list[str]]


def method(runs: Sequence[Run]) -> str:
    study, games = runs[0].study, counted(sum(run.games for run in runs), "game")
    explored = " Steps outside a turn were random." if study.explore else ""
    who = "the trained computer" if study.is_trained else "the computer"
    looking = f"{who} against itself, looking at about {counted(study.effort, 'position')} a step"
    ways = {way: [run.setting for run in runs if run.counts["method", way]] for way in METHODS}
    if len(ways[EQUILIBRIUM]) == len(runs):
        looking = "the computer against itself"
    secrets = "".join(
        f" {METHODS[way]}{'' if len(settings) == len(runs) else f', with {listed(settings)}'}."
        for way, settings in ways.items()
        if settings
    )
    points = "A payoff is the game's own; otherwise a" if study.rules.program.has_payoff else "A"
    return f"{games} of {looking}.{secrets}{explored} Intervals are 95%. {points} win is one point, and a draw a half."


def sections(runs: Sequence[Run]) -> dict[str, list[str]]:
    """Puts the findings under their headings."""
    found = {"Compared": compared(runs)} | {f"With {run.setting}" if run.setting else "": findings(run) for run in runs}
    return {heading: lines for heading, lines in found.items() if lines}


def main_table(runs: Sequence[Run]) -> Rows:
    """Tabulates the figures, with a column for each run."""
    every = [run.figures() for run in runs]
    apart = ("table", *uses.OF_RULES, *uses.OF_CHOICES)
    labels = {key: each.label for figures in every for key, each in figures.items() if key[0] not in apart}
    rows = [[label, *(str(figures.get(key, "-")) for figures in every)] for key, label in labels.items()]
    return [["", *(run.setting for run in runs)], *rows]


def cross_table(run: Run) -> Rows:
    """Tabulates the points of each row's value against each column's, in hundredths."""
    figures, groups = run.figures(), run.groups()
    rows = [
        [value, *(uses.in_hundredths(figures.get(("table", value, rival))) for rival in groups)] for value in groups
    ]
    is_worth_showing = 1 < len(groups) <= MOST_GROUPS_TO_CROSS and len(run.study.rules.players) > 1
    return [["", *groups], *rows] if is_worth_showing else []


def cross_heading(run: Run) -> str:
    setting = f", with {run.setting}" if run.setting else ""
    return f"Points of each row's {run.study.by} against each column's, in %{setting}"


def as_lines(runs: Sequence[Run]) -> list[str]:
    lines = textwrap.wrap(f"{runs[0].study.rules.title}: {method(runs)}", WIDTH)
    for heading, found in sections(runs).items():
        lines += ["", heading] if heading else [""]
        for finding in found:
            lines += textwrap.wrap(finding, WIDTH, initial_indent="- ", subsequent_indent="  ")
    for run in runs:
        lines += ["", cross_heading(run), *_aligned(table)] if (table := cross_table(run)) else []
        for heading, table in uses.tables(run).items():
            lines += ["", heading, *_aligned(table[: MOST_ROWS + 1])]
            lines += [f"  and {len(rest)} more, in --csv or --html"] if (rest := table[MOST_ROWS + 1 :]) else []
    table = main_table(runs)
    for first in range(1, len(runs) + 1, 3):
        lines += ["", *_aligned([[row[0], *row[first : first + 3]] for row in table if any(row)])]
    return lines


def _aligned(rows: Rows) -> list[str]:
    return aligned((["", *row] for row in rows), right=range(2, len(rows[0]) + 1))


def as_json(runs: Sequence[Run]) -> dict[str, Any]:
    study = runs[0].study
    setting = {key: getattr(study, key) for key in ("seed", "effort", "explore", "by")}
    return {
        "game": study.rules.name,
        **setting,
        "trained": study.is_trained,
        "findings": compared(runs),
        "runs": [_run_as_json(run) for run in runs],
    }


def _run_as_json(run: Run) -> dict[str, Any]:
    found: dict[str, Any] = {"options": run.study.rules.options, "games": run.games, "findings": findings(run)}
    found["method"] = next(iter(run.values_of("method")), None)
    figures = run.figures()
    found["at_more_effort"] = {topic: check.verdict for topic, check in trust.checks(run, figures).items()}
    for (*path, name), figure in figures.items():
        place = found
        for part in path:
            place = place.setdefault(part, {})
        place[name] = {**figure.estimate._asdict(), "games": figure.games}
    return found


def as_csv(runs: Sequence[Run]) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["game", "setting", "figure", "of", "against", "value", "low", "high", "games"])
    for run in runs:
        for key, figure in run.figures().items():
            words = [run.study.rules.title, run.setting, *key, "", ""][:5]
            numbers = [*(round(each, 5) for each in figure.estimate), figure.games]
            writer.writerow([*map(_never_a_formula, words), *numbers])
    return text.getvalue()


def _never_a_formula(text: str) -> str:
    """Keeps text from being taken for a formula, even by a spreadsheet that splits at a semicolon or a tab."""
    return printable(text if re.fullmatch(r"-\d+", text) else re.sub(r"(^|[;\t])(?=[\s\"]*[-+=@])", r"\1'", text))

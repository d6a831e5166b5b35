"""The report as text, JSON and CSV."""

import csv
import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from _rulespec.analysis.balance.figures import MOST_GROUPS_TO_CROSS, Figure, Run
from _rulespec.analysis.balance.findings import compared, findings
from rulespec.diagnostics import counted, printable

WIDTH = 100
Rows = list[list[str]]


def method(runs: Sequence[Run]) -> str:
    study, games = runs[0].study, counted(sum(run.games for run in runs), "game")
    explored = " Steps outside a turn were random." * study.explore
    looking = f"the computer against itself, looking at about {counted(study.effort, 'position')} a step"
    return f"{games} of {looking}.{explored} Intervals are 95%. A win is one point, and a draw a half."


def sections(runs: Sequence[Run]) -> dict[str, list[str]]:
    """The findings, under their headings."""
    found = {"Compared": compared(runs)} | {f"With {run.setting}" if run.setting else "": findings(run) for run in runs}
    return {heading: lines for heading, lines in found.items() if lines}


def main_table(runs: Sequence[Run]) -> Rows:
    """A column for each run."""
    every = [run.figures() for run in runs]
    labels = {key: each.label for figures in every for key, each in figures.items() if key[0] != "table"}
    rows = [[label, *(str(figures.get(key, "-")) for figures in every)] for key, label in labels.items()]
    return [["", *(run.setting for run in runs)], *rows]


def cross_table(run: Run) -> Rows:
    """The points of each row's value against each column's, in hundredths."""
    figures, groups = run.figures(), run.groups()

    def cell(figure: Figure | None) -> str:
        return "{:.0f} ({:.0f}-{:.0f})".format(*(100 * part for part in figure.estimate)) if figure else "-"

    rows = [[value, *(cell(figures.get(("table", value, rival))) for rival in groups)] for value in groups]
    return [["", *groups], *rows] if 1 < len(groups) <= MOST_GROUPS_TO_CROSS and len(run.study.game.players) > 1 else []


def cross_heading(run: Run) -> str:
    return (
        f"Points of each row's {run.study.by} against each column's, in %{f', with {run.setting}' * bool(run.setting)}"
    )


def as_lines(runs: Sequence[Run]) -> list[str]:
    lines = textwrap.wrap(f"{runs[0].study.game.title}: {method(runs)}", WIDTH)
    for heading, found in sections(runs).items():
        lines += ["", heading] if heading else [""]
        for finding in found:
            lines += textwrap.wrap(finding, WIDTH, initial_indent="- ", subsequent_indent="  ")
    for run in runs:
        lines += ["", cross_heading(run), *_aligned(table)] if (table := cross_table(run)) else []
    table = main_table(runs)
    for first in range(1, len(runs) + 1, 3):
        lines += ["", *_aligned([[row[0], *row[first : first + 3]] for row in table if any(row)])]
    return lines


def _aligned(rows: Rows) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        yield "  ".join(["", label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()


def as_json(runs: Sequence[Run]) -> dict[str, Any]:
    study = runs[0].study
    setting = {key: getattr(study, key) for key in ("seed", "effort", "explore", "by")}
    return {"game": study.game.name, **setting, "findings": compared(runs), "runs": [_run_as_json(run) for run in runs]}


def _run_as_json(run: Run) -> dict[str, Any]:
    found: dict[str, Any] = {"options": run.study.game.options, "games": run.games, "findings": findings(run)}
    for (*path, name), figure in run.figures().items():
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
            words = [run.study.game.title, run.setting, *key, "", ""][:5]
            writer.writerow(
                [*map(_never_a_formula, words), *(round(each, 5) for each in figure.estimate), figure.games]
            )
    return text.getvalue()


def _never_a_formula(text: str) -> str:
    """Some spreadsheets split at a semicolon or a tab too, and then look at what follows."""
    return printable(text if re.fullmatch(r"-\d+", text) else re.sub(r"(^|[;\t])(?=[\s\"]*[-+=@])", r"\1'", text))

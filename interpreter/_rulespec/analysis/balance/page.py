"""The report of `rulespec balance` as a web page, with plots by Matplotlib."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Plot
from matplotlib.ticker import PercentFormatter

from _rulespec.analysis.balance import reports, uses
from _rulespec.analysis.balance.figures import Figure, Run
from _rulespec.render import pages
from rulespec.diagnostics import printable, shortened

INK, INCHES_WIDE, MOST_BARS = "#2f6db5", 8.0, 40
BARS = {
    "groups": "Points, by group",
    "points": "Points, by seat",
    "endings": "How games end",
    "moves": "Which moves are played",
}
SWEPT = ("points", "draws", "turns", "branching", "lead_changes", "thinking_longer")


def balance_page(runs: Sequence[Run]) -> str:
    parts = [pages.tagged('p class="aside"', reports.method(runs))]
    for heading, found in reports.sections(runs).items():
        parts += [pages.tagged("h2", heading or "Findings"), pages.bullets(found)]
    finished = [run for run in runs if run.games]
    # Letters that Matplotlib's own font lacks are drawn by the browser.
    settings = matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "rulespec"})
    with settings, warnings.catch_warnings(action="ignore"):
        for run in finished:
            if table := reports.cross_table(run):
                parts += [pages.tagged("h2", reports.cross_heading(run)), _heat_map(run, table), pages.table(table)]
            for heading, table in uses.tables(run).items():
                parts += [pages.tagged("h2", heading), pages.table(table)]
        parts += [pages.tagged("h2", "Plots"), *(_of_one(*finished) if len(finished) == 1 else _of_a_sweep(finished))]
    parts += [pages.tagged("h2", "All the figures"), pages.table(reports.main_table(runs))]
    return pages.page(f"{runs[0].study.rules.title}: balance", parts)


def _of_one(run: Run) -> Iterator[str]:
    figures = run.figures()
    for topic, title in BARS.items():
        if len(bars := {key[1]: figure for key, figure in figures.items() if key[0] == topic}) > 1:
            yield _bars(title, bars)
    lengths = {int(str(turns)): count for turns, count in run.values_of("length").items()}
    width = math.ceil((max(lengths) - min(lengths) + 1) / MOST_BARS)
    edges = [edge - 0.5 for edge in range(min(lengths), max(lengths) + width + 1, width)]
    axes = _axes("Length", 2.6)
    axes.hist(list(lengths), edges, weights=list(lengths.values()), color=INK, rwidth=0.9)
    axes.set(xlabel="turns", ylabel="games")
    yield _as_svg(axes)


def _of_a_sweep(runs: Sequence[Run]) -> Iterator[str]:
    every = {run.setting: run.figures() for run in runs}
    for key, first in next(iter(every.values()), {}).items():
        if key[0] in SWEPT:
            yield _bars(first.label, {setting: figures[key] for setting, figures in every.items() if key in figures})


def _bars(title: str, figures: Mapping[str, Figure]) -> str:
    shown = list(figures.items())[:MOST_BARS]
    estimates, axes = [figure.estimate for _, figure in shown], _axes(title, 0.9 + 0.3 * len(shown))
    whiskers = [
        [max(0, each.value - each.low) for each in estimates],
        [max(0, each.high - each.value) for each in estimates],
    ]
    axes.barh(range(len(shown)), [each.value for each in estimates], xerr=whiskers, color=INK, capsize=3)
    axes.set_yticks(range(len(shown)), [_label(name) for name, _ in shown])
    axes.invert_yaxis()
    if shown[0][1].is_share:
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return _as_svg(axes)


def _heat_map(run: Run, table: reports.Rows) -> str:
    groups, figures = run.groups(), run.figures()
    cells = [[figures.get(("table", value, rival)) for rival in groups] for value in groups]
    axes, places = _axes("", 1.2 + 0.5 * len(groups)), range(len(groups))
    points = [[cell.estimate.value if cell else math.nan for cell in row] for row in cells]
    axes.pcolormesh(places, places, points, cmap="RdBu", vmin=-0.15, vmax=1.15, edgecolors="white")
    for row in places:
        for column in places:
            axes.text(column, row, table[row + 1][column + 1].split()[0], ha="center", va="center")
    axes.set_xticks(places, map(_label, groups), rotation=30, ha="right")
    axes.set_yticks(places, map(_label, groups))
    axes.invert_yaxis()
    return _as_svg(axes)


def _label(text: str) -> str:
    return printable(shortened(text))


def _axes(title: str, inches_high: float) -> Axes:
    axes = Plot((INCHES_WIDE, inches_high), layout="constrained").add_subplot()
    axes.set_title(printable(title), loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _as_svg(axes: Axes) -> str:
    plot, text = axes.get_figure(root=True), io.StringIO()
    assert plot
    plot.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return f"<figure>{text.getvalue()[text.getvalue().index('<svg') :]}</figure>"

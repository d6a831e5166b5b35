"""How often each rule did something and each card was chosen: the findings, and the tables."""

from collections.abc import Iterator

from _rulespec.analysis.balance.figures import Figure, Figures, Run, under
from _rulespec.analysis.balance.trust import FEWEST_GAMES
from rulespec.diagnostics import counted, listed

# The topics that have tables of their own.
OF_RULES = ("rules", "points_with_rule")
OF_CHOICES = ("chosen", "chosen_when_offered", "points_with_choice")
MOST_NAMED = 12


def findings(run: Run, figures: Figures) -> Iterator[str]:
    rules, games = under(figures, "rules"), counted(run.counts["replayed",], "game")
    if never := [f"`{name}`" for name, figure in rules.items() if not figure.estimate.value]:
        yield f"In {games}, {listed(never, most=MOST_NAMED)} never did anything."
    elif rules:
        yield f"Every rule did something, in {games}."
    picks = {key[1:]: figure for key, figure in figures.items() if key[0] == "chosen"}
    unwanted: dict[str, list[str]] = {}
    for (choice, value), figure in picks.items():
        if not figure.estimate.value:
            unwanted.setdefault(choice, []).append(value)
    if unwanted:
        parts = [f"{listed(values, 'or', MOST_NAMED)} as `{choice}`" for choice, values in unwanted.items()]
        yield f"Though it was on offer, in {games} nobody chose {'; nor '.join(parts)}."
    offered = {value for _, value in picks}
    for name, values in run.study.rules.components.enums.items():
        if offered.intersection(values) and (absent := [value for value in values if value not in offered]):
            yield f"Of `{name}`, no step ever offered {listed(absent, 'or', MOST_NAMED)}."


def tables(run: Run) -> dict[str, list[list[str]]]:
    """Tabulates what was used, under headings. It leaves out rules that act in every game, and for everybody alike."""
    figures, setting = run.figures(), f", with {run.setting}" if run.setting else ""
    games = counted(run.counts["replayed",], "game")

    def is_routine(figure: Figure) -> bool:
        points = figures.get(("points_with_rule", *figure.key[1:]))
        return figure.key[0] == "rules" and figure.estimate.value == 1 and not (points and points.games >= FEWEST_GAMES)

    def rows(topics: tuple[str, ...]) -> list[list[str]]:
        shown = [key[1:] for key, figure in figures.items() if key[0] == topics[0] and not is_routine(figure)]
        return [[": ".join(key), *(in_hundredths(figures.get((topic, *key))) for topic in topics)] for key in shown]

    found = {}
    if rules := rows(OF_RULES):
        always = len(under(figures, "rules")) - len(rules)
        others = f"; {always} more did in every game" if always else ""
        heading = f"Rules that did something, in % of {games}{setting}{others}"
        found[heading] = [["", "games", "points of its player"], *rules]
    if picks := rows(OF_CHOICES):
        heading = f"What was chosen, in % of {games}{setting}"
        found[heading] = [["", "games", "when on offer", "points of its chooser"], *picks]
    return found


def in_hundredths(figure: Figure | None) -> str:
    return "{:.0f} ({:.0f}-{:.0f})".format(*(100 * part for part in figure.estimate)) if figure else "-"

"""What the figures say, in plain words. A difference is claimed only where the interval shows it."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence

from _rulespec.analysis.balance import trust, uses
from _rulespec.analysis.balance.figures import UNFINISHED, Figure, Figures, Run, under
from _rulespec.analysis.balance.study import CLOSE, LONGER
from _rulespec.players.methods import EQUILIBRIUM
from rulespec.diagnostics import counted, listed

LARGE_EDGE, MANY_DRAWS, FEW_COURSES = 0.15, 0.3, 0.5


def findings(run: Run) -> list[str]:
    figures = run.figures()
    if not figures:
        return ["No game had finished."]
    found, checks, remarks = [], trust.checks(run, figures), []
    if set(checks.values()) == {trust.TOO_FEW}:
        checks, remarks = {}, [f"These are too few games to tell what holds at {LONGER} times the effort."]
    for topic, tell in {"groups": _groups, "fairness": _fairness, "draws": _draws, "turns": _length}.items():
        told = list(tell(run, figures))
        found += [_with(told[0], checks.get(topic)), *told[1:]] if told else []
    tellers = (_scores, _leads, _skill, _endings, _moves, uses.findings, _variety)
    return found + remarks + [finding for tell in tellers for finding in tell(run, figures)]


def _with(finding: str, check: trust.Check | None) -> str:
    return f"{finding} {check}" if check else finding


def compared(runs: Sequence[Run]) -> list[str]:
    """Says how the runs of a sweep differ."""
    figures = {run.setting: run.figures() for run in runs if run.games}
    if len(figures) < 2:
        return []
    found, players = [], runs[0].study.rules.players
    topic = "payoffs" if runs[0].study.rules.program.has_payoff else "points"
    seats = [(topic, player) for player in (players if len(players) > 2 else players[:1])]
    for key in (*seats, ("draws",), ("turns",), ("thinking_longer",)):
        ranked = sorted((each[key].estimate, setting, each[key]) for setting, each in figures.items() if key in each)
        (least, low_setting, low), (most, high_setting, high) = ranked[0], ranked[-1]
        change = f"from {low} with {low_setting} to {high} with {high_setting}"
        finding = f"{low.label}: {change if least.high < most.low else 'no clear difference'}."
        found.append(_with(finding, trust.comparison(runs, figures, key)))
    decisive = {setting: _spread(each) for setting, each in figures.items() if each["draws",].estimate.value < 0.5}
    if len(players) > 1 and len(decisive) > 1:
        among = ", of the settings that are not mostly drawn" if len(decisive) < len(figures) else ""
        best = min(decisive, key=decisive.__getitem__)
        check = trust.fairest(runs, {setting: figures[setting] for setting in decisive}, best)
        found.insert(0, _with(f"The seats came out most alike with {best}{among}.", check))
    return found


def _spread(figures: Figures) -> float:
    points = [figure.estimate.value for figure in (under(figures, "payoffs") or under(figures, "points")).values()]
    return max(points) - min(points)


def _even_share(figures: Figures) -> float:
    points = [figure.estimate.value for figure in under(figures, "points").values()]
    return sum(points) / len(points)


def _by_payoff(payoffs: Mapping[str, Figure], is_cooperative: bool) -> str:
    first, best = next(iter(payoffs)), max(payoffs, key=lambda player: payoffs[player].estimate.value)
    even = sum(figure.estimate.value for figure in payoffs.values()) / len(payoffs)
    if is_cooperative:
        return f"The computer gets {payoffs[first]} a game."
    if payoffs[best].estimate.low > even:
        return f"{best} has an advantage, and gets {payoffs[best]} a game; the seats' mean is {even:+z.2f}."
    return f"No seat is clearly ahead. The first player, {first}, gets {payoffs[first]} a game."


def _fairness(run: Run, figures: Figures) -> Iterator[str]:
    points, even = under(figures, "points"), _even_share(figures)
    first, best = next(iter(points)), max(points, key=lambda player: points[player].estimate.value)
    if payoffs := under(figures, "payoffs"):
        yield _by_payoff(payoffs, run.study.rules.program.is_cooperative)
        return
    if run.study.rules.program.is_cooperative:
        yield f"The computer wins {figures['wins', first]} of its games."
    elif points[best].estimate.low > even:
        size = "a large" if points[best].estimate.low > even + LARGE_EDGE else "an"
        who = f"The first player, {best}, has {size} advantage, and"
        who = who if best == first else f"{best}, who does not play first, has {size} advantage, and"
        yield f"{who} takes {points[best]} of the possible points; the seats' mean is {even:.0%}."
    else:
        yield f"No seat is clearly ahead. The first player, {first}, takes {points[first]} of the possible points."
    for player, figure in points.items() if len(points) > 2 else ():
        if figure.estimate.high < even:
            yield f"{player} is at a disadvantage, with {figure}; the seats' mean is {even:.0%}."


def _draws(run: Run, figures: Figures) -> Iterator[str]:
    draws = figures["draws",]
    if not draws.estimate.value:
        yield f"No game ended in a draw: draws are under {draws.estimate.high:.1%}."
    else:
        yield f"{'Draws are common:' if draws.estimate.low > MANY_DRAWS else 'Draws make up'} {draws} of games."


def _length(run: Run, figures: Figures) -> Iterator[str]:
    yield f"With {figures['branching',]} choices at a step, a game lasts {figures['turns',]} turns."


def _scores(run: Run, figures: Figures) -> Iterator[str]:
    scores = [f"{figure} for {player}" for player, figure in under(figures, "scores").items()]
    if scores:
        yield f"The mean score is {listed(scores)}."
    if close := figures.get(("close_games",)):
        margin = f"The mean winning margin is {figures['margin',]}, and " if ("margin",) in figures else ""
        yield f"{margin}{close} of games are close: within {1 / CLOSE:.0%} of the higher score."


def _leads(run: Run, figures: Figures) -> Iterator[str]:
    if changes := figures.get(("lead_changes",)):
        halfway = figures.get(("halfway_leader",))
        then = f", and whoever leads at halfway takes {halfway} of the possible points" if halfway else ""
        yield f"The lead changes {changes} times in a game{then}."
    elif len(run.study.rules.players) > 1:
        yield "Lead changes are not measured: no `score` or `hint` puts anybody ahead before the end."


def _skill(run: Run, figures: Figures) -> Iterator[str]:
    if run.counts["method", EQUILIBRIUM]:
        return
    if paid := figures.get(("payoff_thinking_longer",)):
        usual = statistics.fmean(figure.estimate.value for figure in under(figures, "payoffs").values())
        verdict = "pays" if paid.estimate.low > usual else "does not clearly pay"
        yield f"Thinking longer {verdict}: with {LONGER} times the effort a player gets {paid}, against {usual:+z.2f}."
        return
    longer, points = figures["thinking_longer",], list(under(figures, "points").values())
    even = points[0].estimate.high if run.study.rules.program.is_cooperative else _even_share(figures)
    rule = f" of the possible points, against {_even_share(figures):.0%} as a rule"
    verdict = "wins more" if longer.estimate.low > even else "does not clearly win more"
    yield f"Thinking longer {verdict}: with {LONGER} times the effort a player takes {longer}{rule}."


def _endings(run: Run, figures: Figures) -> Iterator[str]:
    endings = under(figures, "endings")
    if unfinished := endings.pop(UNFINISHED, None):
        yield f"{unfinished} of games were cut off after {counted(run.study.max_turns, 'turn')}, for half a point."
    usual = max(endings, key=lambda name: endings[name].estimate.value, default="")
    if len(endings) > 1 and endings[usual].estimate.value:
        yield f"The most common ending is `{usual}`, in {endings[usual]} of games."
    if never := [f"`{name}`" for name, figure in endings.items() if not figure.estimate.value]:
        yield f"No game ended by {listed(never, 'or')}."


def _moves(run: Run, figures: Figures) -> Iterator[str]:
    if never := [f"`{name}`" for name, figure in under(figures, "games_with").items() if not figure.estimate.value]:
        yield f"Nobody ever played {listed(never, 'or')}."


def _variety(run: Run, figures: Figures) -> Iterator[str]:
    """Warns of a computer that repeats itself, unless the game has few other courses for it to take."""
    courses = {key[1:]: count for key, count in run.counts.items() if key[0] == "course"}
    share_of_random_games = math.fsum(likelihood for _, likelihood in courses)
    if len(courses) < FEW_COURSES * sum(courses.values()) and share_of_random_games < FEW_COURSES:
        games = f"{'the first ' if sum(courses.values()) < run.games else ''}{sum(courses.values())} games"
        alike = f"Only {len(courses)} of {games} were different"
        yield f"{alike}, so these figures tell of the computer's habits too; try another --effort."


def _groups(run: Run, figures: Figures) -> Iterator[str]:
    groups, by = under(figures, "groups"), run.study.by
    if by and len(groups) < 2:
        yield f"The players never ended with different values of `{by}`; if they choose it, try --explore."
    elif by:
        strongest, *_, weakest = groups
        if groups[weakest].estimate.high < groups[strongest].estimate.low:
            ends = f"from {groups[strongest]} for {strongest} down to {groups[weakest]} for {weakest}"
            yield f"`{by}` matters: the points run {ends}."
        else:
            yield f"No value of `{by}` clearly does better than another."
        cells = [figure for key, figure in figures.items() if key[0] == "table"]
        widest = max(cells, key=lambda cell: cell.estimate.low, default=None)
        if widest and widest.estimate.low > _even_share(figures) and len(groups) > 2:
            yield f"The most one-sided pairing is {widest.key[1]} against {widest.key[2]}: {widest}."

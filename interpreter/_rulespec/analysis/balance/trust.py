"""Whether a finding holds when every seat thinks longer, going by the intervals at both efforts."""

import itertools
import math
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from _rulespec.analysis.balance.figures import AT_MORE_EFFORT, Figure, Figures, Run, under
from _rulespec.analysis.balance.study import LONGER
from _rulespec.analysis.estimates import Estimate, Z, difference
from _rulespec.players.methods import EQUILIBRIUM

HOLDS, CHANGES, UNKNOWN = "holds", "changes", "unknown"
WORDS = {HOLDS: "this holds", CHANGES: "this changes", UNKNOWN: "it cannot be told whether this holds"}
# A likeness holds only where the intervals rule out a greater gap: of a share, or as a part of a length.
SLACK = 0.15
# The interval of a mean is no guide in fewer games, since they may all have gone alike.
FEWEST_GAMES = 10
Named = Mapping[str, Figure]


class Check(NamedTuple):
    """A verdict, and the figures that it goes by."""

    verdict: str
    evidence: str = ""

    def __str__(self) -> str:
        return f"At {LONGER} times the effort {WORDS[self.verdict]}{': ' if self.evidence else ''}{self.evidence}."


TOO_FEW = Check(UNKNOWN, "too few games")


def checks(run: Run, figures: Figures) -> dict[str, Check]:
    """Checks each finding of a run that could depend on the effort."""
    more = _at_more_effort(figures)
    if not more:
        return {}
    topic = "payoffs" if run.study.rules.program.has_payoff else "points"
    seats, seats_then = under(figures, topic), under(more, topic)
    if run.study.rules.program.is_cooperative:
        key = topic if topic == "payoffs" else "wins", next(iter(seats))
        found = {"fairness": _level(figures[key], more[key])}
    else:
        found = {"fairness": _seats(seats, seats_then)}
    found |= {topic: _level(figures[topic,], more[topic,]) for topic in ("draws", "turns")}
    if len(groups := under(figures, "groups")) > 1:
        found["groups"] = _ranking(groups, under(more, "groups"), "for")
    return found


def comparison(runs: Sequence[Run], figures: Mapping[str, Figures], key: tuple[str, ...]) -> Check | None:
    """Checks how a figure differs between the settings of a sweep."""
    now = {setting: each[key] for setting, each in figures.items() if key in each}
    then = {setting: each[key] for setting, each in _of_a_sweep(runs, figures).items() if key in each}
    return None if not then or then == now else _ranking(now, then, "with")


def fairest(runs: Sequence[Run], figures: Mapping[str, Figures], setting: str) -> Check | None:
    """Checks that the seats are more alike with that setting than with the others."""
    more = _of_a_sweep(runs, figures)
    if more == figures:
        return None
    seats = {name: [*(under(each, "payoffs") or under(each, "points")).values()] for name, each in more.items()}
    if any(not each or each[0].games < FEWEST_GAMES for each in seats.values()):
        return TOO_FEW
    spreads = {name: _spread(each) for name, each in seats.items()}
    own = spreads.pop(setting)
    if better := [name for name, spread in spreads.items() if spread.high < own.low]:
        return Check(CHANGES, f"they are more alike with {min(better, key=spreads.__getitem__)}")
    return Check(HOLDS if all(own.high < spread.low for spread in spreads.values()) else UNKNOWN)


def _at_more_effort(figures: Figures) -> Figures:
    marked = {key: figure for key, figure in figures.items() if key[0].endswith(AT_MORE_EFFORT)}
    return {(key[0].removesuffix(AT_MORE_EFFORT), *key[1:]): figure for key, figure in marked.items()}


def _of_a_sweep(runs: Sequence[Run], figures: Mapping[str, Figures]) -> dict[str, Figures]:
    """Gives each setting's figures at more effort. Those of an equilibrium are the same at any."""
    settled = {run.setting for run in runs if run.counts["method", EQUILIBRIUM]}
    return {setting: each if setting in settled else _at_more_effort(each) for setting, each in figures.items()}


def _gap(one: Estimate, other: Estimate) -> Estimate:
    """Subtracts figures that may come from the same games. It is above 0 only if their intervals are apart."""
    return Estimate(one.value - other.value, one.low - other.high, one.high - other.low)


def _spread(seats: Sequence[Figure]) -> Estimate:
    gaps = [_gap(one.estimate, other.estimate) for one, other in itertools.permutations(seats, 2)]
    return Estimate(*map(max, zip(*gaps, strict=True)))


def _slack(figure: Figure) -> float:
    """A payoff has no scale of its own, so it goes by twice its deviation, which for even points is 1."""
    if figure.key[0].startswith("payoff"):
        return SLACK * 2 * figure.estimate.margin / Z * math.sqrt(figure.games)
    return SLACK if figure.is_share else SLACK * figure.estimate.value


def _level(now: Figure, then: Figure) -> Check:
    """Checks that a figure stays about where it is."""
    shift = difference(then.estimate, now.estimate)
    if then.games < FEWEST_GAMES:
        return TOO_FEW
    if shift.low > 0 or shift.high < 0:
        return Check(CHANGES, f"it {'rises' if shift.low > 0 else 'falls'} to {then}")
    return Check(HOLDS if max(-shift.low, shift.high) <= _slack(now) else UNKNOWN, str(then))


def _lead(now: Estimate, then: Estimate, slack: float, evidence: str) -> Check:
    """Checks a lead that was found; or, where none was, the greatest that there is at more effort."""
    shift = difference(then, now)
    if now.low > 0 and then.low > 0:
        trend = "the gap grows, and " if shift.low > 0 else "the gap is smaller, but " if shift.high < 0 else ""
        return Check(HOLDS, trend + evidence)
    if now.low > 0:
        return Check(CHANGES if shift.high < 0 else UNKNOWN, evidence)
    if then.low > 0:
        return Check(CHANGES if shift.low > 0 else UNKNOWN, evidence)
    return Check(HOLDS if then.high <= slack else UNKNOWN, evidence)


def _seats(now: Named, then: Named) -> Check:
    def edges(seats: Named) -> dict[str, Estimate]:
        even = statistics.fmean(figure.estimate.value for figure in seats.values())
        return {player: Estimate(*(part - even for part in figure.estimate)) for player, figure in seats.items()}

    before, after = edges(now), edges(then)
    best = max(before, key=lambda player: before[player].value)
    if before[best].low <= 0:
        best = max(after, key=lambda player: after[player].value)
    if then[best].games < FEWEST_GAMES:
        return TOO_FEW
    return _lead(before[best], after[best], _slack(now[best]), f"{best} gets {then[best]}")


def _ranking(now: Named, then: Named, word: str) -> Check:
    """Checks that the highest is ahead of the lowest; or, if it was not, that none is ahead of another."""
    ranked = sorted(now, key=lambda name: now[name].estimate)
    is_claimed = _gap(now[ranked[-1]].estimate, now[ranked[0]].estimate).low > 0
    needed = (ranked[0], ranked[-1]) if is_claimed else ranked
    if any(name not in then or then[name].games < FEWEST_GAMES for name in needed):
        return TOO_FEW
    low, *_, high = needed if is_claimed else sorted(now, key=lambda name: then[name].estimate)
    before, after = (_gap(each[high].estimate, each[low].estimate) for each in (now, then))
    evidence = f"it is {then[high]} {word} {high} and {then[low]} {word} {low}"
    if not is_claimed:
        after = after._replace(high=difference(then[high].estimate, then[low].estimate).high)
    return _lead(before, after, math.hypot(_slack(now[high]), _slack(now[low])), evidence)

"""From counts to figures with intervals."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import attrs

from _rulespec.analysis import estimates
from _rulespec.analysis.balance.study import LONGER, Counts, Study, pairs
from _rulespec.analysis.estimates import Estimate, Pairs

RESULTS = ("win", "draw", "loss")
UNFINISHED, RAN_OUT = "(unfinished)", "(the play ran out)"
MOST_GROUPS_TO_CROSS = 12
# A pairing that is rarer than this would take too long to measure as closely as the others.
RAREST_TO_WAIT_FOR = 0.005
# These topics are measured at more effort too, under their name with that ending.
CHECKED, AT_MORE_EFFORT = ("payoffs", "points", "draws", "turns", "groups"), "_at_more_effort"


class Figure(NamedTuple):
    """One measure. `key` is its place in the JSON, and `games` how many it rests on."""

    key: tuple[str, ...]
    label: str
    estimate: Estimate
    games: int
    is_share: bool = True

    def __str__(self) -> str:
        if self.key[0].startswith("payoff"):
            return self.estimate.as_payoff()
        return self.estimate.as_share() if self.is_share else self.estimate.as_number()


Figures = Mapping[tuple[str, ...], Figure]


def under(figures: Figures, topic: str) -> dict[str, Figure]:
    return {key[1]: figure for key, figure in figures.items() if key[0] == topic and len(key) == 2}


def _part(sums: Pairs) -> Estimate:
    """Estimates a ratio of at most 1. Where that is none or all, the games alone give it an interval."""
    if 0 < sums.x < sums.y:
        return estimates.ratio(sums, 1) if sums.games > 1 else Estimate(sums.x / sums.y, 0, 1)
    return estimates.share(sums.games if sums.x else 0, sums.games)


@attrs.define
class Run:
    """The games of one set of options. `setting` says which, in a sweep."""

    study: Study
    setting: str = ""
    counts: Counts = attrs.Factory(Counts)

    @property
    def games(self) -> int:
        return self.counts["games",]

    def values_of(self, name: str) -> dict[object, int]:
        return {key[1]: count for key, count in self.counts.items() if key[0] == name and len(key) == 2}

    def figures(self) -> dict[tuple[str, ...], Figure]:
        every = (*self.of_games(), *self._at_more_effort(), *self._of_usage())
        return {figure.key: figure for figure in every if figure.games}

    def of_games(self) -> tuple[Figure, ...]:
        return *self._of_payoffs(), *self._of_results(), *self._of_scores(), *self._of_play(), *self._of_groups()

    def _at_more_effort(self) -> Iterator[Figure]:
        counts = Counts({key[1:]: count for key, count in self.counts.items() if key[0] == "deeper"})
        topics = (*CHECKED, "wins") if self.study.rules.program.is_cooperative else CHECKED
        for figure in attrs.evolve(self, counts=counts).of_games():
            if figure.key[0] in topics:
                key = figure.key[0] + AT_MORE_EFFORT, *figure.key[1:]
                yield figure._replace(key=key, label=f"at {LONGER}x effort, {figure.label}")

    def is_within(self, margin: float) -> bool:
        """Tells whether the results are known that closely."""
        results = (*self._of_results(), *self._of_groups())
        common = (each for each in results if each.games and each.games >= RAREST_TO_WAIT_FOR * self.games)
        return all(each.estimate.margin <= margin for each in common)

    def _share(self, key: tuple[str, ...], label: str, count: int) -> Figure:
        return Figure(key, label, estimates.share(count, self.games), self.games)

    def _points(self, key: tuple[str, ...], label: str, *counted: object) -> Figure:
        wins, draws, losses = (self.counts[*counted, result] for result in RESULTS)
        return Figure(key, label, estimates.share(wins, wins + draws + losses, draws), wins + draws + losses)

    def _mean(self, key: tuple[str, ...], label: str, *counted: object) -> Figure:
        games, total, squares = (self.counts[*counted, power] for power in range(3))
        return Figure(key, label, estimates.signed_mean(total, squares, games), games, False)

    def _of_payoffs(self) -> Iterator[Figure]:
        named: dict[object, tuple[tuple[str, ...], str]] = {
            seat: (("payoffs", player), f"{player}'s payoff") for seat, player in enumerate(self.study.rules.players)
        }
        named["longer"] = ("payoff_thinking_longer",), f"payoff when thinking {LONGER} times longer"
        named |= {
            ("group", it): (("payoffs_by_group", it), f"payoff with {self.study.by} {it}") for it in self.groups()
        }
        for name, (key, label) in named.items():
            yield self._mean(key, label, "payoff", name)

    def _of_scores(self) -> Iterator[Figure]:
        for seat, player in enumerate(self.study.rules.players):
            yield self._mean(("scores", player), f"{player}'s score", "score", seat)
        yield self._mean(("margin",), "winning margin", "margin")
        games = self.counts["scored",]
        yield Figure(("close_games",), "close games", estimates.share(self.counts["close",], games), games)

    def _of_usage(self) -> Iterator[Figure]:
        counts, games = self.counts, self.counts["replayed",]
        for _, _, name in sorted(key for key in counts if key[0] == "rule"):
            yield Figure(("rules", name), name, estimates.share(counts["used", (name,)], games), games)
            yield self._points(("points_with_rule", name), name, "user", (name,))
        picks = [key[1] for key in counts if key[0] == "offered"]
        for pick in sorted(picks, key=lambda pick: (pick[0], -counts["used", pick], pick[1])):
            label, taken = ": ".join(pick), pairs(counts, pick)
            yield Figure(("chosen", *pick), label, estimates.share(counts["used", pick], games), games)
            yield Figure(("chosen_when_offered", *pick), label, _part(taken), taken.games)
            yield self._points(("points_with_choice", *pick), label, "user", pick)

    def _of_results(self) -> Iterator[Figure]:
        players = self.study.rules.players
        for seat, player in enumerate(players):
            yield self._share(("wins", player), f"{player} wins", self.counts["result", seat, "win"])
        yield self._share(("draws",), "draws", self.counts["draws",])
        for seat, player in enumerate(players):
            yield self._points(("points", player), f"{player}'s points", "result", seat)

    def _of_play(self) -> Iterator[Figure]:
        counts, games, program = self.counts, self.games, self.study.rules.program
        lengths = [(key[1], count) for key, count in counts.items() if key[0] == "length"]
        total, squares = (sum(turns**power * count for turns, count in lengths) for power in (1, 2))
        turns = estimates.mean(total, squares, games)
        yield Figure(("turns",), "turns in a game", turns, games, False)
        yield Figure(("branching",), "choices at a step", estimates.ratio(pairs(counts, "branching")), games, False)
        if self._points((), "", "halfway").games or pairs(counts, "lead changes").x:
            changes = estimates.ratio(pairs(counts, "lead changes"))
            yield Figure(("lead_changes",), "lead changes in a game", changes, games, False)
            yield self._points(("halfway_leader",), "points of the leader at halfway", "halfway")
        yield self._points(("thinking_longer",), f"points when thinking {LONGER} times longer", "longer")
        for name in program.ends:
            yield self._share(("endings", name), f"games that end by {name}", counts["ending", name])
        if ran_out := counts["ending", None]:
            yield self._share(("endings", RAN_OUT), "games whose play runs out", ran_out)
        if cut_off := counts["ending", ""]:
            yield self._share(("endings", UNFINISHED), "games that are cut off", cut_off)
        for index, move in enumerate(program.moves):
            turns = _part(pairs(counts, ("move", index)))
            yield Figure(("moves", move.name), f"turns that are {move.name}", turns, games)
        for index, move in enumerate(program.moves):
            yield self._share(("games_with", move.name), f"games with {move.name}", counts["played", index])

    def groups(self) -> list[str]:
        """Lists the values of the var, the strongest first."""
        values = sorted({key[1] for key, count in self.counts.items() if key[0] == "group" and count})
        return sorted(values, key=lambda value: -self._points((), "", "group", value).estimate.value)

    def _of_groups(self) -> Iterator[Figure]:
        groups = self.groups()
        for value in groups:
            yield self._points(("groups", value), f"points with {self.study.by} {value}", "group", value)
        for value in groups if len(groups) <= MOST_GROUPS_TO_CROSS else ():
            for rival in groups:
                label = f"points of {value} against {rival}"
                yield self._points(("table", value, rival), label, "meeting", value, rival)

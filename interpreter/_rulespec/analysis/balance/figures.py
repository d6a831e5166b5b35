"""From counts to figures with intervals."""

from collections.abc import Iterator
from typing import NamedTuple

import attrs

from _rulespec.analysis import estimates
from _rulespec.analysis.balance.study import LONGER, Counts, Study, pairs
from _rulespec.analysis.estimates import Estimate

RESULTS = ("win", "draw", "loss")
UNFINISHED, RAN_OUT = "(unfinished)", "(the play ran out)"
MOST_GROUPS_TO_CROSS = 12
# A pairing that is rarer than this would take too long to measure as closely as the others.
RAREST_TO_WAIT_FOR = 0.005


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
        every = (*self._of_payoffs(), *self._of_results(), *self._of_play(), *self._of_groups())
        return {figure.key: figure for figure in every if figure.games}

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

    def _of_payoffs(self) -> Iterator[Figure]:
        named: dict[object, tuple[tuple[str, ...], str]] = {
            seat: (("payoffs", player), f"{player}'s payoff") for seat, player in enumerate(self.study.rules.players)
        }
        named["longer"] = ("payoff_thinking_longer",), f"payoff when thinking {LONGER} times longer"
        named |= {
            ("group", it): (("payoffs_by_group", it), f"payoff with {self.study.by} {it}") for it in self.groups()
        }
        for name, (key, label) in named.items():
            games, total, squares = (self.counts["payoff", name, power] for power in range(3))
            yield Figure(key, label, estimates.signed_mean(total, squares, games), games, False)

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
            used = pairs(counts, ("move", index))
            turns = estimates.ratio(used, 1) if 0 < used.x < used.y else estimates.share(games if used.x else 0, games)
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

"""Plays the games, and counts what happens in them. All the counts are whole numbers, so batches simply add up."""

import functools
import hashlib
import itertools
import math
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

import attrs

from _rulespec.analysis.estimates import Pairs
from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Rules
from _rulespec.model.rules import written
from _rulespec.players.self_play import Played, SelfPlay
from rulespec.diagnostics import did_you_mean, listed, shortened
from rulespec.errors import RulespecError

Counts = Counter[tuple[Any, ...]]
USUAL_EFFORT, USUAL_MAX_TURNS = 2000, 1000
# Beside each of the first games there is one in which a player thinks this many times longer.
LONGER, GAMES_WITH_A_TWIN = 4, 200
GAMES_TOLD_APART = 1000


@attrs.frozen
class Study:
    """What to play and count. `by` is the name of a `per player` var."""

    rules: Rules
    seed: int = 0
    effort: int = USUAL_EFFORT
    max_turns: int = USUAL_MAX_TURNS
    explore: bool = False
    by: str | None = None
    choice: EngineChoice = attrs.Factory(EngineChoice)

    def __attrs_post_init__(self) -> None:
        names = [name for name, field in self.rules.components.variables.items() if field.per_player and not field.keys]
        if self.by is not None and self.by not in names:
            hint = did_you_mean(self.by, names, f"it has {listed(names) if names else 'none'}")
            raise RulespecError(f"{self.rules.title} has no `per player` var called `{shortened(self.by)}`; {hint}")

    def prepared(self) -> Callable[[range], Counts]:
        return functools.partial(self._count, SelfPlay(self.rules, self.choice))

    def _count(self, players: SelfPlay, numbers: range) -> Counts:
        counts, seats = Counts({("method", players.method): 1}), len(self.rules.players)
        for number in numbers:
            chance, efforts = random.Random(f"{self.seed} {number}"), [self.effort] * seats
            played = players.play(chance, efforts, self.max_turns, self.explore)
            self._count_game(counts, played)
            if number < GAMES_TOLD_APART and played.course is not None:
                digest = hashlib.blake2b(repr(played.course).encode(), digest_size=8).digest()
                counts["course", digest, math.prod(1 / each.offered for each in played.decisions)] += 1
            if number < GAMES_WITH_A_TWIN:
                efforts[number % seats] *= LONGER
                twin = players.play(chance, efforts, self.max_turns, self.explore)
                counts["longer", _results(twin)[number % seats]] += 1
                _add_payoff(counts, "longer", twin, number % seats)
        return counts

    def _count_game(self, counts: Counts, played: Played) -> None:
        last, decisions, results = played.last, played.decisions, _results(played)
        counts.update([("games",), ("length", last.turns), *(("result", *pair) for pair in enumerate(results))])
        for seat in range(len(results)):
            _add_payoff(counts, seat, played, seat)
        counts["draws",] += "draw" in last.results.values()
        counts["ending", last.ending if last.over else ""] += 1
        _add_pair(counts, "branching", sum(each.offered for each in decisions), len(decisions))
        moves = Counter(each.move for each in decisions if each.move is not None)
        for move in range(len(self.rules.program.moves)):
            _add_pair(counts, ("move", move), moves[move], moves.total())
            counts["played", move] += move in moves
        leaders = [each.leader for each in decisions if each.leader >= 0]
        _add_pair(counts, "lead changes", sum(one != other for one, other in itertools.pairwise(leaders)), 1)
        if decisions and (halfway := decisions[(len(decisions) - 1) // 2].leader) >= 0:
            counts["halfway", results[halfway]] += 1
        if self.by:
            values = [written(value) for value in last.variables[self.by].values()]
            for seat, (value, result) in enumerate(zip(values, results, strict=True)):
                # Where rivals share a value, each game is still one trial of it.
                rivals = set(values) - {value}
                counts["group", value, result] += bool(rivals or len(values) == 1) and values.index(value) == seat
                _add_payoff(counts, ("group", value), played, seat)
                counts.update(("meeting", value, rival, result) for rival in rivals if values.index(value) == seat)


def _results(played: Played) -> list[str]:
    """Lists each seat's result. An unfinished game counts as a draw."""
    return list(played.last.results.values()) or ["draw"] * len(played.last.rules.players)


def _add_payoff(counts: Counts, name: object, played: Played, seat: int) -> None:
    """Adds up a seat's payoffs and their squares, and counts them. An unfinished game pays nothing."""
    rules = played.last.rules
    for power in range(3 if rules.program.has_payoff else 0):
        counts["payoff", name, power] += played.last.payoffs.get(rules.players[seat], 0) ** power


def _add_pair(counts: Counts, name: object, x: int, y: int) -> None:
    for field, amount in zip(Pairs._fields, (1, x, y, x * x, x * y, y * y), strict=True):
        counts["pairs", name, field] += amount


def pairs(counts: Counts, name: object) -> Pairs:
    return Pairs(*(counts["pairs", name, field] for field in Pairs._fields))

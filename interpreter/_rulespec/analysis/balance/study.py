"""Plays the games, and counts what happens in them. All the counts are whole numbers, so batches simply add up."""

import functools
import hashlib
import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any

import attrs

from _rulespec.analysis.estimates import Pairs
from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Rules
from _rulespec.model.rules import written
from _rulespec.model.usage import Observer, Usage
from _rulespec.players.appraisal import Budget
from _rulespec.players.methods import EQUILIBRIUM
from _rulespec.players.picking import searcher_for
from _rulespec.players.self_play import Played, SelfPlay
from rulespec.diagnostics import did_you_mean, listed, shortened
from rulespec.errors import RulespecError

Counts = Counter[tuple[Any, ...]]
USUAL_EFFORT, USUAL_MAX_TURNS = 2000, 1000
# Beside each of the first games there is one in which a player thinks this many times longer.
LONGER, GAMES_WITH_A_TWIN = 4, 200
GAMES_TOLD_APART, GAMES_REPLAYED = 1000, 200
# All the seats think longer in a further game beside every second of those first games, and then every tenth.
DEEPER_AT_FIRST, DEEPER_LATER = 2, 10
# A game is close if its margin is at most one part in so many of the higher score.
CLOSE = 10
# Without this, trained weights would play a few games over and over, and the intervals would mean nothing.
WHIM = 0.5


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
    is_trained: bool = False

    def __attrs_post_init__(self) -> None:
        names = [name for name, field in self.rules.components.variables.items() if field.per_player and not field.keys]
        if self.by is not None and self.by not in names:
            hint = did_you_mean(self.by, names, f"it has {listed(names) if names else 'none'}")
            raise RulespecError(f"{self.rules.title} has no `per player` var called `{shortened(self.by)}`; {hint}")

    def prepared(self) -> Callable[[range], Counts]:
        searcher = searcher_for(self.rules, self.choice, Budget(effort=self.effort), self.is_trained)
        return functools.partial(self._count, SelfPlay(searcher, WHIM), Observer(self.rules))

    def _count(self, players: SelfPlay, observer: Observer, numbers: range) -> Counts:
        counts, seats = Counts({("method", players.method): 1}), len(self.rules.players)
        deeper = Counts()
        for number in numbers:
            chance, efforts = random.Random(f"{self.seed} {number}"), [self.effort] * seats
            played = players.play(chance, efforts, self.max_turns, self.explore)
            self._count_game(counts, played)
            if number < GAMES_REPLAYED and observer.has_anything_to_tell:
                _count_usage(counts, observer.names.values(), observer.usage(played.replayed()), played, number)
            if number < GAMES_TOLD_APART and played.course is not None:
                digest = hashlib.blake2b(repr(played.course).encode(), digest_size=8).digest()
                counts["course", digest, math.prod(1 / each.offered for each in played.decisions)] += 1
            if number < GAMES_WITH_A_TWIN:
                efforts[number % seats] *= LONGER
                twin = players.play(chance, efforts, self.max_turns, self.explore)
                counts["longer", _results(twin)[number % seats]] += 1
                _add_payoff(counts, "longer", twin, number % seats)
            every = DEEPER_AT_FIRST if number < GAMES_WITH_A_TWIN else DEEPER_LATER
            if number % every == 0 and players.method != EQUILIBRIUM:
                chance, efforts = random.Random(f"{self.seed} {number} deeper"), [self.effort * LONGER] * seats
                self._count_game(deeper, players.play(chance, efforts, self.max_turns, self.explore))
        counts.update({("deeper", *key): count for key, count in deeper.items()})
        return counts

    def _count_game(self, counts: Counts, played: Played) -> None:
        last, decisions, results = played.last, played.decisions, _results(played)
        counts.update([("games",), ("length", last.turns), *(("result", *pair) for pair in enumerate(results))])
        for seat in range(len(results)):
            _add_payoff(counts, seat, played, seat)
        if last.over and self.rules.program.score:
            _count_scores(counts, played)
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


def _count_scores(counts: Counts, played: Played) -> None:
    """Counts the first term of each score, and how far the best winner is ahead of the best loser."""
    program, results = played.last.rules.program, _results(played)
    scores = [terms[0] for terms in played.last.scores.values()]
    for seat, score in enumerate(() if program.has_payoff else scores):
        _add_powers(counts, ("score", seat), score)
    if program.is_cooperative:
        return
    # A team's scores are added up, but its payoff is given to each member in full.
    if not program.has_payoff:
        scores = [sum(score for seat, score in enumerate(scores) if team >> seat & 1) for team in program.teams]
    won, lost = ([it for it, result in zip(scores, results, strict=True) if result == side] for side in ("win", "loss"))
    ahead, behind = (max(won), max(lost)) if won and lost else (max(scores), min(scores))
    if won and lost:
        _add_powers(counts, ("margin",), ahead - behind)
    counts["scored",] += 1
    counts["close",] += CLOSE * abs(ahead - behind) <= max(abs(ahead), abs(behind))


def _count_usage(counts: Counts, names: Collection[str], usage: Usage, played: Played, number: int) -> None:
    results, is_cooperative = _results(played), played.last.rules.program.is_cooperative

    def count(what: tuple[str, ...], seats: set[int]) -> None:
        counts["used", what] += bool(seats)
        # What all have used favours nobody. Where several have, a game is still one trial, and they take turns at it.
        if seats and min(seats) >= 0 and (is_cooperative or len(seats) < len(results)):
            counts["user", what, results[sorted(seats)[number % len(seats)]]] += 1

    counts["replayed",] += 1
    for place, name in enumerate(names):
        counts["rule", place, name] += 1
        count((name,), usage.rules.get(name, set()))
    for pick, times in usage.offered.items():
        count(pick, set(usage.picked.get(pick, ())))
        counts["offered", pick] += 1
        _add_pair(counts, pick, len(usage.picked.get(pick, ())), times)


def _results(played: Played) -> list[str]:
    """Lists each seat's result. An unfinished game counts as a draw."""
    return list(played.last.results.values()) or ["draw"] * len(played.last.rules.players)


def _add_payoff(counts: Counts, name: object, played: Played, seat: int) -> None:
    """Counts a seat's payoff. An unfinished game pays nothing."""
    rules = played.last.rules
    if rules.program.has_payoff:
        _add_powers(counts, ("payoff", name), played.last.payoffs.get(rules.players[seat], 0))


def _add_powers(counts: Counts, key: tuple[object, ...], amount: int) -> None:
    """Adds up amounts and their squares, and counts them."""
    for power in range(3):
        counts[*key, power] += amount**power


def _add_pair(counts: Counts, name: object, x: int, y: int) -> None:
    for field, amount in zip(Pairs._fields, (1, x, y, x * x, x * y, y * y), strict=True):
        counts["pairs", name, field] += amount


def pairs(counts: Counts, name: object) -> Pairs:
    return Pairs(*(counts["pairs", name, field] for field in Pairs._fields))

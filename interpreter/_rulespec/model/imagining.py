"""Positions that a player cannot tell from the true one, given all that has happened.

An observation keeps which pieces each pool holds. That is a secret too once a piece has left the game unseen, or
chance has decided what a hidden piece is. What could then be there is called the spare fronts.
"""

import functools
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from _rulespec.engines.dealing import Front
from _rulespec.model.notation.step_reader import played
from _rulespec.model.observation import Observation
from _rulespec.model.position import Position
from rulespec.errors import RulespecError
from rulespec.program.masks import members

TRIALS = 32


def imagined(line: Sequence[Position], seat: int, count: int) -> Iterator[Position]:
    """Yields positions that look to that player like the last of the line."""
    observation, spares, chance = Observation(line[-1], seat), spare_fronts(line, seat), random.Random(0)
    return (observation.sample(chance, spares) for _ in range(count))


def spare_fronts(line: Sequence[Position], seat: int) -> list[Front]:
    """Lists what the unseen pieces could be; nothing if the player can work out which pieces are in the game."""
    if not line[-1].unseen_by(seat):
        return []
    start = _spares_of_start(line[0], line[0].origin.position if line[0].origin else None, seat)
    steps = (_spares_of_step(before, after, after.chapter.step, seat) for before, after in pairwise(line))
    return sorted(start.union(*steps))


@functools.lru_cache(16)
def _spares_of_start(start: Position, text: str | None, seat: int) -> frozenset[Front]:
    others = []
    for seed in range(TRIALS if start.unseen_by(seat) else 0):
        with suppress(RulespecError):
            others.append(Position.start(start.rules, seed, text))
    return _spares(start, others, seat)


@functools.lru_cache(4096)
def _spares_of_step(before: Position, after: Position, step: str, seat: int) -> frozenset[Front]:
    if not after.unseen_by(seat) or _stock(before) == _stock(after):
        return frozenset()
    observation, chance, others = Observation(before, seat), random.Random(0), []
    for _ in range(TRIALS):
        with suppress(RulespecError):
            others.append(played(observation.sample(chance), step))
    return _spares(
        after, [other for other in others if after.chance != before.chance or other.said == after.said], seat
    )


def _spares(true: Position, others: list[Position], seat: int) -> frozenset[Front]:
    """Gives every front of them all, if one of the same shape holds other pieces and those in sight do not show it."""

    def differs_unseen(other: Position) -> bool:
        ours, theirs = _stock(true) - _stock(other), _stock(other) - _stock(true)
        hidden = ours - _stock(true, true.unseen_by(seat))
        return hidden.total() > (theirs & _stock(other, other.unseen_by(seat))).total()

    is_secret = any(differs_unseen(other) for other in others if other.filled == true.filled)
    return frozenset().union(*map(_stock, [true, *others])) if is_secret else frozenset()


def _stock(position: Position, but: int = 0) -> Counter[Front]:
    """Counts the pieces in the game, but for those on some cells."""
    return Counter(filter(None, map(position.front_at, members(position.filled & ~but))))

"""Draws the steps of a game, so that Hypothesis can drop those that do not matter.

An index into the legal steps would not do, since leaving out one step would change all the later ones. So each step has
a key, made from its text, and a pick means the legal step with the highest key that is not above it. With the keys

    b2: 310    c4: 1200    d1: 2900

a pick of 2000 plays c4. Shrinking lowers it to 1200, which goes on meaning c4 wherever that is legal.
"""

import functools
import zlib
from collections.abc import Iterable

from _rulespec.testing.drawing.picks import LARGE, SMALL, Pick
from rulespec.program.chance import mixed

SEEDS = 1 << 20
# Hypothesis holds about 2,700 picks, and complains if the simplest example takes half of them.
MOST_PICKS = 1200
# After so many steps the keys change at each step, or the simplest picks could go round in circles for ever.
STEADY_STEPS = 150


@functools.lru_cache(1 << 14)
def _key(step: str, salt: int) -> int:
    return 1 + mixed(zlib.crc32(step.encode(errors="replace")) * SMALL + salt) % (LARGE - 1)


def next_step(pick: Pick, steps: Iterable[str], salt: int, may_stop: bool = False) -> str | None:
    """Draws one of those steps; or if it may stop, None as the simplest choice. Each salt favours other steps."""
    keyed = {_key(step, salt): step for step in steps}
    # A stop shrinks to 0, which is still a stop when other steps are legal.
    number = pick(LARGE, 0 if may_stop else min(keyed))
    return keyed.get(max((key for key in keyed if key <= number), default=0))


class Course:
    """The steps of one game. It has `length` steps at most; or if that is None, it goes on until Hypothesis stops it.

    Hypothesis likes to stop early, so most games should have a length. One without must be the simplest choice: the
    same picks then give the same game, and its steps can be deleted.
    """

    def __init__(self, pick: Pick, length: int | None) -> None:
        self._pick, self._length, self._salt = pick, length, pick(SMALL)
        self._taken = 0

    def step(self, steps: Iterable[str]) -> str | None:
        """Draws one of the legal steps, or None where the game stops."""
        steps, self._taken = list(steps), self._taken + 1
        if not steps or (self._length is not None and self._taken > self._length):
            # This holds the place of the pick that stops a game with no length.
            self._pick(1)
            return None
        if self._taken > MOST_PICKS:
            return steps[mixed(self._taken * SMALL + self._salt) % len(steps)]
        salt = (self._salt + max(0, self._taken - STEADY_STEPS)) % SMALL
        return next_step(self._pick, steps, salt, may_stop=self._length is None)

"""One table of weights as it is being learned, with a learner for each core."""

import random
import threading
import time
from collections.abc import Sequence
from functools import partial

import attrs

from _rulespec.engines.simulator import rough_fractions, small_numbers
from _rulespec.model import Position
from _rulespec.players.kernels.learners import FIRST_START, STARTS, DepthLearner, PolicyLearner
from _rulespec.players.learning.patterns import Layout
from _rulespec.players.learning.weights import TABLE_SIZE, Weights
from _rulespec.players.methods import DEALING, OPEN
from _rulespec.players.search import is_open
from _rulespec.players.searcher import Searcher

SECONDS_A_BATCH = 0.05
# Changes shrink over the last share of the time, to this share of their size, so that the weights come to rest.
SLOWING, SLOWEST = 0.6, 0.1
# Weights that were trained before are changed more gently.
PACE_GOING_ON = 0.5
# Each weight of a walk is met seldom, so it must move further each time.
PACE_FOR_WALKS = 4


class Lesson:
    """Starts from the `earlier` weights, if there are any. Making it may compile the learner."""

    def __init__(
        self, searchers: Sequence[Searcher], layout: Layout, search: str, swing: float, earlier: Weights | None
    ) -> None:
        table, evidence = small_numbers(TABLE_SIZE), rough_fractions(TABLE_SIZE)
        if earlier and earlier.table:
            table[:] = earlier.table
        self.weights, self._pace = layout.weights(search, swing, table), PACE_GOING_ON if earlier else 1.0
        self._pace *= PACE_FOR_WALKS if self.weights.goes_by_depth and layout.has_walks else 1
        self._rules, self._chance, self._batches = searchers[0].rules, random.Random(), [1] * len(searchers)
        # Only where a deal is as good as the truth can it look ahead from a view. In an open game, alpha-beta does.
        looks_ahead = searchers[0].method.name in (OPEN, DEALING) and not is_open(self._rules.program)
        kind = DepthLearner if self.weights.goes_by_depth else partial(PolicyLearner, looks_ahead=looks_ahead)
        self._learners = [kind(searcher.simulator, self.weights, evidence) for searcher in searchers]
        self._lock, self._starts = threading.Lock(), [self._start() for _ in range(STARTS)]
        for learner in self._learners:
            learner.game.prepare(learner)

    def _start(self) -> Position:
        return Position.start(self._rules, self._chance.getrandbits(32))

    @property
    def games(self) -> int:
        return sum(learner.games for learner in self._learners)

    @property
    def steps_in_a_game(self) -> float:
        return max(1, sum(learner.steps for learner in self._learners) / max(1, self.games))

    def practise(self, core: int, time_left: float) -> None:
        """Plays and learns from a batch of games. `time_left` is a share of the whole."""
        learner, started = self._learners[core], time.monotonic()
        with self._lock:
            if self._starts[0].uses_chance:
                self._starts = [*self._starts[1:], self._start()]
            for slot, start in enumerate(self._starts, FIRST_START):
                learner.game.begin(start.data, self._chance.getrandbits(64))
                learner.game.copy(slot, 0)
        learner.pace = self._pace * max(SLOWEST, min(1.0, time_left / SLOWING))
        learner.game.run(learner.practise, self._batches[core])
        self._batches[core] *= 2 if time.monotonic() - started < SECONDS_A_BATCH else 1

    def snapshot(self) -> Weights:
        """Gives the weights as they are now, which further practice leaves alone."""
        return attrs.evolve(self.weights, table=memoryview(bytearray(self.weights.table or b"")).cast("i"))

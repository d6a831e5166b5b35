"""Random games in machine code. A game's course depends only on the seed and its own number."""

import operator
import time
from collections.abc import Generator
from functools import cached_property

import attrs

from _rulespec.engines.candidates import Candidate, without_labels
from _rulespec.engines.native import exchange, threads, workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.lanes import Lanes, is_measured, quickest_lanes
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.workspace import GAMES, TOTALS_END, TRACE_HEAD, WINS, Workspace
from _rulespec.engines.pacing import Pace, timed
from rulespec import limits
from rulespec.program.chance import INCREMENT, WORD, mixed
from rulespec.program.game import Program
from rulespec.program.schema import Data

SECONDS_A_BATCH = 0.05
FEWEST_IN_LANES, SECONDS_FOR_A_RATE = 2000, 0.003
# Lanes are compiled for a run of so many seconds, and a second more for so much code: about half of what they take.
SHORTEST_RUN_IN_LANES, SIZE_FOR_A_SECOND = 0.05, 30_000


@attrs.frozen
class Batch:
    """The totals of some games. `left` are the numbers of those that machine code could not finish."""

    games: int
    wins: list[int]
    draws: int
    unfinished: int
    turns: int
    squared_turns: int
    left: list[int]
    payoffs: list[int]
    squared_payoffs: list[int]


@attrs.frozen
class Trace:
    """One game: each step, with how many were offered if those were counted; and its last state, if it got there."""

    steps: list[tuple[Candidate, int | None]]
    last: Data | None


class Playouts:
    """Plays numbered games. If `traced`, one piece of code serves both to play and to trace them."""

    def __init__(
        self, program: Program, seed: int, most_turns: int, traced: bool = False, is_hasty: bool = False
    ) -> None:
        self._program, self._is_traced = program, traced
        self._seed, self._most_turns = operator.index(seed) & WORD, min(most_turns, limits.LARGEST_NUMBER)
        self._compiled = Compiled(program, "playouts", is_hasty, traced=traced)
        self.code_size: int = self._compiled.size
        self._play = self._compiled.function("playouts", 5)
        self.lanes: Lanes | None = None
        self._has_tried_lanes = False

    def expect(self, games: int, is_eager: bool = False) -> None:
        """Takes to lanes where they pay, if they are cached or so many games are to come that it is worth the wait."""
        if self._has_tried_lanes or games < FEWEST_IN_LANES:
            return
        seconds = SHORTEST_RUN_IN_LANES + (0 if is_eager else self.code_size / SIZE_FOR_A_SECOND)
        if is_measured(self._program) or games > seconds * self._rate_with(None):
            self._has_tried_lanes, self.lanes = True, quickest_lanes(self._program, self._rate_with)

    def _rate_with(self, lanes: Lanes | None) -> float:
        """Measures games a second."""
        space, games = self._compiled.workspace(), 2 * lanes.width if lanes else 1
        while True:
            started = time.perf_counter()
            self._batch(space, lanes, range(games), min(self._most_turns, limits.TURNS))
            if (seconds := time.perf_counter() - started) > SECONDS_FOR_A_RATE:
                return games / seconds
            games *= 2

    def batches(self, numbers: range, jobs: int) -> Generator[Batch, None, None]:
        pace = Pace(numbers, SECONDS_A_BATCH)

        def play(space: Workspace, batch: range) -> Batch:
            return pace.noted(*timed(lambda them: self._batch(space, self.lanes, them, self._most_turns), batch))

        return threads.in_order(self._compiled, play, pace, jobs)

    def batch(self, numbers: range) -> Batch:
        return self._batch(self._compiled.workspace(), self.lanes, numbers, self._most_turns)

    def _batch(self, space: Workspace, lanes: Lanes | None, numbers: range, most_turns: int) -> Batch:
        seats, left, totals = len(self._program.components.players), list[int](), [0] * (TOTALS_END - GAMES)
        totals, unplayed = lanes.play(numbers, self._seed, most_turns) if lanes else (totals, [numbers])
        space.write(GAMES, totals)
        while unplayed:
            games, before = unplayed.pop(), space.words[GAMES]
            if self._play(space.address, games.start, games.stop, games.step, self._seed, most_turns) < 0:
                left.append(games[space.words[GAMES] - before])
                unplayed.append(range(left[-1] + games.step, games.stop, games.step))
        played, draws, unfinished, turns, squared = (
            space.words[total]
            for total in (GAMES, workspace.DRAWS, workspace.UNFINISHED, workspace.ALL_TURNS, workspace.SQUARED_TURNS)
        )
        payoffs = [list(space.view(first, seats)) for first in (workspace.PAYOFFS, workspace.SQUARED_PAYOFFS)]
        return Batch(played, space.read(WINS, seats), draws, unfinished, turns, squared, sorted(left), *payoffs)

    @cached_property
    def _tracer(self) -> tuple[Compiled, Workspace, Layout]:
        program, compiled = self._program, self._compiled
        if not self._is_traced:
            compiled = Compiled(program, "playouts", traced=True)
        return compiled, compiled.workspace(), Layout(program)

    def seed_of(self, number: int) -> int:
        """Gives the seed of that game: the first draw from the generator that goes on to pick its steps."""
        return mixed(mixed(mixed(self._seed) + number & WORD) + INCREMENT & WORD) >> 32

    def trace(self, number: int) -> Trace:
        """Plays that game again, writing down its steps for as far as machine code goes."""
        compiled, space, layout = self._tracer
        play = compiled.function("playouts", 5)
        is_whole = play(space.address, number, number + 1, 1, self._seed, self._most_turns) >= 0
        words, steps, start = space.read(workspace.TRACE, space.words[workspace.TRACE_USED]), [], 0
        while start < len(words):
            length, offered = words[start : start + TRACE_HEAD]
            start += TRACE_HEAD + length
            steps.append((tuple(words[start - length : start]), None if offered == WORD else offered))
        return Trace(steps, tuple(exchange.get_state(layout, space)) if is_whole else None)

    def as_traced(self, candidate: Candidate) -> Candidate:
        return tuple(part & WORD for part in without_labels(self._program, candidate))

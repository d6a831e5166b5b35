"""Random games in machine code. A game's course depends only on the seed and its own number."""

import operator
from collections.abc import Generator
from functools import cached_property, partial

import attrs

from _rulespec.engines.candidates import Candidate, without_labels
from _rulespec.engines.native import exchange, threads, workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.workspace import GAMES, TRACE_HEAD, WINS, Workspace
from _rulespec.engines.pacing import Pace, timed
from rulespec import limits
from rulespec.program.chance import INCREMENT, WORD, mixed
from rulespec.program.game import Program
from rulespec.program.schema import Data

SECONDS_A_BATCH = 0.05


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
        self._settings = operator.index(seed) & WORD, min(most_turns, limits.LARGEST_NUMBER)
        self._compiled = Compiled(program, "playouts", is_hasty, traced=traced)
        self.code_size: int = self._compiled.size
        self._play = self._compiled.function("playouts", 4)

    def batches(self, numbers: range, jobs: int) -> Generator[Batch, None, None]:
        pace = Pace(numbers, SECONDS_A_BATCH)

        def play(space: Workspace, batch: range) -> Batch:
            return pace.noted(*timed(partial(self._batch, space), batch))

        return threads.in_order(self._compiled, play, pace, jobs)

    def batch(self, numbers: range) -> Batch:
        return self._batch(self._compiled.workspace(), numbers)

    def _batch(self, space: Workspace, numbers: range) -> Batch:
        seats, left = len(self._program.components.players), list[int]()
        space.write(GAMES, [0] * (workspace.TOTALS_END - GAMES))
        following = numbers.start
        while self._play(space.address, following, numbers.stop - following, *self._settings) < 0:
            left.append(numbers.start + space.words[GAMES] + len(left))
            following = left[-1] + 1
        games, draws, unfinished, turns, squared = (
            space.words[total]
            for total in (GAMES, workspace.DRAWS, workspace.UNFINISHED, workspace.ALL_TURNS, workspace.SQUARED_TURNS)
        )
        payoffs = [list(space.view(first, seats)) for first in (workspace.PAYOFFS, workspace.SQUARED_PAYOFFS)]
        return Batch(games, space.read(WINS, seats), draws, unfinished, turns, squared, left, *payoffs)

    @cached_property
    def _tracer(self) -> tuple[Compiled, Workspace, Layout]:
        program, compiled = self._program, self._compiled
        if not self._is_traced:
            compiled = Compiled(program, "playouts", traced=True)
        return compiled, compiled.workspace(), Layout(program)

    def seed_of(self, number: int) -> int:
        """Gives the seed of that game: the first draw from the generator that goes on to pick its steps."""
        return mixed(mixed(mixed(self._settings[0]) + number & WORD) + INCREMENT & WORD) >> 32

    def trace(self, number: int) -> Trace:
        """Plays that game again, writing down its steps for as far as machine code goes."""
        compiled, space, layout = self._tracer
        is_whole = compiled.function("playouts", 4)(space.address, number, 1, *self._settings) >= 0
        words, steps, start = space.read(workspace.TRACE, space.words[workspace.TRACE_USED]), [], 0
        while start < len(words):
            length, offered = words[start : start + TRACE_HEAD]
            start += TRACE_HEAD + length
            steps.append((tuple(words[start - length : start]), None if offered == WORD else offered))
        return Trace(steps, tuple(exchange.get_state(layout, space)) if is_whole else None)

    def as_traced(self, candidate: Candidate) -> Candidate:
        return tuple(part & WORD for part in without_labels(self._program, candidate))

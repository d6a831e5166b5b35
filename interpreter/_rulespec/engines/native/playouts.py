"""Random games in machine code. A game's course depends only on the seed and its own number."""

from collections.abc import Generator, Iterator
from functools import cached_property

import attrs

from _rulespec.engines.native import exchange, threads, workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.workspace import (
    ALL_TURNS,
    DRAWS,
    GAMES,
    SQUARED_TURNS,
    TRACE_HEAD,
    UNFINISHED,
    WINS,
    Workspace,
)
from _rulespec.engines.plain.engine import pairs
from _rulespec.engines.plain.runtime import Candidate
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from rulespec import limits
from rulespec.errors import RulespecError
from rulespec.program import code
from rulespec.program.chance import INCREMENT, WORD, mixed


class DisagreementError(RulespecError):
    """A fault of rulespec, not of the rules."""

    def __init__(self, how: str) -> None:
        super().__init__(f"{how}, which is a bug in rulespec; please report it, and meanwhile use `--engine core`")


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


class Playouts:
    """If `checking`, a game that breaks an invariant is left too."""

    def __init__(self, game: Game, seed: int, most_turns: int, checking: bool = False) -> None:
        self._game, self._checking = game, checking
        self._settings = seed & WORD, min(most_turns, limits.LARGEST_NUMBER)
        self._compiled = Compiled(game._program, "playouts", traced=checking, with_invariants=checking)
        self.code_size: int = self._compiled.size
        self._play = self._compiled.function("playouts", 4)

    def batches(self, numbers: range, jobs: int) -> Generator[Batch, None, None]:
        pace = threads.Pace(numbers)
        return threads.in_order(self._compiled, pace.timed(self._batch), pace, jobs)

    def batch(self, numbers: range) -> Batch:
        return self._batch(self._compiled.workspace(), numbers)

    def _batch(self, space: Workspace, numbers: range) -> Batch:
        seats, left = len(self._game.players), list[int]()
        space.write(GAMES, [0] * (WINS + seats - GAMES))
        following = numbers.start
        while self._play(space.address, following, numbers.stop - following, *self._settings) < 0:
            left.append(numbers.start + space.words[GAMES] + len(left))
            following = left[-1] + 1
        games, draws, unfinished, turns, squared = (
            space.words[total] for total in (GAMES, DRAWS, UNFINISHED, ALL_TURNS, SQUARED_TURNS)
        )
        return Batch(games, space.read(WINS, seats), draws, unfinished, turns, squared, left)

    @cached_property
    def _tracer(self) -> tuple[Compiled, Workspace, Layout]:
        program = self._game._program
        compiled = (
            self._compiled if self._checking else Compiled(program, "playouts", traced=True, with_invariants=False)
        )
        return compiled, compiled.workspace(), Layout(program)

    def seed_of(self, number: int) -> int:
        """What that game starts with: the first draw from the generator that goes on to pick its steps."""
        return mixed(mixed(mixed(self._settings[0]) + number & WORD) + INCREMENT & WORD) >> 32

    def replay(self, number: int) -> Iterator[State]:
        """That game's states on the plain engine, for as far as machine code went.

        Raises PlayError where the rules fail, and DisagreementError where the two engines part.
        """
        compiled, space, layout = self._tracer
        is_whole = compiled.function("playouts", 4)(space.address, number, 1, *self._settings) >= 0
        words = space.read(workspace.TRACE, space.words[workspace.TRACE_USED])
        last = exchange.get_state(layout, space) if is_whole else None
        state, start = self._game.start(self.seed_of(number)), 0
        yield state
        while start < len(words):
            length, offered = words[start : start + TRACE_HEAD]
            start += TRACE_HEAD + length
            step = tuple(words[start - length : start])
            moves = {self._as_traced(move._spelling.candidate): move for move in state.moves()}
            if step not in moves or offered not in (len(moves), WORD):
                raise DisagreementError("the two engines offer different steps")
            state = state.play(moves[step])
            yield state
        size = self._game._program.components.size
        if last and tuple(last[:size]) != state._data[:size]:
            raise DisagreementError("the two engines end in different states")

    def _as_traced(self, candidate: Candidate) -> Candidate:
        nodes = self._game._engine.nodes
        kept = (pair for pair in pairs(candidate) if not isinstance(nodes[pair[0]].action, code.Label))
        return tuple(part & WORD for pair in kept for part in pair)

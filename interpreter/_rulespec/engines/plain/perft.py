"""Counts turns on the plain engine."""

from collections.abc import Callable, Iterator

from _rulespec.engines.candidates import Candidate, move_of
from _rulespec.engines.plain.runtime import endless_turn
from _rulespec.engines.protocol import Engine
from rulespec import limits
from rulespec.lowering.flow import is_one_step
from rulespec.program.schema import Data
from rulespec.program.slots import ASKED, RESTING_AT, TURNS

# Past so many steps of one turn, the steps that wait are listed again when they are needed, and take no memory.
LONG_TURN = 100


class StuckError(Exception):
    """A game is not over, and has no legal step."""


class TooLongError(Exception):
    """The count has had its time."""


class PlainCounter:
    """Counts the ways to reach `last_turn`. It gives up once `is_too_long`, if it has that.

    After an error, `line` holds the steps that led to it.
    """

    def __init__(self, engine: Engine, last_turn: int) -> None:
        self.engine, self.last_turn = engine, last_turn
        self.is_too_long: Callable[[], bool] | None = None
        self.line: list[Candidate] = []
        self._whole_turns = {index for index, move in enumerate(engine.program.moves) if is_one_step(move.procedure)}

    def count(self, data: Data, in_turn: int) -> int:
        """Counts from a state that is so many steps into its turn.

        It counts a last turn of one step without playing it, as machine code does, so both meet the same errors.
        """
        engine, leaves, above = self.engine, 0, list[tuple[Data, int, Iterator[Candidate]]]()
        line = self.line = []
        while True:
            if self.is_too_long and self.is_too_long():
                raise TooLongError
            if data[TURNS] >= self.last_turn:
                leaves += 1
            elif data[ASKED] >= 0:
                # A turn that has come back to where it was halfway can go on for ever.
                is_circling = in_turn > LONG_TURN and above[-(in_turn // 2)][0] == data
                if in_turn >= limits.STEPS_IN_A_TURN or is_circling:
                    raise endless_turn(engine.program.span_of(data[RESTING_AT]))
                if not (candidates := engine.candidates(data)):
                    raise StuckError
                if data[TURNS] + 1 == self.last_turn and move_of(engine.program, candidates[0]) is not None:
                    longer = [candidate for candidate in candidates if candidate[1] not in self._whole_turns]
                    leaves, candidates = leaves + len(candidates) - len(longer), longer
                waiting = self._listed_again(data, candidates[0]) if in_turn > LONG_TURN else iter(candidates)
                above.append((data, in_turn, waiting))
            while above and not (candidate := next(above[-1][2], ())):
                above.pop()
            if not above:
                return leaves
            before, in_turn, _ = above[-1]
            line[len(above) - 1 :] = [candidate]
            data = engine.play(before, candidate)
            in_turn = in_turn + 1 if data[TURNS] == before[TURNS] else 0

    def _listed_again(self, data: Data, first: Candidate) -> Iterator[Candidate]:
        yield first
        yield from self.engine.candidates(data)[1:]

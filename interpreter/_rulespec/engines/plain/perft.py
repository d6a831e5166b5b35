"""Counts turns on the plain engine."""

from _rulespec.engines.candidates import move_of
from _rulespec.engines.protocol import Engine
from rulespec.lowering.flow import is_one_step
from rulespec.program.schema import Data
from rulespec.program.slots import ASKED, TURNS


class StuckError(Exception):
    """A game is not over, and has no legal step."""


class TooLongError(Exception):
    """The count has used up its steps."""


class PlainCounter:
    """Counts the ways to reach `last_turn`. With `steps_left` below 0, it goes on for as long as that takes."""

    def __init__(self, engine: Engine, last_turn: int, steps_left: int) -> None:
        self.engine, self.last_turn, self.steps_left = engine, last_turn, steps_left
        self._whole_turns = {index for index, move in enumerate(engine.program.moves) if is_one_step(move.procedure)}

    def count(self, start: Data) -> int:
        """Counts a last turn of one step without playing it, as machine code does, so both meet the same errors."""
        engine, leaves, pending = self.engine, 0, [start]
        while pending:
            if self.steps_left == 0:
                raise TooLongError
            self.steps_left -= 1
            data = pending.pop()
            if data[TURNS] >= self.last_turn:
                leaves += 1
            elif data[ASKED] >= 0:
                if not (candidates := engine.candidates(data)):
                    raise StuckError
                if data[TURNS] + 1 == self.last_turn and move_of(engine.program, candidates[0]) is not None:
                    longer = [candidate for candidate in candidates if candidate[1] not in self._whole_turns]
                    leaves, candidates = leaves + len(candidates) - len(longer), longer
                pending += [engine.play(data, candidate) for candidate in candidates]
        return leaves

"""Writes a search's playouts: they leave a trail of their steps' marks."""

from _rulespec.engines.native.emit import move_generation
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.jobs.numbered_steps import NumberedPlan, number_of_record
from _rulespec.engines.native.jobs.plan import Way
from _rulespec.engines.native.jobs.random_play import RandomPlay
from _rulespec.engines.native.llvm.builder import Function
from _rulespec.engines.native.llvm.integers import Int, less, operand, select
from _rulespec.engines.native.workspace import TRAIL
from _rulespec.engines.simulator import LONGEST_TRAIL, MARKS
from rulespec import limits
from rulespec.program.slots import ASKED


class TrailedPlay(RandomPlay):
    def __init__(self, plan: NumberedPlan, function: Function) -> None:
        super().__init__(plan, function, thorough=False)
        self._numbered, self._mark, self._length = plan, function.mutable(), function.mutable()

    def _mark_as_taken(self, frame: Frame, step: Int) -> None:
        rest = self.function.compute(f"urem i64 {operand(step, 64)}, {MARKS}", 64)
        self._mark.set(rest * limits.PLAYERS + (frame[ASKED] & limits.PLAYERS - 1))

    def advised_step(self, frame: Frame) -> None:
        super().advised_step(frame)
        length = self._length.value
        frame.space[select(less(length, LONGEST_TRAIL), length, LONGEST_TRAIL - 1) + TRAIL] = self._mark.value
        self._length.add(1)

    def take(self, frame: Frame, index: int, way: Way, offered: Int, refused: str, chosen: Frame) -> None:
        self._mark_as_taken(frame, self._numbered.number_of(way, chosen))
        super().take(frame, index, way, offered, refused, chosen)

    def play_listed(self, frame: Frame, number: Int, offered: Int) -> None:
        self._mark_as_taken(frame, number_of_record(frame, move_generation.nth_record(frame, 0, number)))
        super().play_listed(frame, number, offered)

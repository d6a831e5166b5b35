"""A plain engine that goes through every outcome of chance, in place of drawing one."""

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

from _rulespec.engines.plain.engine import PlainEngine
from rulespec.errors import RulesError
from rulespec.program.game import Program
from rulespec.program.schema import Draft

T = TypeVar("T")


class EveryOutcome(PlainEngine):
    """Its draws count up like an odometer, and leave the generator alone, so that the seed tells no states apart."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._globals["draw"] = self._draw
        self._wanted: list[int] = []
        self._counts: list[int] = []

    def _draw(self, state: Draft, count: int) -> int:
        self._counts.append(count)
        if len(self._wanted) < len(self._counts):
            self._wanted.append(0)
        return self._wanted[len(self._counts) - 1]

    def outcomes(self, play: Callable[[], T], most: int) -> Iterator[T | None]:
        """Calls `play` once for each way that its draws can fall, and yields None where the rules break down.

        Raises OverflowError if one of the ways is less likely than 1 in `most`.
        """
        wanted: list[int] = []
        while True:
            self._wanted, self._counts = wanted, (counts := list[int]())
            try:
                outcome = play()
            except RulesError:
                outcome = None
            if math.prod(counts) > most:
                raise OverflowError
            yield outcome
            while wanted and wanted[-1] + 1 >= counts[len(wanted) - 1]:
                wanted.pop()
            if not wanted:
                return
            wanted[-1] += 1

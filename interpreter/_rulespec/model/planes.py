"""Paints what a player sees as planes of numbers, on the plain engine."""

from collections.abc import Iterable

import numpy
from numpy.typing import NDArray

from _rulespec.engines.planes import CELL, CHOSEN, LARGEST, SEES_ALL, VIEWER, PlaneRules
from _rulespec.model.position import Position
from rulespec.lowering import expressions as build
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.masks import members

Floats = NDArray[numpy.float32]


class Planes:
    """One game's planes, with their `names`, and the `shape` of rows, columns and planes that they fill."""

    def __init__(self, program: Program) -> None:
        def function(values: Iterable[build.Operand]) -> code.Function:
            return code.Function((VIEWER, SEES_ALL, CHOSEN, CELL), build.pack(*values), program.header)

        rules = PlaneRules(program)
        self._planes, self._cells, self.shape = rules.planes, rules.cells, rules.shape
        self.names = [plane.name for plane in rules.planes]
        self._masks = function(plane.where for plane in rules.planes)
        self._values = function(0 if plane.varies else plane.value for plane in rules.planes)
        self._runs = [(run.first, run.first + len(run.values), function(run.values)) for run in rules.runs]

    def bounds(self) -> tuple[Floats, Floats]:
        """Gives the least and the most that each number can be."""
        least, most = (_clipped(ends) for ends in zip(*((it.least, it.most) for it in self._planes), strict=True))
        return numpy.broadcast_to(least, self.shape).copy(), numpy.broadcast_to(most, self.shape).copy()

    def of(self, position: Position, seat: int, chosen: int = 0, sees_all: bool = False) -> Floats:
        """Paints a position as that player sees it. `chosen` is the mask of the cells chosen in the last step."""
        rules, size = position.rules, self._cells // 8 + 1
        data = position.data if sees_all or not rules.has_secrets else rules.censor.seen(position.data, seat)
        evaluate, known = rules.plain_engine.evaluate, (data, seat, sees_all, chosen)
        masks = evaluate(self._masks, *known, 0)
        packed = numpy.frombuffer(b"".join([mask.to_bytes(size, "little") for mask in masks]), numpy.uint8)
        is_set = numpy.unpackbits(packed.reshape(-1, size), axis=1, count=self._cells, bitorder="little")
        planes = numpy.zeros((self._cells, len(masks)), numpy.float32)
        numpy.copyto(planes, _clipped(evaluate(self._values, *known, 0)), where=is_set.T.view(bool))
        for first, end, values in self._runs:
            if cells := list(members(masks[first])):
                planes[cells, first:end] = _clipped([evaluate(values, *known, cell) for cell in cells])
        return planes.reshape(self.shape)


def _clipped(numbers: object) -> Floats:
    return numpy.array(numbers, numpy.float32).clip(-LARGEST, LARGEST)

"""Working out a second choice for all members of the first at once, by shifting whole sets."""

from collections.abc import Callable
from typing import Any

import attrs

from _rulespec.engines.native.emit import geometry
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.llvm.builder import Abandoned
from _rulespec.engines.native.llvm.integers import Int, select, without
from rulespec.program import code, offsets
from rulespec.program.operations import Op

MOST_OFFSETS = 40


@attrs.frozen
class AnyOf:
    """Stands for a cell that may be any of these."""

    cells: Int


@attrs.frozen
class Targets:
    """A set of cells that depends on such a cell: for each offset from it, the cells that lie that far from some."""

    by_offset: dict[offsets.Vector, Int]

    def changed(self, change: Callable[[Int], Int]) -> "Targets":
        return _merged([(offset, change(cells)) for offset, cells in self.by_offset.items()])


def _merged(by_offset: list[tuple[offsets.Vector, Int]]) -> Targets:
    merged: dict[offsets.Vector, Int] = {}
    for offset, cells in by_offset:
        merged[offset] = merged.get(offset, 0) | cells
    if len(merged) > MOST_OFFSETS:
        raise Abandoned
    return Targets({offset: cells for offset, cells in merged.items() if cells != 0})


def is_setwise(value: Any) -> bool:
    return isinstance(value, AnyOf | Targets)


def selected(condition: Int, then: Any, otherwise: Any) -> Targets:
    sides = [Targets({}) if side == 0 else side for side in (then, otherwise)]
    if not all(isinstance(reached, Targets) for reached in sides):
        raise Abandoned
    one, other = sides[0].by_offset, sides[1].by_offset
    return _merged([(offset, select(condition, one.get(offset, 0), other.get(offset, 0))) for offset in one | other])


def apply(frame: Frame, operation: code.Apply, arguments: list[Any]) -> Targets:
    """Abandons the attempt unless the operation distributes over the members."""
    grid = operation.grid
    match operation.op, arguments:
        case Op.BIT, [AnyOf(cells=cells)]:
            return _merged([((0, 0), cells)])
        case Op.UNION, [Targets() as one, Targets() as other]:
            return _merged([*one.by_offset.items(), *other.by_offset.items()])
        case (Op.UNION, [Targets() as reached, 0] | [0, Targets() as reached]):
            return reached
        case Op.INTERSECTION, [Targets() as reached, mask] | [mask, Targets() as reached] if isinstance(mask, Int):
            return reached.changed(lambda cells: cells & mask)
        case Op.DIFFERENCE, [Targets() as reached, mask] if isinstance(mask, Int):
            return reached.changed(lambda cells: without(cells, mask))
        case Op.SPREAD, [int() as pattern, Targets() as reached] if grid and pattern.bit_count() <= MOST_OFFSETS:
            return _merged(
                [
                    (
                        (x + east, y + north),
                        geometry.spread(frame.function, grid, offsets.pattern_of([(east, north)]), cells),
                    )
                    for (x, y), cells in reached.by_offset.items()
                    for east, north in offsets.vectors(pattern)
                ]
            )
    raise Abandoned

"""Working out a second choice for all members of the first at once, by shifting whole sets."""

from collections.abc import Callable
from typing import Any

import attrs

from _rulespec.engines.native.emit import geometry
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.llvm.function import Abandoned
from _rulespec.engines.native.llvm.integers import Int, choice, without
from rulespec.program import code, offsets
from rulespec.program.operations import Op

MOST_BLADES = 40


@attrs.frozen
class AnyOf:
    """Stands for a cell that may be any of these."""

    cells: Int


@attrs.frozen
class Fan:
    """A set of cells that depends on such a cell: for each offset from it, the cells that lie that far from some."""

    blades: dict[offsets.Vector, Int]

    def changed(self, change: Callable[[Int], Int]) -> "Fan":
        return _fan([(offset, change(cells)) for offset, cells in self.blades.items()])


def _fan(blades: list[tuple[offsets.Vector, Int]]) -> Fan:
    merged: dict[offsets.Vector, Int] = {}
    for offset, cells in blades:
        merged[offset] = merged.get(offset, 0) | cells
    if len(merged) > MOST_BLADES:
        raise Abandoned
    return Fan({offset: cells for offset, cells in merged.items() if cells != 0})


def is_fanned(value: Any) -> bool:
    return isinstance(value, AnyOf | Fan)


def chosen(condition: Int, then: Any, otherwise: Any) -> Fan:
    fans = [Fan({}) if side == 0 else side for side in (then, otherwise)]
    if not all(isinstance(fan, Fan) for fan in fans):
        raise Abandoned
    one, other = fans[0].blades, fans[1].blades
    return _fan([(offset, choice(condition, one.get(offset, 0), other.get(offset, 0))) for offset in one | other])


def apply(frame: Frame, operation: code.Apply, arguments: list[Any]) -> Fan:
    """Abandons the attempt unless the operation distributes over the members."""
    grid = operation.grid
    match operation.op, arguments:
        case Op.BIT, [AnyOf(cells=cells)]:
            return _fan([((0, 0), cells)])
        case Op.UNION, [Fan() as one, Fan() as other]:
            return _fan([*one.blades.items(), *other.blades.items()])
        case (Op.UNION, [Fan() as fan, 0] | [0, Fan() as fan]):
            return fan
        case Op.INTERSECTION, [Fan() as fan, mask] | [mask, Fan() as fan] if isinstance(mask, Int):
            return fan.changed(lambda cells: cells & mask)
        case Op.DIFFERENCE, [Fan() as fan, mask] if isinstance(mask, Int):
            return fan.changed(lambda cells: without(cells, mask))
        case Op.SPREAD, [int() as pattern, Fan() as fan] if grid and pattern.bit_count() <= MOST_BLADES:
            return _fan(
                [
                    (
                        (x + east, y + north),
                        geometry.spread(frame.function, grid, offsets.pattern_of([(east, north)]), cells),
                    )
                    for (x, y), cells in fan.blades.items()
                    for east, north in offsets.vectors(pattern)
                ]
            )
    raise Abandoned

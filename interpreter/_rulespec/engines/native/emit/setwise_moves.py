"""Works out a second choice for all members of the first at once, by shifting whole sets.

    choose from in mine
    choose to in empty & (north | east) of from

In place of a loop, `from` is given the value `AnyOf(mine)`. What is made from it is a `Targets`, which keeps one set
for each offset. With pieces on a1 and b1 of a board that is otherwise empty:

    north   a2 b2
    east    c1        since b1 is not empty

Counting the bits gives 3 steps. A target less its offset is its origin, so any one step can be picked out again. This
holds only for operations that distribute over the members. Any other abandons the attempt, and a loop is written.
"""

from collections.abc import Iterable

from _rulespec.engines.native.bit_widths import whole
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.geometry import spread
from _rulespec.engines.native.emit.storage import AnyOf, Targets, Value
from _rulespec.engines.native.llvm.builder import Abandoned
from _rulespec.engines.native.llvm.integers import Int, resized, select, shifted, without
from rulespec.program import code, offsets
from rulespec.program.operations import Op

MOST_OFFSETS = 40


def _merged(by_offset: Iterable[tuple[int, Int]]) -> Targets:
    merged: dict[int, Int] = {}
    for offset, cells in by_offset:
        merged[offset] = merged.get(offset, 0) | cells
    if len(merged) > MOST_OFFSETS:
        raise Abandoned
    return Targets({offset: cells for offset, cells in merged.items() if cells != 0})


def is_setwise(value: Value) -> bool:
    return isinstance(value, AnyOf | Targets)


def _by_offset(side: Value) -> dict[int, Int]:
    if not isinstance(side, Targets) and side != 0:
        raise Abandoned
    return side.by_offset if isinstance(side, Targets) else {}


def selected(condition: Int, then: Value, otherwise: Value) -> Targets:
    one, other = _by_offset(then), _by_offset(otherwise)
    return _merged([(offset, select(condition, one.get(offset, 0), other.get(offset, 0))) for offset in one | other])


def apply(frame: Frame, operation: code.Apply, arguments: list[Value]) -> Targets:
    """Applies an operation to each offset's set. Abandons the attempt unless it distributes over the members."""
    grid = operation.grid
    match operation.op, arguments:
        case Op.BIT, [AnyOf(cells=cells)]:
            return _merged([(0, cells)])
        case Op.UNION, [Targets() as one, Targets() as other]:
            return _merged([*one.by_offset.items(), *other.by_offset.items()])
        case (Op.UNION, [Targets() as reached, 0] | [0, Targets() as reached]):
            return reached
        case Op.INTERSECTION, [Targets() as reached, mask] | [mask, Targets() as reached] if isinstance(mask, Int):
            return _merged((offset, cells & mask) for offset, cells in reached.by_offset.items())
        case Op.DIFFERENCE, [Targets() as reached, mask] if isinstance(mask, Int):
            return _merged((offset, without(cells, mask)) for offset, cells in reached.by_offset.items())
        case Op.SPREAD, [int() as pattern, Targets() as reached] if grid and pattern.bit_count() <= MOST_OFFSETS:
            return _merged(
                (offset + y * grid.width + x, spread(frame.function, grid.flat, offsets.pattern_of([(x, y)]), cells))
                for offset, cells in reached.by_offset.items()
                for x, y in offsets.vectors(grid.unrolled(pattern))
            )
        case Op.SHIFT, [Targets() as reached, int() as distance]:
            bits = max(whole(frame.job.shapes[each]).bits for each in (operation, operation.arguments[0]))
            moved = reached.by_offset.items()
            return _merged((offset + distance, shifted(resized(cells, bits), distance)) for offset, cells in moved)
    raise Abandoned

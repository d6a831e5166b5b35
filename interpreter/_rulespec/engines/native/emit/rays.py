"""Follows patterns from a single cell by table, where `geometry` would shift and flood a whole set.

    slide(east, empty) of from

is the table's ray east of `from`, cut off behind its lowest cell that is not empty: four instructions for twenty.

    any(my_king & slide(east, empty) of their_rooks)

has many origins, but few cells to reach. So it is asked the other way round: whether the ray west of the king meets a
rook. Most often none is on that ray at all, and that is the end of it.
"""

from collections.abc import Callable
from typing import NamedTuple

import attrs

from _rulespec.engines.native.bit_widths import whole
from _rulespec.engines.native.emit import masks
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.storage import Value, as_int, lookup
from _rulespec.engines.native.hazards import HARMLESS
from _rulespec.engines.native.llvm.integers import Int, Register, bits_for, resized, select, without
from rulespec.program import code, offsets
from rulespec.program.code import Apply
from rulespec.program.grid import Grid
from rulespec.program.operations import Op
from rulespec.program.walking import within
from rulespec.stack import deep

Evaluate = Callable[[Frame, code.Expr], Value]
# Functions that call each other could be written out without end.
LARGEST_REVERSED = 60


class Line(NamedTuple):
    """The run of `through` that begins one step from the origins. A slide has the cell that stops it too."""

    step: code.Expr
    origins: code.Expr
    through: code.Expr
    is_slide: bool


def _line_in(expression: code.Expr) -> Line | None:
    match expression:
        case Apply(op=Op.FLOOD, arguments=[step, Apply(op=Op.SPREAD, arguments=[same, origins]), through]):
            return Line(step, origins, through, False) if step is same else None
        case Apply(op=Op.SPREAD, arguments=[step, Apply(op=Op.UNION, arguments=[origins, rest])]):
            run = _line_in(rest)
            return run._replace(is_slide=True) if run and run == (step, origins, run.through, False) else None
    return None


def _known(frame: Frame, expression: code.Expr) -> object:
    """Gives the value of a constant or a local, which takes no instruction."""
    if isinstance(expression, code.Var):
        return frame.locals.get(expression)
    return expression.value if isinstance(expression, code.Const) else None


def _step_of(frame: Frame, line: Line | None) -> int | None:
    step = line and _known(frame, line.step)
    return step if isinstance(step, int) and step.bit_count() == 1 and offsets.vectors(step) != [(0, 0)] else None


def _has_tables(frame: Frame) -> bool:
    grid = frame.job.program.components.grid
    return 0 < grid.size <= masks.WIDEST_INLINE and not any(grid.wraps) and not frame.job.module.is_for_lanes


def _by_cell(frame: Frame, entry: Callable[[Grid, int], int], cell: Int) -> Int:
    grid = frame.job.program.components.grid
    return lookup(frame.function, tuple(entry(grid, 1 << each) for each in range(grid.size)), cell)


def _ray(frame: Frame, step: int, cell: Int) -> Int:
    return _by_cell(frame, lambda grid, it: grid.flood(step, grid.spread(step, it), grid.cells), cell)


def _cut_off(frame: Frame, step: int, ray: Int, through: Int, is_slide: bool) -> Int:
    grid, [(east, north)] = frame.job.program.components.grid, offsets.vectors(step)
    bits = bits_for(grid.cells)
    blockers = resized(without(ray, through), bits)
    if north * grid.width + east > 0:
        reached = ray & (blockers ^ blockers - 1)
    else:
        reached = without(ray, masks.bit(masks.highest(blockers | 1), bits) - 1)
    return reached if is_slide else reached & through


def from_one_cell(frame: Frame, expression: code.Expr, value: Evaluate) -> Int | None:
    """Writes a line whose origins are one cell at most. Gives None for anything else."""
    line = _line_in(expression)
    if not (line and (step := _step_of(frame, line)) and _has_tables(frame)):
        return None
    origins = _known(frame, line.origins)
    if not isinstance(origins, Register) or origins.cell is None:
        return None
    through = value(frame, line.through)
    if not isinstance(through, Int):
        return None
    ray = select(origins & frame.job.program.components.grid.cells, _ray(frame, step, origins.cell), 0)
    return _cut_off(frame, step, ray, through, line.is_slide)


def _reach(frame: Frame, pattern: int, cell: Int) -> Int:
    return _by_cell(frame, lambda grid, it: grid.spread(pattern, it), cell)


def spread_from_one_cell(frame: Frame, pattern: Int, origins: Int) -> Int | None:
    if not (isinstance(pattern, int) and pattern.bit_count() > 2 and _has_tables(frame)):
        return None
    if not isinstance(origins, Register) or origins.cell is None:
        return None
    return select(origins & frame.job.program.components.grid.cells, _reach(frame, pattern, origins.cell), 0)


def _alternatives(expression: code.Expr) -> list[code.Expr]:
    """Lists the sets that this is the union of, up to a limit."""
    found, pending = list[code.Expr](), [expression]
    while pending and len(found) <= LARGEST_REVERSED:
        match part := pending.pop():
            case Apply(op=Op.UNION):
                pending += part.arguments
            case code.Let():
                pending.append(part.body)
            case code.Call():
                pending.append(part.function.body)
            case _:
                found.append(part)
    return [] if pending else found


def _is_few(frame: Frame, cells: code.Expr) -> bool:
    """Guesses whether a set is small: one of several kinds is, as is one that is made from a cell."""
    kinds = [kind.slot for kind in frame.job.program.components.kinds.values()]
    for part in within([cells], lambda _: True):
        match part:
            case code.Var(certain=False) | Apply(op=Op.BIT):
                return True
            case code.Load() if kinds[1:] and part.base in kinds:
                return True
    return False


def meet(frame: Frame, sides: tuple[code.Expr, ...], value: Evaluate) -> Int | None:
    """Tells whether two sets meet, if one is a few cells and the other slides and steps. Else it gives None."""
    function, grid = frame.function, frame.job.program.components.grid
    slides = [sum(bool(line and line.is_slide) for line in map(_line_in, _alternatives(side))) for side in sides]
    few, reach = sides if slides[1] else sides[::-1]
    if min(slides) or max(slides) < 2 or not (_has_tables(frame) and _is_few(frame, few)):
        return None
    if not all(isinstance(part, Apply) and part.op is Op.SPREAD for part in _alternatives(reach)):
        return None
    if (rounds := frame.job.hazards.cost(reach)) > HARMLESS or whole(frame.job.shapes[reach]).top >> grid.size:
        return None
    if not isinstance(cells := value(frame, few), Int):
        return None
    frame.owe(rounds)
    return function.jumps_out(
        lambda met: masks.each(function, cells & grid.cells, lambda cell: _jump_if_in(frame, reach, cell, met, value))
    )


@deep
def _jump_if_in(frame: Frame, cells: code.Expr, cell: Int, label: str, value: Evaluate) -> None:
    function, line = frame.function, _line_in(cells)

    def mask(part: code.Expr) -> Int:
        return as_int(value(frame, part))

    match cells:
        case Apply(op=Op.UNION):
            for part in cells.arguments:
                _jump_if_in(frame, part, cell, label, value)
        case code.Let():
            _jump_if_in(frame.binding({cells.var: value(frame, cells.value)}), cells.body, cell, label, value)
        case code.Call(callee, arguments):
            given = {var: value(frame, it) for var, it in zip(callee.parameters, arguments, strict=True)}
            _jump_if_in(attrs.evolve(frame, locals={}).binding(given), callee.body, cell, label, value)
        case _ if line and line.is_slide and (step := _step_of(frame, line)):
            back, origins = offsets.turned(step, 2), mask(line.origins)
            with function.when(origins & (ray := _ray(frame, back, cell)), rarely=True):
                function.jump_if(origins & _cut_off(frame, back, ray, mask(line.through), True), label)
        case Apply(op=Op.SPREAD, arguments=[steps, starts]) if isinstance(pattern := mask(steps), int):
            function.jump_if(mask(starts) & _reach(frame, offsets.turned(pattern, 2), cell), label)
        case _:
            function.jump_if(masks.has(mask(cells), cell), label)

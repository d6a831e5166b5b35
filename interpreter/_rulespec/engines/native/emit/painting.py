"""Paints a state's planes as float32s, cell by cell, with each cell's planes side by side.

Most planes hold one value on the cells of a mask. Those values are laid in a row, and so is each 32 cells' part of the
masks. Eight planes of a cell are then one vector: the masks' bits for that cell select among the values and zero.

    values   1.0   1.0   7.0
    masks    0b01  0b10  0b11      cell 0 gets 1.0 0.0 7.0, and cell 1 gets 0.0 1.0 7.0

A plane whose value differs from cell to cell is left blank by that, and is filled in after.
"""

import struct
from functools import partial

from _rulespec.engines.native.emit import masks
from _rulespec.engines.native.emit.expressions import integer
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.llvm.arrays import FLOAT, HALF_WORD, Array
from _rulespec.engines.native.llvm.builder import Function, Pointer
from _rulespec.engines.native.llvm.integers import Int, less, operand, select
from _rulespec.engines.planes import CELL, CHOSEN, LARGEST, SEES_ALL, VIEWER, PlaneRules, Run
from rulespec.program import code

LANES, PART = 8, 32
PART_MASK = (1 << PART) - 1


def paint(state: Frame, rules: PlaneRules, target: Pointer, viewer: Int, sees_all: Int, chosen: Int) -> None:
    """Writes the planes of a state that has been censored already."""
    job, planes, count = state.job, rules.planes, len(rules.planes)
    tops = {VIEWER: len(job.program.components.players) - 1, SEES_ALL: 1, CELL: rules.cells - 1}
    widest = [code.Assign(var, code.Const(top)) for var, top in (tops | {CHOSEN: (1 << rules.cells) - 1}).items()]
    job.shapes.cover([*widest, *(part for plane in planes for part in (plane.where, plane.value))])
    state = state.binding({VIEWER: viewer, SEES_ALL: sees_all, CHOSEN: chosen})

    wheres = [0 if plane.varies else integer(state, plane.where) for plane in planes]
    values = [0 if plane.varies else _clipped(integer(state, plane.value)) for plane in planes]
    parts = [where >> first & PART_MASK for first in range(0, rules.cells, PART) for where in wheres]
    value_row, mask_rows = _row(state, values, FLOAT, "f"), _row(state, parts, HALF_WORD, "I")
    floats, function = Array(target, FLOAT), state.function
    with function.counting(0, len(parts) // count) as part:
        first = part * PART
        end = select(less(first + PART, rules.cells), first + PART, rules.cells)
        with function.counting(first, end) as cell:
            _paint_cell(function, floats + cell * count, mask_rows + part * count, value_row, cell - first, count)
    for run in rules.runs:
        masks.each(function, integer(state, run.where), partial(_paint_run, state, run, floats, count))


def _clipped(value: Int) -> Int:
    return select(less(LARGEST, value), LARGEST, select(less(value, -LARGEST), -LARGEST, value))


def _row(state: Frame, items: list[Int], type: str, format: str) -> Array:
    """Lays the items in the workspace. Those that are known now are copied from a table, all at once."""
    words = (len(items) + 1) // 2
    known = struct.pack(f"={2 * words}{format}", *[it if isinstance(it, int) else 0 for it in [*items, 0][: 2 * words]])
    row = Array(state.space + state.job.buffer(words), type)
    row.start.copy_from(state.job.module.table(state.function, struct.unpack(f"={words}Q", known)), words)
    for index, item in enumerate(items):
        if not isinstance(item, int):
            row[index] = item
    return row


def _paint_cell(function: Function, target: Array, mask_row: Array, value_row: Array, bit: Int, count: int) -> None:
    lanes = min(LANES, count)
    vector = f"<{lanes} x i32>"

    def compute(instruction: str) -> str:
        return function.compute(instruction, PART).name

    single = compute(f"shl i32 1, {operand(bit, PART)}")
    lone = compute(f"insertelement {vector} poison, i32 {single}, i32 0")
    wanted = compute(f"shufflevector {vector} {lone}, {vector} poison, {vector} zeroinitializer")
    # The last vector overlaps the one before it, so that it ends with the cell.
    for first in (min(first, count - lanes) for first in range(0, count, lanes)):
        mask, value = (
            compute(f"load {vector}, ptr {(row + first).start.name}, align 4") for row in (mask_row, value_row)
        )
        is_set = compute(f"icmp eq {vector} {compute(f'and {vector} {mask}, {wanted}')}, {wanted}")
        shown = compute(f"select <{lanes} x i1> {is_set}, {vector} {value}, {vector} zeroinitializer")
        function.act(f"store {vector} {shown}, ptr {(target + first).start.name}, align 4")


def _paint_run(state: Frame, run: Run, floats: Array, count: int, cell: Int) -> None:
    at_cell, target = state.binding({CELL: cell}), floats + cell * count
    for index, value in enumerate(run.values, run.first):
        target[index] = _clipped(integer(at_cell, value))

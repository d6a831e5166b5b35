"""Writes patterns: as shifts of whole sets where they are known in advance, and offset by offset where not.

On a board of 3 by 3, cell a1 is bit 0 and a2 is bit 3. So `(north | east) of cells` is

    (cells << 3 | (cells & 0b011011011) << 1) & 0b111111111

where the first mask keeps the last column from wrapping round to the next row.
"""

from collections.abc import Callable

from _rulespec.engines.native.emit import masks
from _rulespec.engines.native.emit.masks import WIDEST_INLINE, helped
from _rulespec.engines.native.emit.storage import lookup, lookup_row
from _rulespec.engines.native.llvm.builder import MOST_WORDS_INLINED_FREELY, Function
from _rulespec.engines.native.llvm.integers import (
    WORD_BITS,
    Int,
    Register,
    bits_for,
    bits_of,
    is_index,
    less,
    resized,
    select,
    shifted,
    union,
    without,
)
from rulespec.program import offsets
from rulespec.program.grid import Grid
from rulespec.program.masks import members
from rulespec.program.offsets import REACH

MOST_SHIFTS = 64
SIDE = 2 * REACH + 1


def _width(grid: Grid) -> int:
    return bits_for((1 << grid.size) - 1)


def _register(function: Function, value: Int, bits: int) -> Register:
    return function.mutable(value, bits).value


def _by_offset(pattern: Register, entry: Callable[[int, int], tuple[int, ...]]) -> tuple[tuple[int, ...], ...]:
    return tuple(entry(*offsets.vector_of(index)) for index in range(min(pattern.bits, SIDE * SIDE)))


def spread(function: Function, grid: Grid, pattern: Int, cells: Int, length: int = SIDE * SIDE) -> Int:
    """Gives the cells that the pattern reaches from those. `length` is how many of the pattern's bits can be set."""
    if isinstance(pattern, int) and isinstance(cells, int):
        return grid.spread(pattern, cells)
    bits = _width(grid)
    if isinstance(pattern, int):
        grid, pattern = grid.flat, grid.unrolled(pattern)
    if isinstance(pattern, int) and pattern.bit_count() <= MOST_SHIFTS:
        assert isinstance(cells, Register)
        if pattern.bit_count() == 1 and bits <= MOST_WORDS_INLINED_FREELY * WORD_BITS and function.module.is_small:
            return _by_shifts(grid, pattern, cells)
        return masks.inline_if_narrow((grid, pattern), bits, bits, lambda _, it: _by_shifts(grid, pattern, it), cells)
    if length <= len(offsets.COMPASS) and bits <= WIDEST_INLINE:
        return union(select(pattern & 1 << way, spread(function, grid, 1 << way, cells), 0) for way in range(length))
    operands = _register(function, pattern, max(64, bits_of(pattern))), _register(function, cells, bits)
    return helped(function, (grid, "spread"), bits, lambda *arguments: _by_offsets(grid, *arguments), *operands)


def _by_shifts(grid: Grid, pattern: int, cells: Int) -> Int:
    cells = resized(cells, _width(grid))
    reached: Int = 0
    for norths, easts in offsets.columns_by_rows(pattern).items():
        sideways = union(shifted(resized(cells & grid.staying_on(east), _width(grid)), east) for east in easts)
        for north in norths:
            reached |= shifted(sideways, north * grid.width)
    return resized(reached & grid.cells, _width(grid))


def _by_offsets(grid: Grid, function: Function, pattern: Register, cells: Register) -> Int:
    def move(east: int, north: int) -> tuple[int, int, int]:
        distance = north * grid.width + east
        fits = abs(east) < grid.width and abs(north) < grid.height
        return (east + REACH, max(distance, 0), max(-distance, 0)) if fits else (SIDE, 0, 0)

    def moves(*step: int) -> tuple[int, ...]:
        ways = offsets.vectors(grid.unrolled(offsets.pattern_of([(step[0], step[1])])))
        return tuple(part for way in (ways * most_ways)[:most_ways] for part in move(*way))

    most_ways = 1 << sum(grid.wraps)
    origins = (*(grid.staying_on(east) for east in range(-REACH, REACH + 1)), 0)
    reached = function.mutable(0, cells.bits)
    with masks.each_bit(function, pattern) as index:
        parts = iter(lookup_row(function, _by_offset(pattern, moves), index))
        for column, up, down in zip(parts, parts, parts, strict=True):
            so_far, staying = reached.value, cells & lookup(function, origins, column)
            reached.set(so_far | cells.binary("shl", staying, up, cells.bits) >> down)
    return reached.value & grid.cells


def flood_fill(function: Function, grid: Grid, pattern: Int, start: Int, through: Int, length: int) -> Int:
    """Gives the cells that repeating the pattern reaches from `start`, without leaving `through`."""
    bits = _width(grid)
    allowed = resized(through & grid.cells, bits)
    start = resized(start & allowed, bits)
    if start == 0:
        return 0
    if isinstance(pattern, int) and _is_one_line(pattern) and bits <= WIDEST_INLINE and not any(grid.wraps):
        return union(_along_one_line(grid, 1 << step, start, allowed) for step in members(pattern))
    unreached, frontier = function.mutable(allowed, bits), function.mutable(start, bits)
    with function.loop() as loop:
        fresh = frontier.value
        loop.leave_unless(fresh)
        left = without(unreached.value, fresh)
        unreached.set(left)
        frontier.set(spread(function, grid, pattern, fresh, length) & left)
    return without(allowed, unreached.value)


def _is_one_line(pattern: int) -> bool:
    """Tells whether it is one step, or a step and its opposite."""
    return pattern.bit_count() == 1 or (pattern.bit_count() == 2 and pattern == offsets.turned(pattern, 2))


def _along_one_line(grid: Grid, step: int, reached: Int, allowed: Int) -> Int:
    """Fills along one direction with no loop and no branch. Each round doubles the distance covered."""
    [(east, north)] = offsets.vectors(step)
    sides = (grid.width, east), (grid.height, north)
    longest = min(((side - 1) // abs(move) for side, move in sides if move), default=0)
    open_way = resized(allowed & grid.spread(step, grid.cells), _width(grid))
    for power in range(longest.bit_length()):
        distance = (north * grid.width + east) << power
        reached |= open_way & shifted(resized(reached, _width(grid)), distance)
        open_way = resized(open_way & shifted(open_way, distance), _width(grid))
    return reached


def between(function: Function, grid: Grid, one: Int, other: Int) -> Int:
    if isinstance(one, int) and isinstance(other, int):
        return grid.between(one, other) if min(one, other) >= 0 else 0
    if not grid.size:
        return 0
    places = tuple(divmod(cell, grid.width) for cell in range(grid.size))

    def line(north: int, east: int) -> int:
        """Gives the cells between two that lie that far apart, as seen from the lower."""
        start = max(0, -east)
        end = start + north * grid.width + east
        return Grid(grid.width, grid.height).between(start, end) >> start if end > start else 0

    lines = tuple(line(north, east) for north in range(grid.height) for east in range(1 - grid.width, grid.width))
    is_lower = less(one, other)
    low, high = select(is_lower, one, other), select(is_lower, other, one)
    (low_row, low_column), (high_row, high_column) = (lookup_row(function, places, cell) for cell in (low, high))
    apart = (high_row - low_row) * (2 * grid.width - 1) + high_column - low_column + grid.width - 1
    on_board = is_index(low, grid.size) & is_index(high, grid.size)
    found = _register(function, lookup(function, lines, apart), _width(grid)) << select(on_board, low, 0)
    return select(on_board, found & grid.cells, 0)


def turned(function: Function, pattern: Int, quarters: Int, length: int, bits: int) -> Int:
    if isinstance(pattern, int):
        return lookup(function, tuple(offsets.turned(pattern, turn) for turn in range(4)), quarters & 3)
    if length <= len(offsets.COMPASS):
        doubled = pattern << (quarters & 3) * 2
        return (doubled | doubled >> len(offsets.COMPASS)) & offsets.ALL_DIRECTIONS

    def compute(helper: Function, steps: Register, turn: Register) -> Int:
        def four_ways(east: int, north: int) -> tuple[int, ...]:
            return tuple(map(offsets.index_of, ((east, north), (north, -east), (-east, -north), (-north, east))))

        ways = tuple(index for four in _by_offset(steps, four_ways) for index in four)
        result = helper.mutable(0, bits)
        with masks.each_bit(helper, steps) as index:
            result.set(result.value | masks.bit(lookup(helper, ways, index * 4 + (turn & 3)), bits))
        return result.value

    return helped(function, "turn", bits, compute, pattern, _register(function, quarters, 64))


def scaled(function: Function, pattern: Int, factor: Int, bits: int) -> Int:
    if isinstance(pattern, int) and isinstance(factor, int):
        return offsets.scaled(pattern, factor)

    def compute(helper: Function, steps: Register, times: Register) -> Int:
        side = range(-REACH, REACH + 1)
        indices = tuple(offsets.index_of((east, north)) for east in side for north in side)
        result = helper.mutable(0, bits)
        with masks.each_bit(helper, steps) as index:
            vector = lookup_row(helper, _by_offset(steps, lambda *step: step), index)
            east, north = (part * times + REACH for part in vector)
            with helper.when(is_index(east, SIDE) & is_index(north, SIDE)):
                result.set(result.value | masks.bit(lookup(helper, indices, east * SIDE + north), bits))
        return result.value

    operands = _register(function, pattern, max(64, bits_of(pattern))), _register(function, factor, 64)
    return helped(function, "scale", bits, compute, *operands)

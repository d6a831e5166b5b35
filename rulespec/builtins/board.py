"""Geometry."""

from collections.abc import Callable

from rulespec.builtins.registry import ANYTHING, LINKS, Site, builtin
from rulespec.builtins.steps import adjacent, for_each_offset, reverse, spread
from rulespec.lowering import expressions as build
from rulespec.lowering.values import Value, clipped
from rulespec.program import offsets
from rulespec.program.code import Const, Expr, Var
from rulespec.program.masks import mask_of, members
from rulespec.program.operations import Op
from rulespec.program.types import CELL, CELLS, NOWHERE, NUMBER, STEPS, TRUTH, Type

builtin("board", [], CELLS, "Every cell of the board: no holes, edges, corners or slots.")(
    lambda site: Const(site.grid.cells)
)


def _coordinate(site: Site, cell: Expr, of: Callable[[int], int]) -> Expr:
    table = Const(tuple(of(index) + 1 for index in range(site.grid.size)))

    def read(here: Expr) -> Expr:
        off_board = build.fail(site.span, "`", (CELL, here), "` is not on the board, so it has no row or column")
        return build.select(build.within(here, 0, site.grid.size - 1), build.item(table, here), off_board)

    return build.share(cell, read)


@builtin("c.row", [CELL], NUMBER)
def row(site: Site, cell: Expr) -> Expr:
    """The cell's row, from 1 in the south."""
    return _coordinate(site, cell, lambda index: index // site.grid.width)


@builtin("c.column", [CELL], NUMBER)
def column(site: Site, cell: Expr) -> Expr:
    """The cell's column, from 1 in the west."""
    return _coordinate(site, cell, lambda index: index % site.grid.width)


def _unless_hole(site: Site, index: int) -> int:
    return index if index >= 0 and site.grid.cells >> index & 1 else NOWHERE


@builtin("cell(column, row)", [NUMBER, NUMBER], CELL)
def cell(site: Site, column: Expr, row: Expr) -> Expr:
    """That cell, or `nothing` off the board."""
    grid = site.grid
    table = Const(tuple(_unless_hole(site, index) for index in range(grid.size)))

    def find(x: Expr, y: Expr) -> Expr:
        index = build.add(build.apply(Op.MULTIPLY, y, grid.width), build.add(x, -grid.width - 1))
        inside = build.both(build.within(x, 1, grid.width), build.within(y, 1, grid.height))
        return build.select(inside, build.item(table, index), NOWHERE)

    return build.share(column, lambda x: build.share(row, lambda y: find(x, y)))


def _lines(site: Site, numbers: Value, count: int, line: Callable[[int], int]) -> Expr:
    table = Const((0, *(line(index) & site.grid.cells for index in range(count))))
    return build.union_over(clipped(numbers, 1, count), lambda number: build.item(table, number), site.span)


@builtin("rows(N)", [ANYTHING], CELLS)
def rows(site: Site, numbers: Value) -> Expr:
    """The cells of that row, or of that set of rows."""
    return _lines(site, numbers, site.grid.height, site.grid.row)


@builtin("columns(N)", [ANYTHING], CELLS)
def columns(site: Site, numbers: Value) -> Expr:
    """The cells of that column, or of that set of columns."""
    return _lines(site, numbers, site.grid.width, site.grid.column)


@builtin("edge(P)", [STEPS], CELLS)
def edge(site: Site, pattern: Expr) -> Expr:
    """The cells from which some step of P leaves the board or lands in a hole."""
    board = Const(site.grid.cells)
    return for_each_offset(site, pattern, lambda step: build.difference(board, spread(site, reverse(step), board)))


@builtin("corner(D)", [STEPS], CELL)
def corner(site: Site, direction: Expr) -> Expr:
    """The corner toward a diagonal direction, such as `northwest` or `forward_left`."""
    grid = site.grid
    message = "a corner lies toward one diagonal direction"
    diagonals = members(offsets.DIAGONAL)
    if isinstance(direction, Const) and direction.value not in [1 << index for index in diagonals]:
        site.refuse(message, "write `northeast`, `southeast`, `southwest` or `northwest`")

    def toward(heading: Expr) -> Expr:
        found: Expr = build.fail(site.span, f"{message}, not ", (STEPS, heading))
        for index in diagonals:
            east, north = offsets.vector_of(index)
            far = (grid.size - grid.width if north > 0 else 0) + (grid.width - 1 if east > 0 else 0)
            found = build.select(build.equal(heading, 1 << index), _unless_hole(site, far), found)
        return found

    return build.share(direction, toward)


@builtin("chains(LINKS)", [LINKS], ANYTHING)
def chains(site: Site, links: tuple[str, list[int]]) -> Value:
    """The list of the chains of those links, each as the set of its cells."""
    return Value(Type("list", CELLS, length=len(links[1])), Const(tuple(links[1])), site.span)


@builtin("centre", [], CELLS)
def centre(site: Site) -> Expr:
    """The set of the 1, 2 or 4 middle cells; on an endless table, one."""
    width, height = site.grid.width, site.grid.height
    middle = [y * width + x for x in ((width - 1) // 2, width // 2) for y in ((height - 1) // 2, height // 2)]
    return Const(mask_of(middle[-1:] if site.grid.is_endless else middle) & site.grid.cells if width else 0)


@builtin("between(a, b)", [CELL, CELL], CELLS)
def between(site: Site, one: Expr, other: Expr) -> Expr:
    """The cells strictly between two cells on one row, column or diagonal; else `{}`."""
    return build.apply(Op.BETWEEN, *(build.something(end, site.span, "a cell") for end in (one, other)), grid=site.grid)


@builtin("in_a_row(N, CELLS[, P])", [NUMBER, CELLS, STEPS], TRUTH)
def in_a_row(site: Site, length: Expr, cells: Expr, pattern: Expr | None = None) -> Expr:
    """Whether N or more of CELLS lie in an unbroken line along a step of P (default `adjacent`)."""
    steps = build.difference(pattern or adjacent(site), offsets.pattern_of([(0, 0)]))
    if isinstance(steps, Const):
        # A line is found from either end, so one of two opposite steps is enough.
        steps = Const(offsets.pattern_of(max((x, y), (-x, -y)) for x, y in offsets.vectors(steps.value)))
    is_near = isinstance(steps, Const) and steps.value <= offsets.ALL_DIRECTIONS

    def line_ends(n: Expr, stones: Expr, step: Expr) -> Expr:
        def extend(ends: Expr) -> Expr:
            return build.intersection(spread(site, step, ends), stones)

        def ends_of(known: int) -> Expr:
            """Joins two lines of half the length, which overlap if it is odd."""
            if known <= 1:
                return stones
            leap = build.apply(Op.SCALE, step, known // 2)
            return build.share(ends_of(known - known // 2), lambda it: build.intersection(spread(site, leap, it), it))

        rounds = build.apply(Op.COUNTING, 2, n)
        ends = build.fold_over(Var("length"), rounds, stones, extend, site.span, lambda e: build.equal(e, 0))
        if isinstance(n, Const) and is_near and n.value <= offsets.REACH:
            ends = ends_of(n.value)
        if not any(site.grid.wraps):
            return ends
        # A line that goes right round the board is no longer than the way round.
        known = range((2 * offsets.REACH + 1) ** 2)
        period = build.lookup((site.grid.period(offsets.vector_of(i)) for i in known), build.apply(Op.LOWEST, step))
        return build.select(build.less(period, n), 0, ends)

    def found(n: Expr, stones: Expr) -> Expr:
        ends = for_each_offset(site, steps, lambda step: line_ends(n, stones, step))
        return build.either(build.less(n, 1), build.some(ends))

    on_board = build.intersection(cells, site.grid.cells)
    return build.share(length, lambda n: build.share(on_board, lambda stones: found(n, stones)))

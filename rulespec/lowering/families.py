"""Families of sets to choose from. Engines pick a set as a few numbers, so they can count them without listing them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rulespec import limits
from rulespec.lowering import expressions as build
from rulespec.lowering.cases import for_each_case
from rulespec.program import offsets
from rulespec.program.code import Expr, Var
from rulespec.program.grid import Grid
from rulespec.program.masks import members
from rulespec.program.operations import Op
from rulespec.program.subsets import FEWEST_TOO_MANY, TOO_MANY
from rulespec.program.types import CELL, NUMBER, Type


class Pick(NamedTuple):
    var: Var
    sequence: Expr
    type: Type


class Family(NamedTuple):
    """Each of the `picks` may read those before it, and the `member` reads them all."""

    picks: list[Pick]
    member: Expr


def subsets(whole: Expr, fewest: Expr, most: Expr) -> Family:
    """The subsets of a mask, the smallest first and then in a dictionary's order."""
    size, rank = Var("size", certain=True), Var("rank", certain=True)
    # The bound changes nothing. It tells an engine how few bits the size needs.
    count = build.smaller(build.count(whole), limits.CELLS_AND_SLOTS)
    low, high = build.larger(fewest, 0), build.smaller(most, count)
    # If a later size has too many subsets, it comes first, so that they are refused before any is listed.
    late = build.larger(low, build.smaller(high, FEWEST_TOO_MANY))
    first = build.select(build.less(build.apply(Op.SUBSETS, whole, late), TOO_MANY), low, late)
    ranks = build.apply(Op.COUNTING, 1, build.apply(Op.SUBSETS, whole, size))
    picks = [Pick(size, build.apply(Op.COUNTING, first, high), NUMBER), Pick(rank, ranks, NUMBER)]
    return Family(picks, build.apply(Op.SUBSET, whole, size, rank))


def placements(grid: Grid, shapes: Expr, within: Expr, touching: Expr | None) -> Family | None:
    """The ways to lay a shape, or one of a tuple of them. Gives None unless it is one of some constants."""
    ways, fits = list[tuple[offsets.Vector, ...]](), list[int]()

    def fitting(steps: tuple[offsets.Vector, ...], laid: set[int]) -> int:
        anchors = grid.cells
        for east, north in steps:
            anchors &= grid.spread(offsets.pattern_of([(-east, -north)]), grid.cells)
        # Round the back of a board, a shape may meet itself, or cover the same cells in two ways.
        for anchor in members(anchors) if any(grid.wraps) else ():
            cells = grid.spread(offsets.pattern_of(steps), 1 << anchor)
            anchors ^= (cells in laid or cells.bit_count() < len(steps)) << anchor
            laid.add(cells)
        return anchors

    def numbered(shape: int | tuple[int, ...], _: Expr) -> Expr:
        each = (shape,) if isinstance(shape, int) else shape
        own = list(dict.fromkeys(way for one in each for way in offsets.orientations(one, grid.hex)))
        ways.extend(own)
        fits.extend(map(partial(fitting, laid=set()), own))
        return build.pack(len(ways) - len(own), len(ways) - 1)

    if (bounds := for_each_case(shapes, build.ZERO, numbered)) is None:
        return None
    way, anchor = Var("way", certain=True), Var("anchor", certain=True)

    def by_way(entry: Callable[[tuple[offsets.Vector, ...]], int]) -> Expr:
        return build.lookup([*map(entry, ways)] or [0], way)

    def covering(cells: Expr) -> Expr:
        back = by_way(lambda steps: offsets.pattern_of((-east, -north) for east, north in steps))
        return build.apply(Op.SPREAD, back, cells, grid=grid)

    def clear(anchors: Expr) -> Expr:
        blocked = covering(build.difference(grid.cells, within))
        return build.select(build.some(anchors), build.difference(anchors, blocked), 0)

    fitted = build.lookup(fits or [0], way)
    anchors = build.share(build.intersection(fitted, covering(touching) if touching else within), clear)
    each_way = build.unpack(bounds, lambda low, high: build.apply(Op.COUNTING, low, high))
    member = build.apply(Op.SPREAD, by_way(offsets.pattern_of), build.bit(anchor), grid=grid)
    return Family([Pick(way, each_way, NUMBER), Pick(anchor, build.members(anchors), CELL)], member)

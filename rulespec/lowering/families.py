"""Families of sets to choose from. Engines pick a set as a few numbers, so they can count them without listing them."""

from collections.abc import Callable
from typing import NamedTuple

from rulespec import limits
from rulespec.lowering import expressions as build
from rulespec.lowering.cases import for_each_case
from rulespec.program import offsets
from rulespec.program.code import Expr, Var
from rulespec.program.grid import Grid
from rulespec.program.operations import Op
from rulespec.program.types import CELL, NUMBER, Type


class Pick(NamedTuple):
    var: Var
    sequence: Expr
    type: Type


class Family(NamedTuple):
    """Each of the `picks` may read those before it, and the `member` reads them all."""

    picks: list[Pick]
    member: Expr


def subsets(whole: Expr, sizes: Callable[[Expr], Expr]) -> Family:
    """The subsets of a mask, the smallest first and then in a dictionary's order. `sizes` is told the whole's."""
    size, rank = Var("size", certain=True), Var("rank", certain=True)
    # The bound changes nothing. It tells an engine how few bits the size needs.
    count = build.smaller(build.count(whole), limits.CELLS_AND_SLOTS)
    ranks = build.apply(Op.COUNTING, 1, build.apply(Op.SUBSETS, whole, size))
    picks = [Pick(size, build.share(count, sizes), NUMBER), Pick(rank, ranks, NUMBER)]
    return Family(picks, build.apply(Op.SUBSET, whole, size, rank))


def placements(grid: Grid, shapes: Expr, within: Expr, touching: Expr | None) -> Family | None:
    """The ways to lay a shape, or one of a tuple of them. Gives None unless it is one of some constants."""
    ways: list[tuple[offsets.Vector, ...]] = []

    def numbered(shape: int | tuple[int, ...], _: Expr) -> Expr:
        each = (shape,) if isinstance(shape, int) else shape
        own = list(dict.fromkeys(way for one in each for way in offsets.orientations(one, grid.hex)))
        ways.extend(own)
        return build.pack(len(ways) - len(own), len(ways) - 1)

    if (bounds := for_each_case(shapes, build.ZERO, numbered)) is None:
        return None
    way, anchor = Var("way", certain=True), Var("anchor", certain=True)

    def by_way(entry: Callable[[tuple[offsets.Vector, ...]], int]) -> Expr:
        return build.lookup([*map(entry, ways)] or [0], way)

    def fitting(steps: tuple[offsets.Vector, ...]) -> int:
        anchors = grid.cells
        for east, north in steps:
            anchors &= grid.spread(offsets.pattern_of([(-east, -north)]), grid.cells)
        return anchors

    def covering(cells: Expr) -> Expr:
        back = by_way(lambda steps: offsets.pattern_of((-east, -north) for east, north in steps))
        return build.apply(Op.SPREAD, back, cells, grid=grid)

    def clear(anchors: Expr) -> Expr:
        blocked = covering(build.difference(grid.cells, within))
        return build.select(build.some(anchors), build.difference(anchors, blocked), 0)

    anchors = build.share(build.intersection(by_way(fitting), covering(touching) if touching else within), clear)
    each_way = build.unpack(bounds, lambda low, high: build.apply(Op.COUNTING, low, high))
    member = build.apply(Op.SPREAD, by_way(offsets.pattern_of), build.bit(anchor), grid=grid)
    return Family([Pick(way, each_way, NUMBER), Pick(anchor, build.members(anchors), CELL)], member)

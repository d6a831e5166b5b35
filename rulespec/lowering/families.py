"""Families of sets to choose from. Engines pick a set as a few numbers, so they can count them without listing them."""

from collections.abc import Callable
from typing import NamedTuple

from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.cases import for_each_case
from rulespec.program import offsets
from rulespec.program.code import Expr, Var
from rulespec.program.grid import Grid
from rulespec.program.operations import Op
from rulespec.program.types import CELL, NUMBER, Type

# A count of subsets stops here, where any engine refuses the step for its candidates.
TOO_MANY = 2 * limits.CANDIDATES + 1


class Pick(NamedTuple):
    var: Var
    sequence: Expr
    type: Type


class Family(NamedTuple):
    """Each of the `picks` may read those before it, and the `member` reads them all."""

    picks: list[Pick]
    member: Expr


def _minus(left: build.Operand, right: build.Operand) -> Expr:
    return build.apply(Op.SUBTRACT, left, right)


def _scaled(number: Expr, times: Expr, over: Expr) -> Expr:
    return build.apply(Op.DIVIDE, build.apply(Op.MULTIPLY, number, times), over)


def _binomial(among: Expr, size: Expr, span: Span) -> Expr:
    taken = Var("taken")

    def step(ways: Expr) -> Expr:
        return build.smaller(_scaled(ways, _minus(build.add(among, 1), taken), taken), TOO_MANY)

    rounds = build.apply(Op.COUNTING, 1, build.smaller(size, _minus(among, size)))
    return build.fold_over(taken, rounds, 1, step, span, lambda ways: build.equal(ways, TOO_MANY))


def subsets(whole: Expr, sizes: Callable[[Expr], Expr], span: Span) -> Family:
    """The subsets of a mask, the smallest first and then in a dictionary's order. `sizes` is told the whole's."""
    size, rank, member = Var("size", certain=True), Var("rank", certain=True), Var("member")

    def step(so_far: Expr) -> Expr:
        taken, among, wanted, ways, place = (build.item(so_far, index) for index in range(5))

        def go_on(with_it: Expr) -> Expr:
            take = build.union(taken, build.bit(member)), _minus(among, 1), _minus(wanted, 1), with_it, place
            leave = taken, _minus(among, 1), wanted, _minus(ways, with_it), _minus(place, with_it)
            return build.select(build.less(place, with_it), build.pack(*take), build.pack(*leave))

        return build.share(_scaled(ways, wanted, among), go_on)

    def ranked(mask: Expr, among: Expr) -> Expr:
        start = build.pack(0, among, size, _binomial(among, size, span), rank)
        found = build.fold_over(
            member, build.members(mask), start, step, span, lambda it: build.equal(build.item(it, 2), 0)
        )
        return build.select(build.less(0, size), build.item(found, 0), 0)

    # The bounds change nothing. They tell an engine how few bits these numbers need.
    count = build.smaller(build.count(whole), limits.CELLS_AND_SLOTS)
    last = _minus(build.share(count, lambda among: _binomial(among, size, span)), 1)
    ranks = build.apply(Op.COUNTING, 0, build.smaller(last, TOO_MANY))
    picks = [Pick(size, build.share(count, sizes), NUMBER), Pick(rank, ranks, NUMBER)]
    return Family(picks, build.share(whole, lambda mask: build.share(build.count(mask), lambda n: ranked(mask, n))))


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

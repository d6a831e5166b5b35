"""Follows a relation between cells that is fixed before play: links, or which edges and corners touch which cells."""

from collections import defaultdict
from collections.abc import Iterable

from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.values import Arc, Value
from rulespec.program import code
from rulespec.program.code import ORIGIN, Const, Expr
from rulespec.program.grid import Grid
from rulespec.program.masks import mask_of
from rulespec.program.operations import Op
from rulespec.program.types import PATH

# Up to so many distances, each gets a shift of its own. Past that, only those that this many pairs share.
FEW_DISTANCES, SHARED_BY = 16, 4


def follow(pairs: Iterable[tuple[int, int]], cells: Expr, cell_count: int, span: Span) -> Expr:
    """Gives the second of each pair whose first is among the cells. Pairs that are as far apart are one shift."""
    origins, targets = defaultdict[int, int](int), defaultdict[int, int](int)
    for one, other in pairs:
        origins[other - one] |= 1 << one
        targets[one] |= 1 << other
    table = Const(tuple(targets.get(cell, 0) for cell in range(-1, cell_count)))

    def from_one(cell: Expr) -> Expr:
        return build.item(table, build.add(cell, 1))

    if isinstance(cells, code.Apply) and cells.op is Op.BIT:
        return from_one(*cells.arguments)
    least = 1 if len(origins) <= FEW_DISTANCES else SHARED_BY
    shared = {distance: mask for distance, mask in origins.items() if mask.bit_count() >= least}
    rest = mask_of(cell for cell, reached in targets.items() if reached & ~_reach(shared, cell))

    def from_all(starts: Expr) -> Expr:
        shifts = (build.shift(build.intersection(starts, mask), distance) for distance, mask in shared.items())
        others = build.union_over(build.members(build.intersection(starts, rest)), from_one, span) if rest else 0
        return build.union(*shifts, others)

    return build.share(cells, from_all)


def along(arcs: tuple[Arc, ...], grid: Grid, span: Span) -> Value:
    """Makes the path pattern of some links."""
    return Value(PATH, follow(((one, other) for one, other, _ in arcs), ORIGIN, grid.size, span), span, arcs=arcs)


def _reach(origins: dict[int, int], cell: int) -> int:
    return mask_of(cell + distance for distance, mask in origins.items() if mask >> cell & 1)

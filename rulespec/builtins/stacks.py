"""Stacks of pieces."""

from functools import partial

from rulespec.builtins.registry import Site, builtin
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.stacks import base_of, pile_of
from rulespec.program import code
from rulespec.program.code import Expr
from rulespec.program.components import Stacks
from rulespec.program.operations import Op
from rulespec.program.slots import FILLED
from rulespec.program.types import CELL, CELLS, NUMBER

_builtin = partial(builtin, applies=lambda components: components.stacks)


def _stacks(site: Site) -> Stacks:
    if site.components.stacks is None:
        raise mistake(site.span, "this board has no stacks", "add `stacking` to its declaration")
    return site.components.stacks


@_builtin("stack(CELLS)", [CELLS], CELLS)
def stack(site: Site, cells: Expr) -> Expr:
    """The pieces there and all that lie beneath them. One stack is walked from the top down."""
    stacks = _stacks(site)
    if isinstance(cells, code.Apply) and cells.op is Op.BIT:
        return build.share(cells.arguments[0], lambda cell: pile_of(stacks, cell))
    if build.is_const(cells, site.components.places):
        return build.intersection(load(FILLED), site.components.places | stacks.slots)

    def piles(tops: Expr) -> Expr:
        covering = build.members(build.intersection(tops, build.union(load(stacks.tall), stacks.slots)))
        return build.union(tops, build.union_over(covering, lambda cell: pile_of(stacks, cell), site.span))

    return build.share(build.intersection(cells, load(FILLED)), piles)


@_builtin("top(N, c)", [NUMBER, CELL], CELLS)
def top(site: Site, number: Expr, cell: Expr) -> Expr:
    """The top N pieces of the stack on `c`, or all of a lower one."""

    def upper(wanted: Expr, pile: Expr) -> Expr:
        left = build.item(build.members(pile), build.larger(wanted, 0))
        part = build.share(left, lambda first_left: build.intersection(pile, build.below(first_left)))
        return build.select(build.less(build.larger(wanted, 0), build.count(pile)), part, pile)

    return build.share(number, lambda n: build.share(stack(site, build.bit(cell)), lambda pile: upper(n, pile)))


@_builtin("c.height", [CELL], NUMBER)
def height(site: Site, cell: Expr) -> Expr:
    """How many pieces lie on `c`; for a covered piece, that one and those beneath it."""
    return build.count(stack(site, build.bit(cell)))


@_builtin("c.cell", [CELL], CELL)
def base(site: Site, piece: Expr) -> Expr:
    """The cell in whose stack the piece `c` lies."""
    return build.share(piece, lambda it: base_of(_stacks(site), it))

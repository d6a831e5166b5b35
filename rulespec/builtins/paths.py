"""Path patterns. Each is an expression for the cells that it reaches from ORIGIN."""

from collections.abc import Callable

from rulespec.builtins.registry import ANYTHING, Site, builtin
from rulespec.builtins.steps import for_each_offset, reverse, spread
from rulespec.lowering import expressions as build
from rulespec.lowering.values import Value, convert, has_number
from rulespec.program.code import ORIGIN, Const, Expr, Var
from rulespec.program.operations import Op
from rulespec.program.types import CELLS, PATH, STEPS


def _along(site: Site, pattern: Expr, cells: Expr, reach: Callable[[Expr, Expr], Expr]) -> Expr:
    return build.share(cells, lambda held: for_each_offset(site, pattern, lambda step: reach(step, held)))


def _run(site: Site, step: Expr, origins: Expr, through: Expr) -> Expr:
    """Finds the unbroken runs of `through` that begin one step from the origins."""
    return build.apply(Op.FLOOD, step, spread(site, step, origins), through, grid=site.grid)


@builtin("slide(P, THROUGH)", [STEPS, CELLS], PATH)
def slide(site: Site, pattern: Expr, through: Expr) -> Expr:
    """Each cell along the way, up to and including the first that is not in THROUGH."""

    def reach(step: Expr, open_cells: Expr) -> Expr:
        return spread(site, step, build.union(ORIGIN, _run(site, step, ORIGIN, open_cells)))

    return _along(site, pattern, through, reach)


@builtin("hop(P, OVER)", [STEPS, CELLS], PATH)
def hop(site: Site, pattern: Expr, over: Expr) -> Expr:
    """The cell behind one cell of OVER."""

    def reach(step: Expr, hurdles: Expr) -> Expr:
        return spread(site, step, build.intersection(spread(site, step, ORIGIN), hurdles))

    return _along(site, pattern, over, reach)


@builtin("beyond(P, RUN)", [STEPS, CELLS], PATH)
def beyond(site: Site, pattern: Expr, run: Expr) -> Expr:
    """The first cell not in RUN, behind one or more cells of RUN."""

    def reach(step: Expr, passed: Expr) -> Expr:
        return build.difference(spread(site, step, _run(site, step, ORIGIN, passed)), passed)

    return _along(site, pattern, run, reach)


@builtin("flank(P, RUN, CAP[, N])", [STEPS, CELLS, CELLS, ANYTHING], PATH)
def flank(site: Site, pattern: Expr, run: Expr, cap: Expr, length: Value | None = None) -> Expr:
    """The cells of such a run, if the cell behind it is in CAP (and the run's length is N, or in N)."""

    def capped(step: Expr, origins: Expr, passed: Expr, caps: Expr) -> Expr:
        def back_from_caps(runs: Expr) -> Expr:
            ends = build.intersection(build.difference(spread(site, step, runs), passed), caps)
            return build.select(build.some(runs), _run(site, reverse(step), ends, runs), 0)

        return build.share(_run(site, step, origins, passed), back_from_caps)

    def reach(step: Expr, passed: Expr, caps: Expr) -> Expr:
        if length is None:
            return capped(step, ORIGIN, passed, caps)

        def if_long_enough(origin: Expr) -> Expr:
            cells = capped(step, build.bit(origin), passed, caps)
            return build.share(cells, lambda it: build.select(has_number(length, build.count(it)), it, 0))

        return build.union_over(build.members(ORIGIN), if_long_enough, site.span)

    return build.share(cap, lambda caps: _along(site, pattern, run, lambda step, passed: reach(step, passed, caps)))


@builtin("flood(P, THROUGH)", [ANYTHING, CELLS], PATH)
def flood(site: Site, pattern: Value, through: Expr) -> Expr:
    """The start cells that are in THROUGH, and all of THROUGH connected to them by any steps of P. Here P may also be
    links, or any other path pattern.
    """
    if pattern.type != PATH:
        return build.apply(Op.FLOOD, convert(pattern, STEPS), ORIGIN, through, grid=site.grid)

    def grow(allowed: Expr) -> Expr:
        def further(reached: Expr, frontier: Expr) -> Expr:
            fresh = build.difference(build.intersection(build.let(ORIGIN, frontier, pattern.code), allowed), reached)
            return build.share(fresh, lambda it: build.pack(build.union(reached, it), it))

        def stalled(pair: Expr) -> Expr:
            return build.equal(build.item(pair, 1), 0)

        start = build.share(build.intersection(ORIGIN, allowed), lambda it: build.pack(it, it))
        rounds = Const(range(site.grid.size))
        grown = build.fold_over(Var("round"), rounds, start, lambda p: build.unpack(p, further), site.span, stalled)
        return build.item(grown, 0)

    return build.share(build.intersection(through, site.grid.cells), grow)

"""Path patterns. Each is an expression for the cells that it reaches from ORIGIN."""

from collections.abc import Callable

from rulespec.builtins.registry import ANYTHING, Site, builtin
from rulespec.builtins.steps import for_each_offset, reverse, spread
from rulespec.lowering import expressions as build
from rulespec.lowering.values import Value, convert, has_number
from rulespec.program.code import ORIGIN, Const, Expr, Var
from rulespec.program.operations import Op
from rulespec.program.types import CELLS, NUMBER, PATH, STEPS

# More than any board has places.
NO_WAY = 9999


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
            of_one, of_many = build.select(build.some(ends), runs, 0), _run(site, reverse(step), ends, runs)
            is_one = build.less(build.count(origins), 2)
            return build.select(build.some(runs), of_one if length else build.select(is_one, of_one, of_many), 0)

        return build.share(_run(site, step, origins, passed), back_from_caps)

    def reach(step: Expr, passed: Expr, caps: Expr) -> Expr:
        if length is None:
            return capped(step, ORIGIN, passed, caps)

        def if_long_enough(origin: Expr) -> Expr:
            cells = capped(step, build.bit(origin), passed, caps)
            return build.share(cells, lambda it: build.select(has_number(length, build.count(it)), it, 0))

        return build.union_over(build.members(ORIGIN), if_long_enough, site.span)

    return build.share(cap, lambda caps: _along(site, pattern, run, lambda step, passed: reach(step, passed, caps)))


def _longest(site: Site, through: Expr | None) -> Expr:
    """Bounds the steps of a flood, which lets an engine see that it cannot run out of rounds."""
    return Const(1 + (through.value if isinstance(through, Const) else site.components.places).bit_count())


def _grown(site: Site, pattern: Value, start: Expr, through: Expr, steps: Expr, goal: Expr | None = None) -> Expr:
    """Takes at most so many steps, or until the goal is met. Gives what is reached, the newest of it, and the steps."""
    onward = convert(pattern, PATH, site.grid)

    def grow(allowed: Expr, ends: Expr) -> Expr:
        def further(so_far: Expr) -> Expr:
            reached, frontier, taken = (build.item(so_far, index) for index in range(3))
            fresh = build.difference(build.intersection(build.let(ORIGIN, frontier, onward), allowed), reached)
            return build.share(fresh, lambda it: build.pack(build.union(reached, it), it, build.add(taken, 1)))

        def is_done(so_far: Expr) -> Expr:
            stalled = build.equal(build.item(so_far, 1), 0)
            return (
                build.either(stalled, build.some(build.intersection(build.item(so_far, 1), ends))) if goal else stalled
            )

        def from_there(first: Expr) -> Expr:
            rounds = build.apply(Op.COUNTING, 1, steps)
            return build.fold_over(Var("round"), rounds, build.pack(first, first, 0), further, site.span, is_done)

        return build.share(start if goal else build.intersection(start, allowed), from_there)

    allowed = build.intersection(through, site.grid.cells | site.components.places)
    return build.share(allowed, lambda it: build.share(goal or build.ZERO, lambda ends: grow(it, ends)))


@builtin("flood(P, THROUGH[, N])", [ANYTHING, CELLS, NUMBER], PATH)
def flood(site: Site, pattern: Value, through: Expr, most: Expr | None = None) -> Expr:
    """The start cells that are in THROUGH, and all of THROUGH connected to them by any steps of P, or by at most N.
    Here P may also be links, or any other path pattern.
    """
    if pattern.type != PATH and most is None:
        return build.apply(Op.FLOOD, convert(pattern, STEPS), ORIGIN, through, grid=site.grid)
    return build.item(_grown(site, pattern, ORIGIN, through, most or _longest(site, through)), 0)


@builtin("distance(P, FROM, TO[, THROUGH])", [ANYTHING, CELLS, CELLS, CELLS], NUMBER)
def distance(site: Site, pattern: Value, start: Expr, goal: Expr, through: Expr | None = None) -> Expr:
    """The fewest steps of any pattern P from a cell of FROM to one of TO, with those between in THROUGH. It is 9999
    where there is no way.
    """

    def measured(starts: Expr, ends: Expr) -> Expr:
        def steps_to(grown: Expr) -> Expr:
            return build.select(build.some(build.item(grown, 1)), build.item(grown, 2), NO_WAY)

        allowed = build.union(through or site.components.places, ends)
        grown = _grown(site, pattern, starts, allowed, _longest(site, through), ends)
        return build.select(build.some(build.intersection(starts, ends)), 0, build.share(grown, steps_to))

    return build.share(start, lambda starts: build.share(goal, lambda ends: measured(starts, ends)))

"""Merges `given from in S` with the `choose` that follows, so that one mask answers for all of S."""

import attrs

from rulespec.lowering import expressions as build
from rulespec.program import code
from rulespec.program.code import Expr, Var
from rulespec.program.operations import Op
from rulespec.stack import deep


def fused(given: code.Choose, following: object) -> code.Choose | None:
    """Merges a `given` with the choice behind it, if it can.

    Valid only if nothing after `following` reads the given.
    """
    if not isinstance(following, code.Choose) or following.given:
        return None
    sources, choices = _mask_behind(given.sequence), _mask_behind(following.sequence)
    if sources is None or choices is None:
        return None
    all_sources = Var("sources")
    together = _for_all_at_once(choices, given.var, all_sources)
    if together is None:
        each_source = build.members(all_sources)
        together = build.fold_over(given.var, each_source, 0, lambda total: build.union(total, choices), given.span)
    mask = build.let(all_sources, sources, build.select(build.some(all_sources), together, 0))
    return attrs.evolve(following, sequence=build.members(mask))


def _mask_behind(sequence: Expr) -> Expr | None:
    if isinstance(sequence, code.Apply) and sequence.op is Op.MEMBERS:
        return sequence.arguments[0]
    return None


@deep
def _for_all_at_once(mask: Expr, var: Var, sources: Var) -> Expr | None:
    """Builds the union of `mask` over every `var` in `sources`, where its operations distribute over unions."""
    if var not in mask.free:
        return mask
    if not isinstance(mask, code.Apply):
        return None
    if mask.op is Op.BIT and mask.arguments[0] is var:
        return sources
    reads = tuple(var in argument.free for argument in mask.arguments)
    distributes = {
        Op.UNION: True,
        Op.INTERSECTION: not all(reads),
        Op.DIFFERENCE: reads == (True, False),
        Op.SPREAD: reads == (False, True),
        Op.SHIFT: True,
    }
    if not distributes.get(mask.op):
        return None
    left, right = (_for_all_at_once(argument, var, sources) for argument in mask.arguments)
    return build.apply(mask.op, left, right, grid=mask.grid) if left and right else None

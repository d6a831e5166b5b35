"""The sets that options, vars and attributes must stay in."""

from rulespec import limits
from rulespec.diagnostics import shortened
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.values import Value
from rulespec.program import masks, offsets, types
from rulespec.program.code import Const, Expr
from rulespec.program.components import Components, Field
from rulespec.program.notation import write_value
from rulespec.program.types import NUMBER, NUMBERS, STEPS


def allows(field: Field, value: Expr) -> Expr:
    """Tests whether the value, a local or a constant, is in the field's domain."""
    domain = field.domain
    if domain is None:
        return build.ONE
    if field.type == NUMBER and isinstance(domain, range):
        return build.within(value, domain.start, domain.stop - 1)
    if isinstance(domain, range):
        domain = masks.span(max(domain.start, 0), min(domain.stop - 1, values.LARGEST_MEMBER))
    if field.type == NUMBER:
        return values.has_number(Value(NUMBERS, Const(domain), field.span), value)
    if field.type.kind in types.SINGLES:
        return build.either(build.less(value, 0), build.has(domain, value))
    return build.is_subset(value, domain)


def is_allowed(field: Field, value: int) -> bool:
    return not build.is_const(allows(field, Const(value)), False)


def bounds_of(field: Field) -> tuple[int, int]:
    """Gives the least and the most that a number may be."""
    if field.domain is None:
        return limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER
    numbers = field.domain if isinstance(field.domain, range) else list(masks.members(field.domain))
    return numbers[0], numbers[-1]


def domain_text(components: Components, field: Field) -> str:
    if isinstance(field.domain, range):
        return f"{field.domain.start}..{field.domain.stop - 1}"
    if field.type == STEPS and field.domain == offsets.ALL_DIRECTIONS:
        return "the eight compass directions"
    whole = field.type if field.type.member or field.type == STEPS else types.set_of(field.type)
    return shortened(write_value(components, whole, field.domain), 100)

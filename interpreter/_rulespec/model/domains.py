"""What an option, a var or an attribute may hold."""

from rulespec import limits
from rulespec.lowering.domains import is_allowed
from rulespec.program.components import Components, Field
from rulespec.program.masks import members


def bounds_of(field: Field) -> tuple[int, int]:
    """Gives the least and the most that a number may be."""
    if field.domain is None:
        return limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER
    numbers = field.domain if isinstance(field.domain, range) else list(members(field.domain))
    return numbers[0], numbers[-1]


def names_allowed(components: Components, field: Field) -> list[str]:
    """Lists the values of its enum that a field may hold."""
    return [name for index, name in enumerate(components.enums[field.type.name]) if is_allowed(field, index)]

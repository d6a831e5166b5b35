"""What an option, a var or an attribute may hold."""

from rulespec.lowering.domains import bounds_of, is_allowed
from rulespec.program.components import Components, Field

__all__ = ["bounds_of", "names_allowed"]


def names_allowed(components: Components, field: Field) -> list[str]:
    """Lists the values of its enum that a field may hold."""
    return [name for index, name in enumerate(components.enums[field.type.name]) if is_allowed(field, index)]

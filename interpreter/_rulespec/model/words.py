"""Values as people write them: by what the rule file calls them, and with no braces."""

from collections.abc import Iterable
from typing import Any

from rulespec.diagnostics import listed
from rulespec.program import offsets, types
from rulespec.program.code import Wording
from rulespec.program.components import Components
from rulespec.program.notation import NONE, items_of, names_of, shown_name, write_value
from rulespec.program.types import Type


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_words(components: Components, type: Type, value: Any, me: int | None = None) -> str:
    match type.kind:
        case "player" | "enum" | "kind" if value >= 0:
            return components.looks.called(names_of(components, type)[value])
        case "truth":
            return "yes" if value else "no"
        case "zone":
            return in_words(components, types.CELLS, value[1], me)
        case "steps":
            return listed(map(offsets.name_of, offsets.in_order(value))) or NONE
        case "cell" if value >= 0:
            return shown_name(components, value, me)
        case "set" | "list" | "run":
            items = items_of(type, value)
            return listed(in_words(components, type.member or types.NOTHING, item, me) for item in items) or NONE
    is_nothing = type == types.NOTHING or (type.kind in types.SINGLES and value < 0)
    return NONE if is_nothing else write_value(components, type, value, me)


def sentence_of(components: Components, wording: Wording, values: Iterable[object]) -> str:
    """Words a `say`."""
    rest = iter(values)
    return sentence_case("".join(p if isinstance(p, str) else in_words(components, p, next(rest)) for p in wording))

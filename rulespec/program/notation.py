"""Values as text, and as plain Python values."""

from collections.abc import Iterable
from typing import Any

from rulespec.program import masks, offsets, types
from rulespec.program.code import Wording
from rulespec.program.components import Components, Zone
from rulespec.program.types import CELLS, Type


def zone_at(components: Components, slot: int) -> tuple[Zone, int, int]:
    """The zone, the seat whose part of it this is, and the slot's number from 1."""
    zone = next(zone for zone in reversed(components.zones.values()) if zone.first <= slot)
    seat, index = divmod(slot - zone.first, zone.size)
    return zone, seat, index + 1


def cell_name(components: Components, cell: int, me: int | None = None) -> str:
    """Another player's slot has that player's name in front."""
    if cell < components.grid.size:
        return components.grid.name_of(cell)
    zone, seat, number = zone_at(components, cell)
    owner = f"{components.players[seat].name}." if zone.per_player and seat != me else ""
    return f"{owner}{zone.name}{number}"


def write_value(components: Components, type: Type, value: Any, me: int | None = None, comma: str = ", ") -> str:
    """As a rule file would write it."""
    if type.kind in types.SINGLES and value >= 0:
        if type.kind == "cell":
            return cell_name(components, value, me)
        index: int = value
        return components.players[index].name if type.kind == "player" else components.enums[type.name][index]
    member = type.member or types.NOTHING
    match type.kind:
        case "number":
            return str(int(value))
        case "truth":
            return "true" if value else "false"
        case "offset":
            return offsets.name_of(value)
        case "range":
            return "{}..{}".format(*value)
        case "zone":
            return write_value(components, CELLS, value[1], me, comma)
        case "steps":
            return "|".join(map(offsets.name_of, offsets.in_order(value))) or "{}"
        case "set":
            return "{" + comma.join(write_value(components, member, i, me) for i in masks.members(value)) + "}"
        case "list":
            return "[" + comma.join(write_value(components, member, item, me, comma) for item in value) + "]"
    return "nothing"


def write_wording(components: Components, wording: Wording, values: Iterable[Any], me: int | None = None) -> str:
    remaining = iter(values)
    return "".join(
        part if isinstance(part, str) else write_value(components, part, next(remaining), me) for part in wording
    )


def plain_value(components: Components, type: Type, value: Any, me: int | None = None) -> Any:
    """A number, a bool, a name, None for `nothing`, or a tuple of those for a set or a pattern."""
    match type.kind:
        case "number":
            return int(value)
        case "truth":
            return bool(value)
        case "steps":
            return tuple(map(offsets.name_of, offsets.in_order(value)))
        case "set":
            return tuple(plain_value(components, type.member or type, i, me) for i in masks.members(value))
    return None if type.kind in types.SINGLES and value < 0 else write_value(components, type, value, me)

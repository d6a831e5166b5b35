"""Values as text, and as plain Python values."""

from collections.abc import Iterable, Sequence
from typing import Any

from rulespec.program import masks, offsets, types
from rulespec.program.code import Wording
from rulespec.program.components import Components, Zone
from rulespec.program.types import CELLS, Type


def zone_at(components: Components, slot: int) -> tuple[Zone, int, int]:
    """Finds a slot's zone, the seat whose part of it this is, and its number from 1."""
    zone = next(zone for zone in reversed(components.zones.values()) if zone.first <= slot)
    seat, index = divmod(slot - zone.first, zone.size)
    return zone, seat, index + 1


def cell_name(components: Components, cell: int, me: int | None = None) -> str:
    """Names a cell. Another player's slot has that player's name in front."""
    if cell < components.grid.size:
        return components.grid.name_of(cell)
    zone, seat, number = zone_at(components, cell)
    owner = f"{components.players[seat].name}." if zone.per_player and seat != me else ""
    return f"{owner}{zone.name}{number}"


def names_of(components: Components, type: Type, spelled: bool = False) -> Sequence[str]:
    """Lists the names of the players, the kinds or an enum's values. `spelled` gives the last two by their `as`."""
    if type.kind == "player":
        return [player.name for player in components.players]
    if type.kind == "kind":
        return [kind.spelling if spelled else kind.name for kind in components.kinds.values()]
    return (components.spellings if spelled else components.enums)[type.name]


def write_value(components: Components, type: Type, value: Any, me: int | None = None, spelled: bool = False) -> str:
    """Writes a value as a rule file would; or `spelled`, as steps and positions do, with no spaces."""
    if type.kind in types.SINGLES and value >= 0:
        index: int = value
        return cell_name(components, index, me) if type.kind == "cell" else names_of(components, type, spelled)[index]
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
            return write_value(components, CELLS, value[1], me, spelled)
        case "steps":
            return "|".join(map(offsets.name_of, offsets.in_order(value))) or "{}"
        case "set" | "list":
            member, items = type.member or types.NOTHING, masks.members(value) if type.kind == "set" else value
            texts = [write_value(components, member, item, me, spelled) for item in items]
            if spelled and texts and runs_together(components, type):
                return "".join(texts)
            return ("{%s}" if type.kind == "set" else "[%s]") % ("," if spelled else ", ").join(texts)
    return "nothing"


def runs_together(components: Components, type: Type) -> bool:
    """Tells whether a set is written like `KQk`: it is, if `as` spells each value of its enum with one character."""
    if type.kind != "set" or not type.member or type.member.kind != "enum":
        return False
    names, spellings = components.enums[type.member.name], components.spellings[type.member.name]
    return names != spellings and all(len(spelling) == 1 for spelling in spellings)


def write_wording(
    components: Components, wording: Wording, values: Iterable[object], me: int | None = None, spelled: bool = False
) -> str:
    remaining = iter(values)
    return "".join(
        part if isinstance(part, str) else write_value(components, part, next(remaining), me, spelled)
        for part in wording
    )


def plain_value(components: Components, type: Type, value: Any, me: int | None = None) -> Any:
    """Converts a value to a number, a bool, a name, None for `nothing`, or a tuple of those for a set or a pattern."""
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

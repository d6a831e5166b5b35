"""Values as text, and as plain Python values."""

from collections.abc import Iterable, Sequence
from typing import Any

from rulespec.program import masks, offsets, types
from rulespec.program.code import Wording
from rulespec.program.components import Components, Zone
from rulespec.program.types import CELLS, Type

NONE = "none"


def zone_at(components: Components, slot: int) -> tuple[Zone, int, int]:
    """Finds a slot's zone, the seat whose part of it this is, and its number from 1."""
    zone = next(zone for zone in reversed(components.zones.values()) if zone.first <= slot)
    seat, index = divmod(slot - zone.first, zone.size)
    return zone, seat, index + 1


def cell_name(components: Components, cell: int, me: int | None = None) -> str:
    """Names a cell, as that player does or else the first. Another player's slot has that player's name in front."""
    if cell < components.grid.size:
        own = components.cell_names[max(0, me or 0)] if components.cell_names else {}
        return own.get(cell) or components.grid.name_of(cell)
    if cell < components.first_slot:
        return components.borders[cell - components.grid.size].names[0]
    if components.stacks and cell >= components.stacks.first:
        return f"covered{cell - components.stacks.first + 1}"
    zone, seat, number = zone_at(components, cell)
    owner = f"{components.players[seat].name}." if zone.per_player and seat != me else ""
    return f"{owner}{zone.name}{number}"


def shown_name(components: Components, cell: int, me: int | None = None) -> str:
    """Names a cell as that player is shown it."""
    grid, looks = components.grid, components.looks
    if grid.size <= cell < components.first_slot and (link := components.borders[cell - grid.size]).links:
        return "–".join(shown_name(components, end, me) for end, _ in link.sightings)
    own = looks.cell_names[max(0, me or 0)].get(cell) if looks.cell_names else None
    return own or (looks.called(grid.names[cell]) if cell in grid.names else cell_name(components, cell, me))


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
        case "run":
            texts = [write_value(components, type.member or type, item, me, spelled) for item in items_of(type, value)]
            return ("" if spelled and all(len(text) <= 1 for text in texts) else "," if spelled else ", ").join(texts)
        case "set" | "list":
            texts = [write_word(components, type.member or type, it, me, spelled) for it in items_of(type, value)]
            if spelled and texts and runs_together(components, type):
                return "".join(texts)
            return ("{%s}" if type.kind == "set" else "[%s]") % ("," if spelled else ", ").join(texts)
    return "nothing"


def write_word(components: Components, type: Type, value: Any, me: int | None = None, spelled: bool = True) -> str:
    """Writes a value where it must leave a trace: one that is spelled as no text is given by its name."""
    return write_value(components, type, value, me, spelled) or write_value(components, type, value, me)


def write_choice(components: Components, type: Type, value: Any, me: int | None = None, spelled: bool = True) -> str:
    """Writes the answer to a `choose`. A set has no braces, and the empty one is `none`."""
    if type.kind != "set" or not type.member:
        return write_value(components, type, value, me, spelled)
    return ",".join(write_word(components, type.member, member, me, spelled) for member in masks.members(value)) or NONE


def items_of(type: Type, value: Any) -> Sequence[Any]:
    """Lists the members of a set, or the items of a list or a run."""
    items: Sequence[Any] = masks.members(value) if type.kind == "set" else value
    return items[items[0] : 0 : -1] if type.kind == "run" else items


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

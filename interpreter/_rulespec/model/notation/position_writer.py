"""Writing position text."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from _rulespec.model.pieces import identity_at, kind_of, letter_of
from rulespec.program.components import FACE_DOWN, MOVER, RETIRED, Components
from rulespec.program.masks import mask_of
from rulespec.program.notation import write_value
from rulespec.program.types import NOWHERE, PLAYERS, SINGLES


def rows_of(components: Components) -> list[range]:
    """From north to south."""
    grid = components.grid
    return [range(row * grid.width, (row + 1) * grid.width) for row in reversed(range(grid.height))]


def zones_of(components: Components) -> dict[str, range]:
    """A `per player` zone once for each player, as `red.hand`."""
    parts = {}
    for zone in components.zones.values():
        owners = [f"{player.name}." for player in components.players] if zone.per_player else [""]
        for seat, owner in enumerate(owners):
            parts[owner + zone.name] = range(zone.first + seat * zone.size, zone.first + (seat + 1) * zone.size)
    return parts


def write_position(components: Components, data: Sequence[Any], unseen: int = 0) -> str:
    """The pieces on the cells of `unseen` are written as unknown."""

    def run(cells: range) -> str:
        pieces = ("(?)" if unseen >> cell & 1 else _piece(components, data, cell) for cell in cells)
        return "".join(
            "".join(group) if filled else str(len(list(group))) for filled, group in itertools.groupby(pieces, bool)
        )

    board = ["/".join(map(run, rows_of(components)))] if components.grid.size else []
    zones = [f"{name}={run(slots)}" for name, slots in zones_of(components).items()]
    return " ".join([*board, components.players[data[MOVER]].spelling, *_variables(components, data), *zones])


def _variables(components: Components, data: Sequence[Any]) -> Iterator[str]:
    for field in components.variables.values():
        for slot in components.slots_of(field):
            is_blank = data[slot] == (NOWHERE if field.type.kind in SINGLES else 0)
            yield (is_blank and field.blank) or write_value(components, field.type, data[slot], spelled=True)
    if data[RETIRED]:
        yield f"~retired={write_value(components, PLAYERS, data[RETIRED], spelled=True)}"


def _piece(components: Components, data: Sequence[Any], cell: int) -> str:
    identity = identity_at(components, data, cell)
    if identity is None:
        return ""
    kind = kind_of(components, identity)
    details = [
        f"{field.name}={write_value(components, field.type, value, spelled=True)}"
        for field, value in zip(kind.attributes.values(), identity.attributes, strict=True)
        if value != field.default
    ]
    if components.pools is not None and data[FACE_DOWN] >> cell & 1:
        unseen = components.per_player(components.unseen)
        seen = mask_of(seat for seat, slot in enumerate(unseen) if not data[slot] >> cell & 1)
        details.append("~down")
        details += [f"~seen={write_value(components, PLAYERS, seen, spelled=True)}"] * bool(seen)
        details += [f"~pool={data[components.pools + cell]}"] * bool(data[components.pools + cell])
    owner = "" if identity.owner == NOWHERE else components.players[identity.owner].name + "."
    return (not details and letter_of(kind, identity.owner)) or f"({';'.join([owner + kind.name, *details])})"

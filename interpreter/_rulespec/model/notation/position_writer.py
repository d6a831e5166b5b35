"""Writes position text."""

import itertools
from collections.abc import Iterator

from _rulespec.engines.dealing import front_at
from _rulespec.model.pieces import letter_of
from _rulespec.model.rules import Rules
from rulespec.program.components import Components
from rulespec.program.masks import mask_of
from rulespec.program.notation import write_value
from rulespec.program.schema import Data
from rulespec.program.slots import FACE_DOWN, FILLED, MOVER, RETIRED
from rulespec.program.types import NOWHERE, PLAYERS, SINGLES


def write_position(rules: Rules, data: Data, unseen: int = 0) -> str:
    """Writes the board, the mover, the vars and the zones. The pieces on the cells of `unseen` are unknown."""

    def run(cells: range) -> str:
        pieces = ("(?)" if unseen >> cell & 1 else _piece(rules.components, data, cell) for cell in cells)
        groups = itertools.groupby(pieces, bool)
        return "".join("".join(group) if filled else str(len(list(group))) for filled, group in groups)

    board = ["/".join(map(run, rules.topology.rows))] if rules.topology.rows else []
    zones = [f"{part.name}={run(part.cells)}" for part in rules.topology.zones]
    return " ".join([*board, rules.components.players[data[MOVER]].spelling, *_variables(rules, data), *zones])


def _variables(rules: Rules, data: Data) -> Iterator[str]:
    for field in rules.schema.variables:
        blank = field.declared.blank if field.declared else ""
        for slot in field.slots:
            is_blank = data[slot] == (NOWHERE if field.type.kind in SINGLES else 0)
            yield (is_blank and blank) or write_value(rules.components, field.type, data[slot], spelled=True)
    if data[RETIRED]:
        yield f"~retired={write_value(rules.components, PLAYERS, data[RETIRED], spelled=True)}"


def _piece(components: Components, data: Data, cell: int) -> str:
    if not data[FILLED] >> cell & 1:
        return ""
    front = front_at(components, data, cell)
    kind = front.kind_in(components)
    details = [
        f"{field.name}={write_value(components, field.type, value, spelled=True)}"
        for field, value in zip(kind.attributes.values(), front.attributes, strict=True)
        if value != field.default
    ]
    if components.pools is not None and data[FACE_DOWN] >> cell & 1:
        details.append("~down")
        unseen = components.per_player(components.unseen)
        if seen := mask_of(seat for seat, slot in enumerate(unseen) if not data[slot] >> cell & 1):
            details.append(f"~seen={write_value(components, PLAYERS, seen, spelled=True)}")
        if pool := data[components.pools + cell]:
            details.append(f"~pool={pool}")
    owner = "" if front.owner == NOWHERE else components.players[front.owner].name + "."
    return (not details and letter_of(kind, front.owner)) or f"({';'.join([owner + kind.name, *details])})"

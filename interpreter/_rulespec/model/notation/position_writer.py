"""Writes position text."""

import itertools
from collections.abc import Collection, Iterator, Mapping

from _rulespec.engines.dealing import front_at
from _rulespec.model.pieces import letter_of, type_of
from _rulespec.model.rules import Rules
from rulespec.program.components import Components
from rulespec.program.masks import mask_of
from rulespec.program.notation import write_value, write_word
from rulespec.program.schema import Data, StateField
from rulespec.program.slots import FACE_DOWN, FILLED, MOVER, RETIRED
from rulespec.program.types import NOWHERE, PLAYERS


def write_position(
    rules: Rules, data: Data, unseen: Mapping[int, dict[str, int]] = {}, unknown: Collection[int] = ()
) -> str:
    """Writes the board, the mover, the vars and the zones.

    Of the `unseen` pieces only those aspects are known, and of the vars in the `unknown` slots nothing.
    """
    components = rules.components

    covered = stacks.covered_in(data) if (stacks := rules.components.stacks) else {}

    def pile(cell: int) -> str:
        cells = *reversed(covered.get(cell, ())), cell
        pieces = "".join(
            _unseen(components, unseen[it]) if it in unseen else _piece(components, data, it) for it in cells
        )
        return f"[{pieces}]" if cell in covered else pieces

    def run(cells: range) -> str:
        groups = itertools.groupby(map(pile, cells), bool)
        return "".join("".join(group) if filled else str(len(list(group))) for filled, group in groups)

    board = ["/".join(map(run, rules.topology.rows))] if rules.topology.rows else []
    named = [
        f"{rules.topology.names[cell]}={pile(cell)}" for cell in rules.topology.borders if data[FILLED] >> cell & 1
    ]
    named += (*_tables(rules, data, unknown), *(f"{part.name}={run(part.cells)}" for part in rules.topology.zones))
    return " ".join([*board, rules.components.players[data[MOVER]].spelling, *_variables(rules, data, unknown), *named])


def _value(components: Components, field: StateField, value: int) -> str:
    is_blank = value == field.type.blank
    return (is_blank and field.declared and field.declared.blank) or write_word(components, field.type, value)


def _tables(rules: Rules, data: Data, unknown: Collection[int]) -> Iterator[str]:
    for name, (field, keys, slots) in rules.schema.tables.items():
        changed = (
            (key, data[at])
            for key, start, at in zip(keys.members, keys.starts, slots, strict=True)
            if data[at] != start
        )
        entries = (
            f"{write_word(rules.components, keys.type, key)}:{_value(rules.components, field, it)}"
            for key, it in changed
        )
        yield f"{name}={'?' if slots.start in unknown else ';'.join(entries)}"


def _variables(rules: Rules, data: Data, unknown: Collection[int]) -> Iterator[str]:
    for field in (field for field in rules.schema.variables if not field.keys):
        yield from ("?" if slot in unknown else _value(rules.components, field, data[slot]) for slot in field.slots)
    if data[RETIRED]:
        yield f"~retired={write_value(rules.components, PLAYERS, data[RETIRED], spelled=True)}"


def _unseen(components: Components, glimpse: dict[str, int]) -> str:
    known = (f";{it.lstrip('.')}={write_word(components, type_of(components, it), glimpse[it])}" for it in glimpse)
    return f"(?{''.join(known)})"


def _piece(components: Components, data: Data, cell: int) -> str:
    if not data[FILLED] >> cell & 1:
        return ""
    front = front_at(components, data, cell)
    kind = front.kind_in(components)
    details = [
        f"{field.name}={write_word(components, field.type, value)}"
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
        if components.concealed is not None and data[components.concealed] >> cell & 1:
            details.append("~unseen")
        for aspect, first in components.glimpses.items():
            if shown := mask_of(seat for seat in range(len(unseen)) if data[first + seat] >> cell & 1):
                details.append(f"~seen.{aspect.lstrip('.')}={write_value(components, PLAYERS, shown, spelled=True)}")
    owner = "" if front.owner == NOWHERE else components.players[front.owner].name + "."
    return (not details and letter_of(kind, front.owner)) or f"({';'.join([owner + kind.name, *details])})"

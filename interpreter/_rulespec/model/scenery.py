"""What a scene holds besides its pieces: shades, fences, panels, the order of hands, and dice."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from _rulespec.model.reading import Reader, Unknown
from _rulespec.model.rules import Rules
from _rulespec.model.snapshot import Snapshot
from _rulespec.model.wording import text_of
from _rulespec.model.words import in_words, sentence_case
from rulespec.errors import RulesError
from rulespec.program.looks import Hole, Look
from rulespec.program.masks import members
from rulespec.program.notation import NONE, write_word
from rulespec.program.schema import StateField
from rulespec.program.types import CELL, TRUTH


def _values(reader: Reader, looks: list[Look]) -> Iterator[list[Any]]:
    """Works out each look's holes: once, or for each player if it depends on `me`."""
    for look in looks:
        for me in [(seat,) for seat in range(len(reader.rules.players))] if look.reads else [()]:
            with suppress(RulesError, Unknown):
                if reader.holds(look, me):
                    yield [reader.value(hole, me) for hole in look.parts if isinstance(hole, Hole)]


@functools.lru_cache(maxsize=256)
def _cells(mask: int) -> frozenset[int]:
    return frozenset(members(mask))


def shades(reader: Reader) -> dict[int, str]:
    rules, found = reader.rules, dict[int, str]()
    for cells, seat in _values(reader, rules.components.looks.shades):
        found |= dict.fromkeys(_cells(cells & rules.components.places), rules.players[seat] if seat >= 0 else "")
    return found


def fences(reader: Reader) -> tuple[frozenset[int], ...]:
    board, found = reader.rules.topology.grid.cells, list[int]()
    for regions in _values(reader, reader.rules.components.looks.fences):
        found += (mask & board for each in regions for mask in (each if isinstance(each, tuple) else [each]))
    return tuple(_cells(mask) for mask in dict.fromkeys(found) if mask)


def panels(reader: Reader) -> dict[str, tuple[str, ...]]:
    rules, snapshot = reader.rules, reader.snapshots[0]
    looks, lines = rules.components.looks, {name: list[str]() for name in ("", *rules.players)}
    for look in looks.panels:
        for seat, name in enumerate(rules.players if look.reads else [""]):
            lines[name].append(text_of(reader, look, (seat,)[: len(look.reads)], seat if name else None))
    for field in (field for field in rules.schema.variables if field.name not in looks.quiet):
        for seat, name in enumerate(
            () if _is_on_the_board(rules, field) else rules.players if field.per_player else [""]
        ):
            lines[name].append(f"{looks.called(field.name)}: {_worded(snapshot, field, seat)}")
    for name in snapshot.retired:
        lines[name].append("out of the game")
    return {name: tuple(sentence_case(line) for line in found if line) for name, found in lines.items()}


def _is_on_the_board(rules: Rules, field: StateField) -> bool:
    keys = field.keys
    return bool(keys and keys.type == CELL and keys.members[-1] < rules.components.first_slot and not field.per_player)


def _worded(snapshot: Snapshot, field: StateField, seat: int) -> str:
    """Words a var. Of one with keys, it leaves out those that hold 0, `false`, `nothing` or no member."""
    components, values = snapshot.rules.components, [snapshot.data[slot] for slot in field.slots_of(seat)]
    if field.slots_of(seat).start in snapshot.unknown:
        return "?"
    if not (keys := field.keys):
        return in_words(components, field.type, *values)
    entries = [
        (in_words(components, keys.type, key, seat), it)
        for key, it in zip(keys.members, values, strict=True)
        if it != field.type.blank
    ]
    texts = (key if field.type == TRUTH else f"{key} ({in_words(components, field.type, it)})" for key, it in entries)
    return ", ".join(texts) or NONE


def has_notes(rules: Rules) -> bool:
    """Tells whether a var is shown on the cells of the grid."""
    size, quiet = rules.topology.grid.size, rules.components.looks.quiet
    shown = (field for field in rules.schema.variables if field.name not in quiet and _is_on_the_board(rules, field))
    return any(field.keys and field.keys.members[0] < size for field in shown)


def notes(snapshot: Snapshot) -> dict[int, str]:
    """Writes each place's vars, where they do not hold 0, `false`, `nothing` or no member."""
    rules, found = snapshot.rules, defaultdict[int, list[str]](list)
    looks = rules.components.looks
    for field in rules.schema.variables:
        is_known = field.slots.start not in snapshot.unknown
        if field.keys and _is_on_the_board(rules, field) and field.name not in looks.quiet and is_known:
            for cell, value in zip(field.keys.members, snapshot.data[field.run], strict=True):
                if value != field.type.blank:
                    is_flag = field.type == TRUTH
                    found[cell].append(
                        looks.called(field.name) if is_flag else write_word(rules.components, field.type, value)
                    )
    return {cell: " ".join(texts) for cell, texts in found.items()}


@functools.lru_cache(maxsize=64)
def captions(rules: Rules, viewer: str | None) -> dict[int, str]:
    topology, looks = rules.topology, rules.components.looks
    if not topology.has_captions:
        return looks.captions
    named = members(topology.grid.cells) if topology.grid.names else {cell for own in looks.cell_names for cell in own}
    return {cell: topology.shown(cell, viewer) for cell in named} | looks.captions


def window(snapshot: Snapshot) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """Crops an endless table to its pieces, with a cell to spare all round; at first, to its middle."""
    topology, grid = snapshot.rules.topology, snapshot.rules.topology.grid
    if not grid.is_endless:
        return None
    cells = [*members(snapshot.filled & grid.cells)]
    cells += (cell for at, it in topology.borders.items() if snapshot.filled >> at & 1 for cell, _ in it.sightings)

    def around(used: set[int], side: int) -> tuple[int, ...]:
        lines = sorted(used) or [side // 2]
        gap, first = max(
            ((line - before - 1) % side, line) for before, line in zip([lines[-1], *lines], lines, strict=False)
        )
        return tuple((first - 1 + step) % side for step in range(min(side, side - gap + 2)))

    return around({cell % grid.width for cell in cells}, grid.width), around(
        {cell // grid.width for cell in cells}, grid.height
    )


def slots(snapshot: Snapshot) -> Mapping[str, tuple[int, ...]]:
    """Orders each zone's filled slots. Where it is `sorted by`, the unseen pieces come last, as they lie."""
    components, found = snapshot.rules.components, {}

    def place(order: tuple[str, ...], cell: int) -> tuple[int, ...]:
        if not (front := snapshot.front_at(cell)):
            return (1,)
        values = dict(zip(front.kind_in(components).attributes, front.attributes, strict=True))
        return 0, *(({"kind": front.kind, "owner": front.owner} | values).get(name, 0) for name in order)

    for part in snapshot.rules.topology.zones:
        cells = [cell for cell in part.cells if snapshot.filled >> cell & 1]
        if order := components.looks.orders.get(part.zone):
            cells.sort(key=functools.partial(place, order))
        found[part.name] = tuple(cells)
    return found


def dice(snapshot: Snapshot) -> tuple[int, ...]:
    """Lists the rolled numbers that the last step's `say`s printed. One that another `say` repeats counts once."""
    found, last = [], dict[int, tuple[object, int]]()
    for line in snapshot.chapter.said:
        for roll, index in line.dice:
            wording, value = last.get(roll, (line.wording, 0))
            if wording == line.wording or value != line.values[index]:
                found.append(line.values[index])
                last[roll] = line.wording, line.values[index]
    return tuple(found)

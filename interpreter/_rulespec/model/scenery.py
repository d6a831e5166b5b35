"""What a scene holds besides its pieces: shades, fences, panels, the order of hands, and dice."""

import functools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from _rulespec.model.reading import Reader, Unknown
from _rulespec.model.snapshot import Snapshot
from _rulespec.model.wording import text_of
from _rulespec.model.words import in_words, sentence_case
from rulespec.errors import RulesError
from rulespec.program.looks import Hole, Look
from rulespec.program.masks import members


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
        found |= dict.fromkeys(_cells(cells & rules.topology.grid.cells), rules.players[seat] if seat >= 0 else "")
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
        for name, slot in zip(rules.players if field.per_player else [""], field.slots, strict=True):
            value = in_words(rules.components, field.type, snapshot.data[slot])
            lines[name].append(f"{looks.called(field.name)}: {value}")
    for name in snapshot.retired:
        lines[name].append("out of the game")
    return {name: tuple(sentence_case(line) for line in found if line) for name, found in lines.items()}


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

"""What can be measured in a position without knowing the game."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from _rulespec.model.position import Position
from rulespec.program.masks import members
from rulespec.program.schema import Schema, Shape, Use
from rulespec.program.slots import ENDING, RESTING_AT, WINNERS

# A step that changes more cells than this is new for how many it changed, not for which.
FEW_CELLS = 4


class _Measured(NamedTuple):
    sets: list[int]
    numbers: list[int]
    arrays: list[slice]


@lru_cache(maxsize=64)
def _measured(schema: Schema) -> _Measured:
    found = _Measured([], [], [])
    for field in (field for field in schema.fields if Use.SEARCH in field.uses):
        if field.shape == Shape.ARRAY:
            found.arrays.append(field.run)
        else:
            (found.sets if field.type.kind in ("set", "steps") else found.numbers).extend(field.slots)
    return found


def measures(position: Position) -> list[int]:
    """Lists the size of each set of pieces or var, and the value of each other var."""
    (sets, numbers, _), data = _measured(position.rules.schema), position.data
    return [*(data[slot].bit_count() for slot in sets), *(data[slot] for slot in numbers)]


def facts(before: Position, after: Position) -> Iterator[Hashable]:
    """Yields the small facts that a step has brought about: a piece on a cell, a count, a var's value."""
    (sets, numbers, arrays), old, new = _measured(after.rules.schema), before.data, after.data
    yield new[RESTING_AT], new[ENDING], new[WINNERS]
    for slot in sets:
        if changed := old[slot] ^ new[slot]:
            yield slot, "count", new[slot].bit_count()
            yield slot, "changed", changed.bit_count()
            for cell in members(changed) if changed.bit_count() <= FEW_CELLS else ():
                yield slot, cell, new[slot] >> cell & 1
    for slot in numbers:
        if old[slot] != new[slot]:
            yield slot, "value", new[slot]
    for cells in arrays:
        if old[cells] != new[cells]:
            yield from ((cells.start, "value", b) for a, b in zip(old[cells], new[cells], strict=True) if a != b)

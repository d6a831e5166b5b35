"""What can be measured in a state without knowing the game, and how new a state is."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from _rulespec.engines.plain.runtime import Data
from _rulespec.testing.search.tree import TreeNode
from rulespec.program.components import ENDING, FACE_DOWN, FILLED, RESTING_AT, WINNERS, Components
from rulespec.program.masks import members

# A step that changes more cells than this is new for how many it changed, not for which.
FEW_CELLS = 4


class Slots(NamedTuple):
    """Where a state keeps its sets and its numbers."""

    masks: list[int]
    numbers: list[int]
    attributes: list[int]


@lru_cache(maxsize=64)
def slots_of(components: Components) -> Slots:
    masks = [FILLED, *components.per_player(components.owners)] if components.kinds else []
    masks += [kind.slot for kind in components.kinds.values() if len(components.kinds) > 1]
    masks += [] if components.unseen is None else [FACE_DOWN]
    numbers: list[int] = []
    for field in components.variables.values():
        (masks if field.type.kind in ("set", "steps") else numbers).extend(components.slots_of(field))
    return Slots(masks, numbers, [field.slot for field in components.attributes.values()])


def distance(components: Components, one: Data, other: Data) -> int:
    masks, numbers, attributes = slots_of(components)
    apart: int = sum((one[slot] ^ other[slot]).bit_count() for slot in masks)
    apart += sum(abs(one[slot] - other[slot]) for slot in numbers)
    for first in attributes:
        cells = slice(first, first + components.cell_count)
        if one[cells] != other[cells]:
            apart += sum(a != b for a, b in zip(one[cells], other[cells], strict=True))
    return apart


class Novelty:
    """Remembers the small facts that steps have brought about: a piece on a cell, a count, a var's value."""

    def __init__(self) -> None:
        self.seen: Counter[Hashable] = Counter()

    def visit(self, node: TreeNode) -> float:
        """How rare the facts of the last step were."""
        seen, rarity = self.seen, 0.0
        node.arena.meter.spent += 15
        for fact in _facts(node):
            times = seen[fact] = seen[fact] + 1
            rarity += 1 / (times * times)
        return rarity


def _facts(node: TreeNode) -> Iterator[Hashable]:
    if not node.parent or not node.data:
        return
    old, new, components = node.parent.data, node.data, node.game._program.components
    masks, numbers, attributes = slots_of(components)
    yield new[RESTING_AT], new[ENDING], new[WINNERS]
    for slot in masks:
        if changed := old[slot] ^ new[slot]:
            yield slot, "count", new[slot].bit_count()
            yield slot, "changed", changed.bit_count()
            for cell in members(changed) if changed.bit_count() <= FEW_CELLS else ():
                yield slot, cell, new[slot] >> cell & 1
    for slot in numbers:
        if old[slot] != new[slot]:
            yield slot, "value", new[slot]
    for first in attributes:
        cells = slice(first, first + components.cell_count)
        if old[cells] != new[cells]:
            yield from ((first, "value", b) for a, b in zip(old[cells], new[cells], strict=True) if a != b)

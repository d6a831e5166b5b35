"""What a face-down piece hides, and dealing anew the pieces that a player has not seen."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from rulespec.program.components import Components, Kind
from rulespec.program.masks import members
from rulespec.program.schema import Data, Draft, Schema, clear
from rulespec.program.slots import FILLED, GENERATOR, KINDS
from rulespec.program.types import NOWHERE


class Front(NamedTuple):
    """The side of a piece that says what it is. The kind is its index."""

    kind: int
    owner: int
    attributes: tuple[int, ...]

    def kind_in(self, components: Components) -> Kind:
        return components.kinds_in_order[self.kind]


class Pool(NamedTuple):
    """Cells whose pieces a player cannot tell apart, and the fronts that lie on them."""

    cells: list[int]
    fronts: list[Front]


Shuffle = Callable[[list[Front]], object]


def front_at(components: Components, data: Data | Draft, cell: int) -> Front:
    """Reads the piece on a cell that holds one."""
    kind = next(kind for kind in components.kinds.values() if data[kind.slot] >> cell & 1)
    owners = (seat for seat, slot in enumerate(components.per_player(components.owners)) if data[slot] >> cell & 1)
    attributes = tuple(data[field.slot + cell] for field in kind.attributes.values())
    return Front(kind.slot - KINDS, next(owners, NOWHERE), attributes)


def put_front(components: Components, draft: Draft, cell: int, front: Front) -> None:
    """Writes a piece on a cell whose front is blank. Leaves alone which way up it lies, and who has seen it."""
    kind, bit = front.kind_in(components), 1 << cell
    draft[FILLED] |= bit
    draft[kind.slot] |= bit
    if front.owner != NOWHERE:
        draft[components.owners + front.owner] |= bit
    for field, value in zip(kind.attributes.values(), front.attributes, strict=True):
        draft[field.slot + cell] = value


def replace_front(components: Components, draft: Draft, cell: int, old: Front, new: Front) -> None:
    """Makes the piece on a cell another one."""
    kind, bit = old.kind_in(components), 1 << cell
    if old.kind == new.kind and old.owner == new.owner:
        for field, value in zip(kind.attributes.values(), new.attributes, strict=True):
            draft[field.slot + cell] = value
        return
    for slot in (kind.slot, *components.per_player(components.owners)):
        draft[slot] &= ~bit
    for field in kind.attributes.values():
        draft[field.slot + cell] = 0
    put_front(components, draft, cell, new)


def pools_of(components: Components, data: Data, unseen: int) -> list[Pool]:
    """Groups the pieces on those cells by their pools. Each front is in the place of its cell."""
    pools = defaultdict[int, list[int]](list)
    for cell in members(unseen):
        pools[data[(components.pools or 0) + cell]].append(cell)
    return [Pool(cells, [front_at(components, data, cell) for cell in cells]) for cells in pools.values()]


def dealt(components: Components, draft: Draft, pools: list[Pool], shuffle: Shuffle, seed: int) -> Data:
    """Fills in a censored state: each pool's fronts in a new order, and a seed for the chance to come."""
    draft[GENERATOR] = seed
    for pool in pools:
        shuffle(fronts := pool.fronts.copy())
        for cell, front in zip(pool.cells, fronts, strict=True):
            put_front(components, draft, cell, front)
    return tuple(draft)


def redealt(components: Components, schema: Schema, data: Data, unseen: int, shuffle: Shuffle, seed: int) -> Data:
    """Deals the pieces on those cells anew, each within its pool."""
    draft = list(data)
    clear(draft, unseen, schema.secret_masks, schema.secret_arrays)
    return dealt(components, draft, pools_of(components, data, unseen), shuffle, seed)

"""Says of each field of a state what shape it has, who may see it, and where it counts.

Observations, the keys that tell positions apart, position text, planes and diffs are loops over these fields. A new
part of the state is declared here once.
"""

import enum
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from rulespec.program import slots
from rulespec.program.components import Components, Field, Keys
from rulespec.program.masks import members
from rulespec.program.types import CELLS, NOWHERE, NUMBER, PLAYER, PLAYERS, Type

# A state: the fields below, and then the locals that live from one step to the next. A draft is one being changed.
Data = tuple[Any, ...]
Draft = list[Any]
# A field is one value, a mask with a bit for each cell, or an array with a value for each cell.
Shape = enum.Enum("Shape", "VALUE MASK ARRAY")
Seen = enum.Enum("Seen", "BY_ALL WITH_THE_PIECE BY_ITS_PLAYER BY_NOBODY")


class Use(enum.Flag):
    """What a field counts toward."""

    NONE = 0
    POSITION = enum.auto()  # whether two positions are equal
    OBSERVATION = enum.auto()  # whether two observations are
    REPETITION = enum.auto()  # whether the rules see a position come again
    LAYOUT = enum.auto()  # whether they see the pieces alone do so
    DIFF = enum.auto()  # whether two sets of rules have played alike
    PLANES = enum.auto()  # what a learner is given
    SEARCH = enum.auto()  # how new a position is to a search for faults, and how far from another
    ALL = POSITION | OBSERVATION | REPETITION | LAYOUT | DIFF | PLANES | SEARCH


class StateField(NamedTuple):
    """One field, with a slot for each player, cell or key if it has several. `declared` is its var or attribute."""

    name: str
    type: Type
    slots: range
    uses: Use
    shape: Shape = Shape.VALUE
    seen: Seen = Seen.BY_ALL
    per_player: bool = False
    declared: Field | None = None

    @property
    def run(self) -> slice:
        return slice(self.slots.start, self.slots.stop)

    @property
    def keys(self) -> Keys | None:
        return self.declared.keys if self.declared else None

    def slots_of(self, seat: int) -> range:
        """Gives one player's slots, or all of them if it is not `per player`."""
        each = self.declared.each if self.declared else 1
        return self.slots[seat * each : (seat + 1) * each] if self.per_player else self.slots

    def hidden_from(self, seat: int) -> list[int]:
        """Lists the slots that the player never sees. A watcher's seat is below 0."""
        own = self.slots_of(seat) if self.seen == Seen.BY_ITS_PLAYER and seat >= 0 else ()
        return [slot for slot in self.slots if slot not in own and self.seen in (Seen.BY_ITS_PLAYER, Seen.BY_NOBODY)]


class Schema:
    """The fields of one game's states. A counter that no rule reads tells no two positions apart."""

    def __init__(self, components: Components, reads_turns: bool = True, has_chance: bool = True) -> None:
        self.pieces, self.variables = tuple(_of_pieces(components)), tuple(_of_variables(components))
        self.stacks = tuple(_of_stacks(components))
        self.fields = (*_of_the_course(reads_turns, has_chance), *self.pieces, *self.stacks, *self.variables)
        self.fields += tuple(_of_choosing_together(components))
        # What travels with a piece, and of that, what it hides when it lies face down.
        self.piece_masks, self.piece_arrays = _masks_and_arrays(self.pieces)
        self.secret_masks, self.secret_arrays = _masks_and_arrays(f for f in self.pieces if f.seen != Seen.BY_ALL)
        self.idle = [slot for field in self.fields if Use.POSITION not in field.uses for slot in field.slots]
        # Each var that has keys, or each player's part of it, by its name in position text.
        self.tables = {
            f"{owner}{field.name}": (field, field.keys, field.slots_of(seat))
            for field in self.variables
            if field.keys
            for seat, owner in enumerate([f"{p.name}." for p in components.players] if field.per_player else [""])
        }
        self._slots: dict[Use, tuple[int, ...]] = {}
        self.set_slots = {
            slot for it in self.fields if it.type.kind == "set" and it.shape != Shape.ARRAY for slot in it.slots
        }
        # For each seat, and last for a watcher: the slots that they never see.
        self.private = [
            [slot for field in self.fields for slot in field.hidden_from(seat)]
            for seat in (*range(len(components.players)), NOWHERE)
        ]
        # What a front is made of, by the name under which it can be shown alone.
        self.aspects: dict[str, tuple[list[int], list[int]]] = {
            "kind": ([kind.slot for kind in components.kinds.values()], []),
            "owner": ([*components.per_player(components.owners)], []),
        } | {f".{name}": ([], [field.slot]) for name, field in components.attributes.items()}

    def slots_for(self, use: Use) -> tuple[int, ...]:
        if use not in self._slots:
            self._slots[use] = tuple(slot for field in self.fields if use in field.uses for slot in field.slots)
        return self._slots[use]

    def key(self, data: Sequence[Any]) -> Data:
        """Gives what is equal for two states when the same steps would take them through the same game."""
        key = list(data)
        for slot in self.idle:
            key[slot] = 0
        if key[slots.ENDING] >= 0:
            key[slots.GENERATOR] = 0
        return tuple(key)


def clear(draft: Draft, cells: int, masks: Iterable[int], arrays: Iterable[int]) -> None:
    """Zeroes those cells, in those masks and arrays."""
    for slot in masks:
        draft[slot] &= ~cells
    emptied = members(cells)
    for first in arrays:
        for cell in emptied:
            draft[first + cell] = 0


def _masks_and_arrays(fields: Iterable[StateField]) -> tuple[list[int], list[int]]:
    fields = list(fields)
    masks = [slot for field in fields if field.shape == Shape.MASK for slot in field.slots]
    return masks, [field.slots.start for field in fields if field.shape == Shape.ARRAY]


def _run(first: int, count: int = 1) -> range:
    return range(first, first + count)


def _of_the_course(reads_turns: bool, has_chance: bool) -> Iterator[StateField]:
    told = Use.POSITION | Use.OBSERVATION
    yield StateField("resting at", NUMBER, _run(slots.RESTING_AT), told)
    yield StateField("asked", NUMBER, _run(slots.ASKED), told | Use.DIFF)
    yield StateField("mover", PLAYER, _run(slots.MOVER), told | Use.REPETITION)
    yield StateField("next mover", PLAYER, _run(slots.NEXT_MOVER), Use.POSITION)
    yield StateField("turns", NUMBER, _run(slots.TURNS), told if reads_turns else Use.NONE)
    chance = Use.POSITION if has_chance else Use.NONE
    yield StateField("generator", NUMBER, _run(slots.GENERATOR), chance, seen=Seen.BY_NOBODY)
    yield StateField("winners", PLAYERS, _run(slots.WINNERS), told | Use.DIFF)
    yield StateField("drawn", PLAYERS, _run(slots.DRAWN), told | Use.DIFF)
    yield StateField("retired", PLAYERS, _run(slots.RETIRED), told | Use.REPETITION | Use.DIFF)


def _of_pieces(parts: Components) -> Iterator[StateField]:
    secret, owners = Seen.WITH_THE_PIECE, parts.per_player(parts.owners)
    # A search has nothing to learn from masks that are always empty, or always the same as another.
    of_any, of_a_kind = (Use.ALL if len(parts.kinds) > least else ~Use.SEARCH for least in (0, 1))
    yield StateField("filled", CELLS, _run(slots.FILLED), of_any & ~Use.PLANES, Shape.MASK)
    yield StateField("pieces of", CELLS, owners, of_any, Shape.MASK, secret, per_player=True)
    for kind in parts.kinds.values():
        yield StateField(kind.name, CELLS, _run(kind.slot), of_a_kind, Shape.MASK, secret)
    for field in parts.attributes.values():
        cells = _run(field.slot, parts.cell_count)
        yield StateField(field.name, field.type, cells, Use.ALL, Shape.ARRAY, secret, declared=field)
    if parts.pools is not None:
        yield StateField("face down", CELLS, _run(slots.FACE_DOWN), Use.ALL, Shape.MASK)
        unseen, uses = parts.per_player(parts.unseen), ~(Use.SEARCH | Use.LAYOUT)
        yield StateField("unseen by", CELLS, unseen, uses, Shape.MASK, per_player=True)
        keys = Use.POSITION | Use.OBSERVATION | Use.REPETITION
        yield StateField("pool", NUMBER, _run(parts.pools, parts.cell_count), keys, Shape.ARRAY)
        if parts.concealed is not None:
            yield StateField("placed unseen", CELLS, _run(parts.concealed), uses, Shape.MASK)
        for aspect, first in parts.glimpses.items():
            name = f"{aspect.lstrip('.')} shown to"
            yield StateField(name, CELLS, parts.per_player(first), uses, Shape.MASK, per_player=True)


def _of_stacks(parts: Components) -> Iterator[StateField]:
    if stacks := parts.stacks:
        yield StateField("tall", CELLS, _run(stacks.tall), ~Use.PLANES, Shape.MASK)
        yield StateField("bottoms", CELLS, _run(stacks.bottoms), ~Use.PLANES, Shape.MASK)
        yield StateField("lifted", CELLS, _run(stacks.lifted), Use.NONE, Shape.MASK)


def _of_variables(parts: Components) -> Iterator[StateField]:
    for var in parts.variables.values():
        uses = ~(Use.LAYOUT | Use.REPETITION) if var.is_clock else ~Use.LAYOUT
        seen = Seen.BY_ALL if not var.is_secret else Seen.BY_ITS_PLAYER if var.per_player else Seen.BY_NOBODY
        yield StateField(var.name, var.type, parts.slots_of(var), uses, Shape.VALUE, seen, var.per_player, var)


def _of_choosing_together(parts: Components) -> Iterator[StateField]:
    told = Use.POSITION | Use.OBSERVATION
    if parts.together is not None:
        yield StateField("choosing together", PLAYERS, _run(parts.together), told)
    for held in parts.sealed:
        yield StateField(held.name, held.type, parts.slots_of(held), told, Shape.VALUE, Seen.BY_ITS_PLAYER, True)

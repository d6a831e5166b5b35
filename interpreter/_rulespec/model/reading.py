"""Works out the values in looks from what one player knows, and from nothing else."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from _rulespec.model.snapshot import Snapshot
from rulespec.errors import RulesError
from rulespec.program.code import Const
from rulespec.program.looks import Hole, Look
from rulespec.program.masks import mask_of, members
from rulespec.program.schema import Data


class Unknown(Exception):
    """A value hangs on a piece that the player has not seen, or on a secret var."""


class Reader:
    """Reads one snapshot; or the one after a step and then the one before, which is where `before(...)` looks."""

    def __init__(self, *snapshots: Snapshot) -> None:
        self.snapshots, self.rules = snapshots, snapshots[0].rules

    @cached_property
    def data(self) -> Data:
        return sum((snapshot.data for snapshot in self.snapshots[1:]), self.snapshots[0].data)

    def value(self, hole: Hole, arguments: tuple[int, ...]) -> Any:
        """Raises Unknown unless it is the same whatever the unseen pieces are taken for, or RulesError."""
        if isinstance(hole.function.body, Const):
            return hole.function.body.value
        evaluate = self.rules.plain_engine.evaluate
        if not any(snapshot.is_partial for snapshot in self.snapshots):
            return evaluate(hole.function, self.data, *arguments)
        values = set()
        for guess in self._guesses():
            state: Any = guess
            try:
                values.add(evaluate(hole.function, state, *arguments))
            except RulesError:
                if guess.was_needed:
                    raise Unknown from None
                raise
            if len(values) > 1:
                raise Unknown
            if not guess.was_needed:
                break
        return values.pop()

    def holds(self, look: Look, arguments: tuple[int, ...]) -> bool:
        return look.condition is None or bool(self.value(look.condition, arguments))

    def _guesses(self) -> Iterator["_Guess"]:
        components = self.rules.components
        for kind in components.kinds.values():
            yield _Guess(self.snapshots, (kind.slot,))
            for owner in () if kind.neutral else components.per_player(components.owners):
                yield _Guess(self.snapshots, (kind.slot, owner))
        # The unseen pieces may be of several kinds and owners, as `any(cat) and any(dog)` asks.
        yield _Guess(self.snapshots, tuple(self.rules.schema.secret_masks))


class _Guess:
    """A state in which each unseen piece is in those masks, of a kind and an owner. Its attributes cannot be read."""

    def __init__(self, snapshots: tuple[Snapshot, ...], masks: tuple[int, ...]) -> None:
        self._snapshot, self._masks, self._is_read = snapshots[0], masks, False
        self._earlier = _Guess(snapshots[1:], masks) if snapshots[1:] else None

    @property
    def was_needed(self) -> bool:
        return self._is_read or (self._earlier is not None and self._earlier.was_needed)

    def __getitem__(self, slot: int | slice) -> Any:
        if isinstance(slot, slice):
            # That is how the engine asks for the state before.
            return self._earlier or self
        schema, unseen, value = self._snapshot.rules.schema, self._snapshot.unseen, self._snapshot.data[slot]
        if slot in schema.secret_masks:
            self._is_read = True
            aspect = "kind" if slot in schema.aspects["kind"][0] else "owner"
            if aspect in self._snapshot.rules.components.glimpses:
                unseen = mask_of(cell for cell in members(unseen) if aspect not in self._snapshot.glimpse_at(cell))
            return value | unseen if slot in self._masks else value
        if slot in self._snapshot.unknown:
            raise Unknown
        for name, field in self._snapshot.rules.components.attributes.items():
            cell = slot - field.slot
            if cell >= 0 and unseen >> cell & 1 and f".{name}" not in self._snapshot.glimpse_at(cell):
                raise Unknown
        return value

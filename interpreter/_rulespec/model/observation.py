"""What one player knows."""

from __future__ import annotations

import functools
import random
from collections.abc import Sequence

from _rulespec.engines.dealing import Front, Pool, Shuffle, dealt, pools_of, unseen_by
from _rulespec.model.position import Position
from _rulespec.model.snapshot import Snapshot
from _rulespec.model.step import Step
from rulespec.diagnostics import Diagnostic
from rulespec.errors import PlayError
from rulespec.program.schema import Use, clear
from rulespec.program.slots import FACE_DOWN

# Viewers who have no seat. No player can have either name.
WATCHER, REFEREE = "", "*"


class Observation(Snapshot):
    """A position with its secrets taken out. Two are equal when the player cannot tell their positions apart.

    It keeps no seed, and no way back to the position. Of the unseen pieces it keeps only which ones each pool holds.
    """

    __slots__ = ("_failure", "_legal", "_pools", "scores", "seat")
    _legal: list[Step]
    _failure: tuple[Diagnostic, bool] | None

    def __init__(self, position: Position, seat: int) -> None:
        self._observe(position, seat, position.unseen_by(seat))
        try:
            self._legal = position.legal_steps() if position.asked == seat else []
        except PlayError as error:
            self._failure = error.diagnostics[0], error.stuck

    def _observe(self, position: Position, seat: int, unseen: int) -> None:
        self.rules, self.chapter, self.over, self.seat = position.rules, position.chapter, position.over, seat
        self.data = tuple(self.rules.schema.censored(position.data, unseen))
        pools = pools_of(self.rules.components, position.data, unseen)
        self._pools = [Pool(cells, sorted(fronts)) for cells, fronts in pools]
        self.scores = position.scores if position.over else None
        self._legal, self._failure = [], None

    @classmethod
    def of(cls, position: Position, player: str | None = None) -> Observation:
        """Observes a position as that player, or as the one who is asked."""
        return cls(position, position.asked if player is None else position.rules.seat_of(player))

    @property
    def viewer(self) -> str:
        return self.rules.players[self.seat]

    @property
    def unseen(self) -> int:
        return unseen_by(self.rules.components, self.data, self.seat)

    def legal_steps(self) -> list[Step]:
        """Lists the viewer's legal steps; none when somebody else is asked."""
        if self._failure:
            diagnostic, is_stuck = self._failure
            raise PlayError(diagnostic, self.history, f"as {self.viewer} saw it", is_stuck)
        return self._legal

    def sample(self, chance: random.Random, spares: Sequence[Front] = ()) -> Position:
        """Makes up a position that fits, with the unseen pieces dealt at random, or else drawn from `spares`."""

        def draw(fronts: list[Front]) -> None:
            fronts[:] = chance.choices(spares, k=len(fronts))

        return self._dealt(draw if spares else chance.shuffle, chance.getrandbits(64))

    def arranged(self) -> Position:
        """Makes up a position that fits, always the same one."""
        return self._dealt(list.sort, 0)

    def _dealt(self, shuffle: Shuffle, seed: int) -> Position:
        return Position(self.rules, dealt(self.rules.components, list(self.data), self._pools, shuffle, seed))

    def key(self) -> tuple[object, ...]:
        schema, draft = self.rules.schema, list(self.data)
        clear(draft, self.unseen, schema.piece_masks, schema.piece_arrays)
        fields = tuple(draft[slot] for slot in schema.slots_for(Use.OBSERVATION))
        return self.seat, self.unseen, fields, None if self._failure else tuple(self._legal)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Observation) and self.rules == other.rules and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())


class _Unseated(Observation):
    """What somebody without a seat knows. They are never asked."""

    __slots__ = ("_unseen",)

    def __init__(self, position: Position, unseen: int) -> None:
        self._unseen = unseen
        self._observe(position, 0, unseen)

    @property
    def viewer(self) -> str:
        return WATCHER

    @property
    def unseen(self) -> int:
        return self._unseen


def observed_by(position: Position, viewer: str) -> Observation:
    """Observes a position as a player, as a WATCHER, who sees no face-down piece, or as a REFEREE, who sees all."""
    return _observed(position, id(position), viewer)


# One screen looks at a position several times over. Equal positions may differ in their history, hence the identity.
@functools.lru_cache(maxsize=16)
def _observed(position: Position, identity: int, viewer: str) -> Observation:
    if viewer in (WATCHER, REFEREE):
        return _Unseated(position, 0 if viewer == REFEREE else int(position.data[FACE_DOWN]))
    return Observation.of(position, viewer)

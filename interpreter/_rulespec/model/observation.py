"""What one player knows."""

from __future__ import annotations

import functools
import random
from collections.abc import Collection, Iterator

from _rulespec.engines.censoring import NO_SEAT, without_chance
from _rulespec.model.inference.sampling import Sampler
from _rulespec.model.position import Position
from _rulespec.model.sights import Sight, digest_of, sight_of
from _rulespec.model.snapshot import Snapshot
from _rulespec.model.step import Step
from rulespec.diagnostics import Diagnostic
from rulespec.errors import PlayError
from rulespec.program.schema import Use
from rulespec.program.slots import GENERATOR
from rulespec.program.types import NOWHERE

# Viewers who have no seat. No player can have either name.
WATCHER, REFEREE = "", "*"
EFFORT_FOR_SAMPLES, FEWEST_SAMPLES = 20_000, 8


class Observation(Snapshot):
    """A position with its secrets taken out. Two are equal when the player cannot tell their positions apart.

    It keeps no seed, and no way back to the position. In a game with secrets, its `chapter` is a `Sight`.
    """

    __slots__ = ("_failure", "_legal", "_sampler", "scores", "seat")
    _legal: list[Step]
    _failure: tuple[Diagnostic, bool] | None
    _sampler: Sampler | None

    def __init__(self, position: Position, seat: int) -> None:
        self._observe(position, seat, position.rules.has_secrets)
        try:
            self._legal = position.legal_steps() if position.asked == seat else []
        except PlayError as error:
            self._failure = error.diagnostics[0], error.stuck

    def _observe(self, position: Position, seat: int, is_censored: bool) -> None:
        self.rules, self.over, self.seat = position.rules, position.over, seat
        if is_censored:
            self.chapter = sight_of(self.rules, position.chapter, position.data, seat)
            self.data = self.chapter.data
        else:
            self.chapter, self.data = position.chapter, without_chance(position.data)
        self.scores = position.scores if position.over else None
        self._legal, self._failure, self._sampler = [], None, None

    @classmethod
    def of(cls, position: Position, player: str | None = None) -> Observation:
        """Observes a position as that player, or as the one who is asked."""
        return cls(position, position.asked if player is None else position.rules.seat_of(player))

    @property
    def viewer(self) -> str:
        return self.rules.players[self.seat]

    @property
    def unseen(self) -> int:
        return self.rules.censor.unseen(self.data, self.seat) if isinstance(self.chapter, Sight) else 0

    @property
    def unknown(self) -> Collection[int]:
        return self.rules.secret_variables[self.seat] if isinstance(self.chapter, Sight) else ()

    @property
    def is_partial(self) -> bool:
        may_miss_a_piece = self.rules.components.concealed is not None and isinstance(self.chapter, Sight)
        return bool(self.unseen or self.unknown or may_miss_a_piece)

    @property
    def is_whole(self) -> bool:
        """Whether nothing at all is hidden, but the chance to come."""
        return not isinstance(self.chapter, Sight) or bool(self.chapter.table and self.chapter.table.data is self.data)

    def glimpse_at(self, cell: int) -> dict[str, int]:
        def aspect(name: str) -> int:
            masks, arrays = self.rules.schema.aspects[name]
            holding = (index for index, slot in enumerate(masks) if self.data[slot] >> cell & 1)
            return int(self.data[arrays[0] + cell]) if arrays else next(holding, NOWHERE)

        glimpses = self.rules.components.glimpses.items() if self.seat != NO_SEAT else ()
        return {name: aspect(name) for name, first in glimpses if self.data[first + self.seat] >> cell & 1}

    def legal_steps(self) -> list[Step]:
        """Lists the viewer's legal steps; none when somebody else is asked."""
        if self._failure:
            diagnostic, is_stuck = self._failure
            raise PlayError(diagnostic, self.history, f"as {self.viewer} saw it", is_stuck)
        return self._legal

    @property
    def sampler(self) -> Sampler:
        """What makes up states, where something is hidden."""
        assert isinstance(self.chapter, Sight)
        self._sampler = self._sampler or Sampler(self.rules, self.chapter, self.seat, self._legal)
        return self._sampler

    def sample(self, chance: random.Random) -> Position:
        """Makes up a game that would have given the player all that they have seen. Raises SampleError if it cannot."""
        seed = chance.getrandbits(64)
        if not self.is_whole:
            return self.sampler.sample(chance, seed)
        data, chapter = (*self.data[:GENERATOR], seed, *self.data[GENERATOR + 1 :]), self.chapter
        return Position(self.rules, data, chapter.as_chapter(data) if isinstance(chapter, Sight) else chapter)

    def samples(self, count: int) -> Iterator[Position]:
        """Yields that many samples, always the same ones; or fewer, where each takes much work."""
        work = 0 if self.is_whole else self.sampler.work
        for seed in range(count):
            yield self.sample(random.Random(seed))
            if not self.is_whole and self.sampler.work - work > EFFORT_FOR_SAMPLES and seed >= FEWEST_SAMPLES:
                return

    def arranged(self) -> Position:
        """Makes up a position that fits, always the same one."""
        return Position(self.rules, self.data) if self.is_whole else self.sample(random.Random(0))

    @property
    def digest(self) -> bytes:
        """Stands for all that the player knows, in a game with secrets."""
        assert isinstance(self.chapter, Sight)
        return digest_of(self.rules, self.chapter)

    def key(self) -> tuple[object, ...]:
        fields = tuple(self.data[slot] for slot in self.rules.schema.slots_for(Use.OBSERVATION))
        return self.seat, fields if self.is_whole else self.digest, None if self._failure else tuple(self._legal)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Observation) and self.rules == other.rules and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        kept = {name: getattr(self, name) for name in (*Snapshot.__slots__, *Observation.__slots__)}
        return None, kept | {"_sampler": None}


class _Unseated(Observation):
    """What somebody without a seat knows. They are never asked."""

    __slots__ = ()

    def __init__(self, position: Position, sees_all: bool) -> None:
        self._observe(position, NO_SEAT, position.rules.has_secrets and not sees_all)

    @property
    def viewer(self) -> str:
        return WATCHER


def observed_by(position: Position, viewer: str) -> Observation:
    """Observes a position as a player, as a WATCHER, who sees no face-down piece, or as a REFEREE, who sees all."""
    return _observed(position, id(position), viewer)


# One screen looks at a position several times over. Equal positions may differ in their history, hence the identity.
@functools.lru_cache(maxsize=16)
def _observed(position: Position, identity: int, viewer: str) -> Observation:
    if viewer in (WATCHER, REFEREE):
        return _Unseated(position, viewer == REFEREE)
    return Observation.of(position, viewer)

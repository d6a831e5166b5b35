"""What one player knows."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from _rulespec.engines.plain.runtime import Data
from _rulespec.model import pieces
from _rulespec.model.history import Chapter
from _rulespec.model.notation.position_writer import write_position
from _rulespec.model.position import State
from _rulespec.model.step import Move
from _rulespec.model.table import Table
from rulespec.errors import PlayError
from rulespec.program.components import ASKED, GENERATOR, RESTING_AT, Components
from rulespec.program.masks import members


def unseen_by(components: Components, data: Sequence[Any], seat: int) -> int:
    return 0 if components.unseen is None else int(data[components.unseen + seat])


def rearranged(
    components: Components, data: Data, seat: int, arrange: Callable[[list[Any]], object], seed: int
) -> Data:
    """The state with a new seed, and with the pieces that the player has not seen put in a new order in each pool."""
    state = list(data)
    state[GENERATOR] = seed
    pools = defaultdict(list)
    for cell in members(unseen_by(components, data, seat)):
        pools[data[(components.pools or 0) + cell]].append(cell)
    for cells in pools.values():
        identities: list[Any] = [pieces.identity_at(components, data, cell) for cell in cells]
        arrange(identities)
        for cell, identity in zip(cells, identities, strict=True):
            pieces.put_identity(components, state, cell, identity)
    return tuple(state)


class View(Table):
    """Two are equal when the player cannot tell their states apart."""

    __slots__ = ("_legal", "_scores", "_seat")

    def __init__(self, state: State, seat: int) -> None:
        self._game, self._chapter, self._seat = state._game, state._chapter, seat
        # Sorted, the unseen pieces no longer tell where each one lay.
        self._data = rearranged(self._game._program.components, state._data, seat, list.sort, 0)
        self._scores = state.scores if state.over else None
        self._legal: list[Move] | PlayError
        try:
            self._legal = state.moves() if state._data[ASKED] == seat else []
        except PlayError as error:
            self._legal = error

    @property
    def viewer(self) -> str:
        """Whose view this is."""
        return self._game.players[self._seat]

    @property
    def scores(self) -> dict[str, tuple[int, ...]] | None:
        """None until the game is over."""
        return None if self._scores is None else dict(self._scores)

    def moves(self) -> list[Move]:
        """The viewer's legal steps; none when somebody else is asked."""
        if isinstance(self._legal, PlayError):
            raise self._legal
        return list(self._legal)

    def piece_at(self, cell: str) -> pieces.Piece | None:
        index = pieces.find_cell(self._game._cells, cell, self.viewer)
        if self._unseen >> index & 1:
            return pieces.UNSEEN
        return pieces.piece_at(self._game._program.components, self._data, index)

    def text(self) -> str:
        """The position text, with `(?)` for each unseen piece."""
        return write_position(self._game._program.components, self._data, self._unseen)

    def sample(self, seed: int = 0) -> State:
        """A whole state that fits this view."""
        return State(self._game, self._imagine(random.Random(seed)), Chapter(), None)

    def _imagine(self, chance: random.Random) -> Data:
        return rearranged(
            self._game._program.components, self._data, self._seat, chance.shuffle, chance.getrandbits(64)
        )

    @property
    def _unseen(self) -> int:
        return unseen_by(self._game._program.components, self._data, self._seat)

    def _key(self) -> tuple[Any, ...]:
        legal = None if isinstance(self._legal, PlayError) else tuple(self._legal)
        turns = self.turns * self._game._program.reads_turns
        return self._seat, self.text(), self.player, self._data[RESTING_AT], turns, legal, tuple(self.results.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._game == other._game and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<View of {self._game.title} for {self.viewer}: {self.text()}>"

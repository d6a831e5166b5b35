"""The totals of some games."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from _rulespec.analysis import estimates
from _rulespec.model.position import State
from _rulespec.model.rules import Game

if TYPE_CHECKING:
    from _rulespec.engines.native.playouts import Batch

REASONS_KEPT = 5


@attrs.define
class Tally:
    """A shared win counts for each who shares it. `by_seat` counts pairs of a seat and a result, or "forfeit"."""

    wins: Counter[str]
    games: int = 0
    draws: int = 0
    unfinished: int = 0
    turns: int = 0
    squared_turns: int = 0
    by_seat: Counter[tuple[int, str]] = attrs.Factory(Counter)
    forfeits: list[str] = attrs.Factory(list)
    seconds: float = 0.0
    engine: str = "core"

    @classmethod
    def of(cls, game: Game) -> "Tally":
        return cls(Counter(dict.fromkeys(game.players, 0)))

    def add(self, state: State, seats: Sequence[int] = (), forfeit: str = "") -> None:
        """`seats` says which seat had each player. With `forfeit`, whoever is asked loses, and the others win."""
        results, players = state.results, state.game.players
        seat_of = dict(zip(players, seats or range(len(players)), strict=True))
        if forfeit:
            results = {name: "loss" if name == state.player else "win" for name in players}
            self.by_seat[seat_of[str(state.player)], "forfeit"] += 1
            self.forfeits = [*self.forfeits, f"{state.player} forfeits: {forfeit}"][:REASONS_KEPT]
        self.games += 1
        self.wins.update(name for name, result in results.items() if result == "win")
        self.by_seat.update((seat_of[name], result) for name, result in results.items())
        self.draws += "draw" in results.values()
        self.unfinished += not results
        self.turns += state.turns
        self.squared_turns += state.turns**2

    def add_batch(self, batch: "Batch") -> None:
        self.wins.update(dict(zip(self.wins, batch.wins, strict=True)))
        self._add_totals(batch)

    def add_tally(self, other: "Tally") -> None:
        self.wins.update(other.wins)
        self.by_seat.update(other.by_seat)
        self.forfeits = [*self.forfeits, *other.forfeits][:REASONS_KEPT]
        self.engine = other.engine
        self._add_totals(other)

    def _add_totals(self, other: "Batch | Tally") -> None:
        self.games += other.games
        self.draws += other.draws
        self.unfinished += other.unfinished
        self.turns += other.turns
        self.squared_turns += other.squared_turns

    def points(self, seat: int) -> estimates.Estimate:
        """An unfinished game counts as a draw."""
        return estimates.share(self.by_seat[seat, "win"], self.games, self.by_seat[seat, "draw"] + self.unfinished)

    @property
    def length(self) -> estimates.Estimate:
        return estimates.mean(self.turns, self.squared_turns, self.games)

    @property
    def mean_turns(self) -> float:
        return self.length.value

    @property
    def turns_deviation(self) -> float:
        squares = self.squared_turns - self.turns * self.mean_turns
        return math.sqrt(max(0.0, squares) / (self.games - 1)) if self.games > 1 else 0.0

"""The totals of some games."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from _rulespec.analysis import estimates
from _rulespec.model import Position, Rules

if TYPE_CHECKING:
    from _rulespec.engines.native.playouts import Batch

REASONS_KEPT = 5


@attrs.define
class Tally:
    """Totals, in which a shared win counts for each winner. `by_seat` counts a seat with a result, or "forfeit"."""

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
    def of(cls, rules: Rules) -> "Tally":
        return cls(Counter(dict.fromkeys(rules.players, 0)))

    def add(self, position: Position, seats: Sequence[int] = (), forfeit: str = "") -> None:
        """Adds a game. `seats` says which had each player. With `forfeit`, whoever is asked loses, and the rest win."""
        results, players = position.results, position.rules.players
        seat_of = dict(zip(players, seats or range(len(players)), strict=True))
        if forfeit:
            results = {name: "loss" if name == position.player else "win" for name in players}
            self.by_seat[seat_of[str(position.player)], "forfeit"] += 1
            self.forfeits = [*self.forfeits, f"{position.player} forfeits: {forfeit}"][:REASONS_KEPT]
        self.games += 1
        self.wins.update(name for name, result in results.items() if result == "win")
        self.by_seat.update((seat_of[name], result) for name, result in results.items())
        self.draws += "draw" in results.values()
        self.unfinished += not results
        self.turns += position.turns
        self.squared_turns += position.turns**2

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
        """Estimates a seat's share of the points. An unfinished game counts as a draw."""
        return estimates.share(self.by_seat[seat, "win"], self.games, self.by_seat[seat, "draw"] + self.unfinished)

    @property
    def length(self) -> estimates.Estimate:
        return estimates.mean(self.turns, self.squared_turns, self.games)

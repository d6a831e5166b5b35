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
    """Totals, in which a shared win counts for each winner. `by_seat` counts a seat with a result, or "forfeit".

    `payoffs` are sums of them and of their squares, by a player's name or a seat's number, and then the power.
    """

    wins: Counter[str]
    games: int = 0
    draws: int = 0
    unfinished: int = 0
    turns: int = 0
    squared_turns: int = 0
    by_seat: Counter[tuple[int, str]] = attrs.Factory(Counter)
    payoffs: Counter[tuple[str | int, int]] = attrs.Factory(Counter)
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
        for name, payoff in position.payoffs.items() if position.rules.program.has_payoff else ():
            self.payoffs.update({(whose, power): payoff**power for whose in (name, seat_of[name]) for power in (1, 2)})
        self.draws += "draw" in results.values()
        self.unfinished += not results
        self.turns += position.turns
        self.squared_turns += position.turns**2

    def add_batch(self, batch: "Batch") -> None:
        self.wins.update(dict(zip(self.wins, batch.wins, strict=True)))
        for power, sums in enumerate((batch.payoffs, batch.squared_payoffs), 1):
            self.payoffs.update({(name, power): total for name, total in zip(self.wins, sums, strict=True)})
        self._add_totals(batch)

    def add_tally(self, other: "Tally") -> None:
        self.wins.update(other.wins)
        self.by_seat.update(other.by_seat)
        self.payoffs.update(other.payoffs)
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

    def payoff(self, whose: str | int) -> estimates.Estimate:
        """Estimates the mean payoff of a player or a seat. An unfinished game pays nothing."""
        return estimates.signed_mean(self.payoffs[whose, 1], self.payoffs[whose, 2], self.games)

    @property
    def length(self) -> estimates.Estimate:
        return estimates.mean(self.turns, self.squared_turns, self.games)

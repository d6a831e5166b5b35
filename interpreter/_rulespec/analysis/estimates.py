"""Figures from a sample of games, each with its 95% interval."""

import math
from typing import NamedTuple

Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    def less(self, other: "Estimate") -> "Estimate":
        """Subtracts another estimate. The two must come from different games."""
        gap, margin = self.value - other.value, math.hypot(self.margin, other.margin)
        return Estimate(gap, gap - margin, gap + margin)

    def as_share(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"

    def as_payoff(self) -> str:
        return f"{self.value:+z.2f} ({self.low:+z.2f} to {self.high:+z.2f})"

    def as_number(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f} to {self.high:.1f})"


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Subtracts estimates from different games, by Newcombe's method, which allows for lopsided intervals."""
    gap = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    return Estimate(gap, gap - below, gap + math.hypot(one.high - one.value, other.value - other.low))


def share(count: int, games: int, halves: int = 0) -> Estimate:
    """Estimates a share, of which `halves` count half each.

    The interval is Agresti and Coull's, which has a width even if all went alike.
    """
    if not games:
        return Estimate(0, 0, 1)
    padded = games + Z * Z
    centre = (count + halves / 2 + Z * Z / 2) / padded
    margin = Z * math.sqrt((centre * (1 - centre) - halves / 4 / padded) / padded)
    return Estimate((count + halves / 2) / games, max(0, centre - margin), min(1, centre + margin))


def mean(total: int, squares: int, games: int) -> Estimate:
    return ratio(Pairs(games, total, games, squares, total, games))


def signed_mean(total: int, squares: int, games: int) -> Estimate:
    """Estimates a mean that may be below zero."""
    value = total / games if games else 0.0
    margin = Z * math.sqrt(max(0, squares - total * value) / (games - 1) / games) if games > 1 else abs(value)
    return Estimate(value, value - margin, value + margin)


class Pairs(NamedTuple):
    """Sums over some games of two counts, x and y, and of their products."""

    games: int = 0
    x: int = 0
    y: int = 0
    xx: int = 0
    xy: int = 0
    yy: int = 0


def ratio(sums: Pairs, most: float = math.inf) -> Estimate:
    """Estimates all x over all y. Steps of one game go together, so the games are the sample, not the steps."""
    value = sums.x / sums.y if sums.y else 0.0
    if sums.games < 2 or not sums.y:
        return Estimate(value, 0, min(most, 2 * value))
    squares = max(0, sums.xx * sums.y**2 - 2 * sums.xy * sums.x * sums.y + sums.yy * sums.x**2) / sums.y**2
    margin = Z * math.sqrt(squares * sums.games / (sums.games - 1)) / sums.y
    return Estimate(value, max(0, value - margin), min(most, value + margin))

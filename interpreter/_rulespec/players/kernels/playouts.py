"""Finds what a position is worth to each seat: by playing it out, at random or by the weights, or by judging it.

A *reward* is the payoff, or else 1 for a win and 0 for a loss.

A step is picked by its urge, each with odds of e to that power. Adding noise of Gumbel's distribution to each urge and
taking the greatest does just that, with no power to work out.
"""

import functools
import math
import random

from _rulespec.engines.simulator import (
    FAILED,
    MARKS,
    OVER,
    Simulator,
    array_of,
    fractions,
)
from _rulespec.players.kernels.judge import SEATS
from _rulespec.players.kernels.urges import Urges
from _rulespec.players.learning.weights import ONE, Weights

ROOT, CURRENT, TRIAL, FIRST_WORLD = range(4)
LONGEST_PLAYOUT = 400
HINT_SCALE = 6.0
NOISES = 4096
FAR = 1e15


@functools.cache
def _noise(sharpness: float) -> memoryview:
    evenly = [round(-ONE / sharpness * math.log(-math.log((number + 0.5) / NOISES))) for number in range(NOISES)]
    return array_of(random.Random(0).sample(evenly, NOISES))


class Playouts(Urges):
    """Gives each seat its `rewards`. They have been between `low` and `high`.

    `last_step` is the last that was picked by the weights, and `offered` how many it was picked from.
    """

    def __init__(self, game: Simulator, weights: Weights, sharpness: float = 1.0) -> None:
        super().__init__(game, weights)
        self.has_payoff, self.middle, self.spread = game.program.has_payoff, weights.middle, weights.spread
        self.is_a_duel = self.seats == 2 and not self.has_payoff and not self.is_cooperative
        self.has_margin = self.is_a_duel and bool(game.program.score)
        self.low, self.high, self.rewards = 0.0, 1.0, fractions(SEATS)
        self.noise, self.last_step, self.offered = _noise(sharpness), 0, 0

    def drawn(self, count: int) -> int:
        dice = self.game.below(NOISES * NOISES)
        best = 0
        highest = -ONE * ONE
        for index in range(count):
            urge = self.urges[index] + self.noise[(dice + index * (dice // NOISES | 1)) % NOISES]
            if urge > highest:
                best = index
                highest = urge
        return best

    def guided_step(self, to: int, source: int, seat: int) -> int:
        """Plays a step that is picked by the weights, into another slot. Gives who is asked next."""
        for is_thorough in range(2):
            self.offered = self.game.list_steps(source, 0) if is_thorough else self.game.list_offers(source, 0)
            self.weigh(source, seat, self.offered)
            while self.offered > 0:
                index = self.drawn(self.offered)
                following = self.game.play(to, source, self.game.steps[index])
                if following >= 0 or following == OVER:
                    self.last = self.gists[index]
                    self.last_step = self.game.steps[index]
                    return following
                self.offered -= 1
                self.game.steps[index] = self.game.steps[self.offered]
                self.gists[index] = self.gists[self.offered]
                self.urges[index] = self.urges[self.offered]
        return FAILED

    def guided_playout(self, seat: int) -> int:
        """Plays CURRENT out as the simulator's own playouts do, but by the weights."""
        steps = 0
        while seat >= 0 and steps < LONGEST_PLAYOUT and not self.game.is_stopped():
            following = self.guided_step(TRIAL, CURRENT, seat)
            if following == FAILED:
                return FAILED
            self.game.copy(CURRENT, TRIAL)
            self.game.trail[steps] = self.last_step % MARKS * SEATS + seat
            steps += 1
            seat = following
        return steps

    def span(self) -> float:
        return max(1.0, self.high - self.low)

    def reward(self, slot: int) -> None:
        """Rewards each seat for a game that is over; or for one that is not, by the weights or else the hint."""
        asked = self.game.asked(slot)
        for seat in range(self.seats):
            if asked >= 0 and self.knows_positions:
                is_needed = seat == asked or not self.is_a_duel
                self.rewards[seat] = self.expected(self.worth(slot, seat)) if is_needed else 0.0
            elif self.has_payoff:
                self.rewards[seat] = self.game.score(slot, seat) if asked == OVER else self.game.hint(slot, seat)
            elif asked == OVER and (not self.is_cooperative or self.game.outcome(slot)):
                self.rewards[seat] = (self.game.outcome(slot) >> 2 * seat & 3) / 2
            else:
                lead = self.lead(slot, seat)
                self.rewards[seat] = 0.5 + 0.49 * lead / (abs(lead) + HINT_SCALE)
            if self.has_payoff:
                self.low = min(self.low, self.rewards[seat])
                self.high = max(self.high, self.rewards[seat])
        if asked >= 0 and self.knows_positions and self.is_a_duel:
            self.rewards[1 - asked] = 1 - self.rewards[asked]

    def expected(self, worth: float) -> float:
        return self.middle + self.spread * worth if self.has_payoff else self.chance(worth)

"""Searches a game with chance or secrets: a tree search in which the root's steps race each other.

In each *lap*, every step that may yet be the best gets one descent, and all of them the same deal and the same dice
(common random numbers). Luck then falls on them alike, and a step is judged by how it did beside the others:

    lap    A     B     C
    1      0.9   0.8   0.9     a good deal
    2      0.2   0.1   0.3     a bad one, but B is behind in both

A step's *form* is its mean reward with each lap's luck taken out. Where there is a score, a narrow win counts for less
in it than a wide one, since the margin tells more than the win. Form is believed only as far as the plain mean allows,
so that a sure win by one point is not given up for a likely one by ten.
"""

from math import sqrt

from _rulespec.engines.simulator import MOST_STEPS, OVER, WON, Simulator, fractions, whole_numbers
from _rulespec.players.kernels.playouts import CURRENT, FAR, FIRST_WORLD, ROOT, TRIAL
from _rulespec.players.kernels.tree import NO_TRUST
from _rulespec.players.kernels.tree_search import TreeSearch
from _rulespec.players.learning.weights import MIXED, Weights

# Rewards vary more where chance has a hand, so doubt counts for more.
WIDE_EXPLORATION, RACING = 0.4, 1.0
# A margin of this many of its own standard deviations makes the odds e to 1.
SOFTNESS = 0.6
# How far form may be from the plain mean, in standard errors of that.
LEEWAY = 2.0
# Far from the end, another player's node tells little: it costs time, and parts the luck of one descent from that of
# the next. So it takes more visits to earn, by the square of the steps that a descent takes.
VISITS_FOR_LENGTH_SQUARED = 0.5
# Random steps say little of what good play makes of a distant end. So the faith in weights is this at a game's start,
# and fades with the cube of the share of it that is left, until it is not worth the time of asking them.
FIRST_FAITH, LEAST_FAITH = 0.9, 0.06


class Race(TreeSearch):
    """`worlds` is how many states there are to start from, from the slot FIRST_WORLD on; with none, it deals anew.

    `sure` is how often each edge of the root wins on the spot; with no worlds, 1 if it always has, and else 0.
    """

    def __init__(self, game: Simulator, weights: Weights) -> None:
        super().__init__(game, weights, False)
        self.sure, self.form, self.runners = fractions(MOST_STEPS), fractions(MOST_STEPS), whole_numbers(MOST_STEPS)
        self.fades, self.has_gone_on = weights.search == MIXED, False
        self.worlds = self.laps = self.luck = 0
        self.margin = self.square = self.turns_at_the_end = 0.0
        if self.fades or not self.faith:
            self.exploration, self.unsteadied = WIDE_EXPLORATION, 0.0

    def trust(self, edges: int) -> float:
        # A step that is taken later, after other luck, says nothing of that step now.
        return NO_TRUST

    def spend(self, most_effort: int) -> None:
        self.laps = 0
        self.margin = 0.0
        self.square = 0.0
        self.turns_at_the_end = 0.0
        self.faith = FIRST_FAITH if self.fades else self.faith
        for edge in range(self.edge_count[self.root]):
            self.form[edge] = 0.0
            self.sure[edge] = 0.0
        self.luck = self.game.below(1 << 30) << 30
        if self.worlds and not self.has_payoff:
            self.try_wins(most_effort // 4)
        while self.effort < most_effort and not self.game.is_stopped():
            self.run_a_lap(self.line_up(), most_effort)

    def try_wins(self, most_effort: int) -> None:
        """Plays each step in some of the worlds. Among many steps, playouts would not find the few that may win."""
        count = self.edge_count[self.root]
        worlds = max(1, min(self.worlds, most_effort // count))
        seat = self.game.asked(ROOT)
        for world in range(FIRST_WORLD, FIRST_WORLD + worlds):
            for edge in range(count if world == FIRST_WORLD or not self.game.is_stopped() else 0):
                self.effort += 1
                if self.game.play(TRIAL, world, self.step[edge]) == OVER:
                    self.sure[edge] += (self.game.outcome(TRIAL) >> 2 * seat & 3 == WON) / worlds

    def least(self, edge: int) -> float:
        return self.sure[edge]

    def bound(self, edge: int) -> float:
        if not self.visits[edge]:
            return FAR
        return self.guess[edge] + RACING * self.span() / sqrt(self.visits[edge])

    def line_up(self) -> int:
        """Lists the `runners` of a lap: those that may be better than the best so far, and at least two."""
        best = 0
        for edge in range(self.edge_count[self.root]):
            best = edge if self.guess[edge] > self.guess[best] else best
        rival = -FAR
        for edge in range(self.edge_count[self.root]):
            rival = rival if edge == best else max(rival, self.bound(edge))
        count = 0
        for edge in range(self.edge_count[self.root]):
            self.runners[count] = edge
            count += self.bound(edge) >= min(rival, self.guess[best])
        return count

    def run_a_lap(self, runners: int, most_effort: int) -> None:
        self.laps += 1
        self.luck += 2
        surprise = 0.0
        ran = 0
        while ran < runners and self.effort < most_effort and not self.game.is_stopped():
            surprise += self.run(self.runners[ran])
            ran += 1
        for index in range(ran):
            self.form[self.runners[index]] -= surprise / ran / self.visits[self.runners[index]]
        if ran:
            self.take_stock(surprise / ran / self.laps)

    def take_stock(self, shift: float) -> None:
        """Shifts every form by what a lap told of them all, and makes the guesses of them."""
        gap = 0.0
        for edge in range(self.edge_count[self.root]):
            self.form[edge] += shift
            gap += (self.form[edge] - self.mean[edge]) * self.visits[edge] / self.playouts
        for edge in range(self.edge_count[self.root]):
            if self.visits[edge]:
                leeway = self.leeway(edge)
                self.guess[edge] = self.mean[edge] + max(-leeway, min(self.form[edge] - gap - self.mean[edge], leeway))

    def leeway(self, edge: int) -> float:
        """Tells how far an edge's mean may be off by luck, which is least where it nearly always wins or loses."""
        share = 0.5 if self.has_payoff else self.mean[edge]
        return LEEWAY * self.span() * sqrt(max(0.0, share * (1 - share)) / self.visits[edge])

    def run(self, edge: int) -> float:
        """Gives an edge its descent of this lap. Gives how much better that went than its form."""
        seat = self.game.asked(ROOT)
        self.game.reseed(self.luck)
        self.game.copy(CURRENT, FIRST_WORLD + self.game.below(self.worlds) if self.worlds else ROOT)
        self.game.imagine(CURRENT, -1 if self.worlds else seat)
        self.visits[edge] += 1
        self.has_gone_on = False
        self.descend(edge)
        if not self.worlds and not self.has_payoff:
            is_sure = not self.has_gone_on and self.rewards[seat] == 1 and (self.laps == 1 or self.sure[edge] == 1)
            self.sure[edge] = 1.0 if is_sure else 0.0
        surprise = self.softened(seat) - self.form[edge]
        self.form[edge] += surprise / self.visits[edge]
        if self.fades:
            self.fade()
        return surprise

    def fade(self) -> None:
        self.turns_at_the_end += (self.game.turns(CURRENT) - self.turns_at_the_end) / self.playouts
        left = 1 - self.game.turns(ROOT) / max(1.0, self.turns_at_the_end)
        faith = FIRST_FAITH * left * left * left
        self.faith = faith if faith > LEAST_FAITH else 0.0

    def softened(self, seat: int) -> float:
        """Gives a seat's last reward with the margin in place of the win, unless something else decided the game."""
        if not self.has_margin or self.game.asked(CURRENT) != OVER:
            return self.rewards[seat]
        margin = 1.0 * (self.game.score(CURRENT, seat) - self.game.score(CURRENT, 1 - seat))
        self.margin += (margin - self.margin) / self.playouts
        self.square += (margin * margin - self.square) / self.playouts
        points = (self.game.outcome(CURRENT) >> 2 * seat & 3) / 2
        if margin * (points - 0.5) <= 0:
            return self.rewards[seat]
        scale = SOFTNESS * sqrt(max(0.0, self.square - self.margin * self.margin)) + 0.01
        return self.rewards[seat] + (1 - self.faith) * (self.chance(margin / scale) - points)

    def node_after(self, node: int, edge: int, goes_on: bool) -> int:
        self.has_gone_on = True
        length = self.effort / (self.playouts + 1)
        earned = 1.0 if goes_on else 1 + VISITS_FOR_LENGTH_SQUARED * length * length
        return self.node_at(CURRENT, True) if self.visits[edge] > earned else 0

    def before_playing_out(self) -> None:
        self.game.reseed(self.luck + 1)

"""Finds out whether the hint is any guide. A player who follows it blindly plays against others who move at random.

If three steps would leave the follower a lead of 1, 4 and 2 over the next seat, it takes the second, and looks no
further ahead. It changes seats from game to game. A hint that points the wrong way shows as more losses than wins.
"""

from _rulespec.engines.simulator import LARGEST_WORTH, OVER, WON, Simulator

START, CURRENT, TRIAL = 0, 1, 2
LONGEST_GAME = 300


class HintTrial:
    """The trial's tallies. `swing` adds up how far the follower's lead moved, over the `swings` steps that moved it."""

    def __init__(self, game: Simulator, seats: int) -> None:
        self.game, self.seats = game, seats
        self.wins = self.losses = self.swing = self.swings = self.effort = 0

    def play(self, games: int, most_effort: int) -> int:
        for number in range(games):
            me = number % self.seats
            self.game.copy(CURRENT, START)
            asked = self.game.asked(CURRENT)
            for _ in range(LONGEST_GAME):
                if asked >= 0 and self.effort < most_effort:
                    asked = self.step(asked == me, me)
            if asked == OVER:
                self.wins += self.game.outcome(CURRENT) >> 2 * me & 3 == WON
                self.losses += self.game.outcome(CURRENT) >> 2 * me & 3 == 0
        return self.effort

    def step(self, follows: bool, me: int) -> int:
        count = self.game.list_steps(CURRENT, 0)
        if count < 1:
            return -1
        first = self.game.below(count)
        best = self.game.steps[first]
        highest = -4 * LARGEST_WORTH
        for index in range(count if follows else 0):
            step = self.game.steps[(first + index) % count]
            asked = self.game.play(TRIAL, CURRENT, step)
            if (asked >= 0 or asked == OVER) and self.lead(TRIAL, me) > highest:
                best = step
                highest = self.lead(TRIAL, me)
        self.effort += count
        before = self.lead(CURRENT, me)
        asked = self.game.play(CURRENT, CURRENT, best)
        if asked >= 0 and self.lead(CURRENT, me) != before:
            self.swing += abs(self.lead(CURRENT, me) - before)
            self.swings += 1
        return asked

    def lead(self, slot: int, me: int) -> int:
        return self.game.hint(slot, me) - self.game.hint(slot, (me + 1) % self.seats)

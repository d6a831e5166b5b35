"""Learns weights from games against itself. Several learners may share one table, each on a thread of its own.

Worth is learned by temporal differences, TD(lambda): after a game, from its end backward, each position is moved toward
what those after it turned out to be worth. Each weight's steps shrink as it gathers evidence (AdaGrad).

Urges are learned by policy gradient: a step that led to more than was expected gains on another that might have been
drawn in its place, and one that led to less loses.
"""

from math import sqrt

from _rulespec.engines.simulator import FAILED, OVER, Simulator, fractions, small_numbers, whole_numbers
from _rulespec.players.kernels.alpha_beta import DEEPEST, ENTRIES, MERITS, PER_WORTH, SURE, AlphaBeta
from _rulespec.players.kernels.judge import PLACES
from _rulespec.players.kernels.playouts import CURRENT, FAR, TRIAL, Playouts
from _rulespec.players.learning.weights import ONE, Weights
from rulespec import limits

# A game is played from one of the starts, and lies in the slots from LINE on.
FIRST_START, STARTS, LINE, LONGEST_GAME = 1000, 8, 1024, 400
HEAVIEST = 16 * ONE
COUNTERS = 1 << 14
OTHER = 3


class Learner(Playouts):
    """What both learners share. `evidence` is the sum of the squares of each weight's errors."""

    def __init__(self, game: Simulator, weights: Weights, evidence: "memoryview[float]") -> None:
        super().__init__(game, weights)
        self.evidence, self.times = evidence, small_numbers(COUNTERS)
        self.is_chosen, self.games = small_numbers(LONGEST_GAME), 0

    def start(self) -> int:
        self.games += 1
        self.last = 0
        self.game.copy(LINE, FIRST_START + self.game.below(STARTS))
        for seat in range(self.seats):
            self.game.imagine(LINE, seat)
        self.attend(LINE)
        return self.game.asked(LINE)

    def correct(self, place: int, error: float, times: int) -> None:
        """Moves one weight. It is moved so many `times` for this error, being in as many patterns."""
        evidence = self.evidence[place] + times * error * error
        self.evidence[place] = evidence
        weight = self.table[place] + int(self.t[20] * ONE * error / sqrt(evidence + self.t[21]))
        self.table[place] = max(-HEAVIEST, min(weight, HEAVIEST))

    def adjust(self, slot: int, seat: int, target: float) -> float:
        """Moves a position's worth toward a reward. Gives what was expected of it."""
        self.look(slot, seat)
        self.sum_up(seat)
        for pattern in range(self.first_pattern[seat], self.first_pattern[seat + 1]):
            self.times[self.places[pattern] % COUNTERS] += 1
        expected = self.expected(self.worth(slot, seat))
        error = self.in_units(target - expected)
        gain = self.gain(seat)
        self.correct(self.place_of_gain(seat), self.t[29] * error * self.sums[seat] / ONE, 1)
        for pattern in range(self.first_pattern[seat], self.first_pattern[seat + 1]):
            self.correct(self.places[pattern], error * gain, self.times[self.places[pattern] % COUNTERS])
        for pattern in range(self.first_pattern[seat], self.first_pattern[seat + 1]):
            self.times[self.places[pattern] % COUNTERS] = 0
        swings = self.swings(slot, seat)
        self.correct(0, error * swings, 1)
        self.correct(self.place_of_lead(swings), error, 1)
        return expected

    def in_units(self, reward: float) -> float:
        return max(-1.0, min(reward / (4 * self.spread), 1.0)) if self.has_payoff else reward


class DepthLearner(Learner, AlphaBeta):
    """Learns the worth of positions in a duel, from games of a shallow alpha-beta with some steps at random."""

    def __init__(self, game: Simulator, weights: Weights, evidence: "memoryview[float]") -> None:
        super().__init__(game, weights, evidence)
        self.entries, self.searched = (1 << 12) - 1, fractions(LONGEST_GAME)

    def practise(self, games: int) -> int:
        while games and not self.game.is_stopped():
            games -= 1
            length = self.play_a_game()
            self.reward(LINE + length)
            ahead = self.rewards[0]
            while length:
                length -= 1
                # What followed a random step says nothing of the position before it.
                ahead = self.searched[length] + self.t[22] * self.is_chosen[length] * (ahead - self.searched[length])
                seat = self.game.asked(LINE + length)
                self.adjust(LINE + length, seat, 1 - ahead if seat else ahead)
        return 0

    def play_a_game(self) -> int:
        """Gives how many steps it has. `searched` has the first seat's chance before each, as the search saw it."""
        seat = self.start()
        self.salt += ENTRIES
        self.is_loud = self.is_loud or self.has_forced
        length = 0
        while seat >= 0 and length < LONGEST_GAME:
            self.game.copy(0, LINE + length)
            self.me = seat
            self.deepen_until(1_000_000, int(self.t[23]), 1)
            if self.count < 1:
                break
            chance = self.chance(self.values[0] / PER_WORTH)
            self.searched[length] = 1 - chance if seat else chance
            self.is_chosen[length] = self.game.below(1000) >= 1000 * (self.t[24] + self.t[25] / (length + 1))
            step = self.game.steps[0 if self.is_chosen[length] else self.game.below(self.count)]
            seat = self.game.play(LINE + length + 1, LINE + length, step)
            length += seat >= 0 or seat == OVER
        return length


class PolicyLearner(Learner):
    """Learns urges from games that are played by them, and the worth of positions too if there are patterns for that.

    Every step is picked from what its player sees. `push` is what each weight that is looked up is moved by.
    """

    def __init__(self, game: Simulator, weights: Weights, evidence: "memoryview[float]") -> None:
        super().__init__(game, weights, evidence)
        self.taken, self.passed_over = whole_numbers(LONGEST_GAME), whole_numbers(LONGEST_GAME)
        self.usual, self.push = fractions(limits.PLAYERS), 0.0

    def weight(self, key: int) -> int:
        if self.push != 0:
            self.correct(key & PLACES, self.push, 1)
        return self.table[key & PLACES]

    def practise(self, games: int) -> int:
        while games and not self.game.is_stopped():
            games -= 1
            length = self.play_a_game()
            self.reward(LINE + length)
            for seat in range(self.seats):
                if self.t[28] > 0:
                    margin = self.game.score(LINE + length, seat) - self.game.score(LINE + length, 1 - seat)
                    self.rewards[seat] += self.t[28] * (self.chance(margin / self.spread) - self.rewards[seat])
                self.usual[seat] += (self.rewards[seat] - self.usual[seat]) / min(self.games, 500)
            while length:
                length -= 1
                self.review(length)
        return 0

    def play_a_game(self) -> int:
        seat = self.start()
        length = 0
        while seat >= 0 and length < LONGEST_GAME:
            if self.t[27] > 0:
                seat = self.greedy_step(LINE + length, seat)
            else:
                seat = self.guided_step(LINE + length + 1, LINE + length, seat)
            if seat != FAILED:
                self.taken[length] = self.last
                self.passed_over[length] = self.gists[self.drawn(self.offered)]
                length += 1
        return length

    def greedy_step(self, slot: int, seat: int) -> int:
        """Plays the step that leads to the best position, in a state that is imagined from the seat's view."""
        self.offered = self.game.list_steps(slot, 0)
        if self.offered < 1:
            return FAILED
        self.weigh(slot, seat, self.offered)
        self.game.copy(CURRENT, slot)
        self.game.imagine(CURRENT, seat)
        best = self.game.below(self.offered)
        highest = -FAR
        for index in range(self.offered if self.offered > 1 and self.game.below(1000) >= 1000 * self.t[24] else 0):
            following = self.game.play(TRIAL, CURRENT, self.game.steps[index])
            if following >= 0 or following == OVER:
                self.reward(TRIAL)
                if self.rewards[seat] > highest:
                    best = index
                    highest = self.rewards[seat]
        self.last = self.gists[best]
        return self.game.play(slot + 1, slot, self.game.steps[best])

    def review(self, ply: int) -> None:
        """Learns from one step, and leaves in `rewards` what the position before it turned out to be worth."""
        asked = self.game.asked(LINE + ply)
        gain = (self.rewards[asked] - self.usual[asked])
        for seat in range(self.seats if self.knows_positions else 0):
            if seat == asked or not self.is_a_duel:
                expected = self.adjust(LINE + ply, seat, self.rewards[seat])
                gain = self.rewards[seat] - expected if seat == asked else gain
                self.rewards[seat] = expected + self.t[22] * (self.rewards[seat] - expected)
        if self.is_a_duel:
            self.rewards[1 - asked] = 1 - self.rewards[asked]
        if self.taken[ply] != self.passed_over[ply]:
            self.last = self.taken[ply - 1] if ply else 0
            self.regard(LINE + ply, asked)
            lead = self.urge(asked, self.taken[ply]) - self.urge(asked, self.passed_over[ply])
            # Urges that are far apart are drawn together, so that no step is left out of the playouts.
            gain = (0.2 if self.t[27] > 0 else self.in_units(gain)) - self.t[26] * lead / ONE
            self.nudge(asked, self.taken[ply], gain)
            self.nudge(asked, self.passed_over[ply], -gain)

    def nudge(self, seat: int, gist: int, push: float) -> None:
        self.push = push
        self.urge(seat, gist)
        self.push = 0.0

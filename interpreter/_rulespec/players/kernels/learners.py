"""Learns weights from games against itself. Several learners may share one table, each on a thread of its own.

Worth is learned by temporal differences, TD(lambda): after a game, from its end backward, each position is moved toward
what those after it turned out to be worth. Each weight's changes shrink as it gathers evidence (AdaGrad).

Urges are learned by policy gradient: a step that led to more than was expected gains on another that might have been
drawn in its place, and one that led to less loses.
"""

from math import sqrt

from _rulespec.engines.simulator import (
    CELL_MASK,
    FAILED,
    OVER,
    SORT_AT,
    Simulator,
    fractions,
    small_numbers,
    whole_numbers,
)
from _rulespec.players.kernels.alpha_beta import ENTRIES, PER_WORTH, AlphaBeta
from _rulespec.players.kernels.judge import PLACES
from _rulespec.players.kernels.playouts import CURRENT, FAR, ROOT, Playouts
from _rulespec.players.learning.weights import ONE, Weights

# A game is played from one of the starts, and lies in the slots from LINE on.
FIRST_START, STARTS, LINE, LONGEST_GAME = 1000, 8, 1024, 400
HEAVIEST, COUNTERS = 16 * ONE, 1 << 14
# How fast weights move, and how much evidence each is taken to begin with: in a search's games; in a policy's, whose
# errors are smaller; and in those where chance has the last word.
BY_DEPTH, BY_POLICY, BY_CHANCE, RATE_OF_URGES = (0.05, 25.0), (0.2, 1.0), (0.012, 5.0), 0.2
# How much of a position's target comes from further ahead than the next position.
DEPTH_LAMBDA, POLICY_LAMBDA = 0.7, 0.9
# Of a thousand of a search's steps, so many are random; and so many more of the first, half that of the second...
RANDOM, RANDOM_AT_FIRST = 50, 300
EFFORT_FOR_A_STEP, FEW_ENTRIES = 20_000, 1 << 12
# Urges that are far apart are drawn together, so that no step is left out of the playouts.
EVENING = 0.0007
# Where chance has a hand, the margin of a win tells more than the win.
SHARE_OF_THE_MARGIN = 0.8


class Learner(Playouts):
    """What both learners share. `evidence` is the sum of the squares of each weight's errors.

    `pace` scales every change. `steps` counts those of all its `games`.
    """

    def __init__(self, game: Simulator, weights: Weights, evidence: "memoryview[float]") -> None:
        super().__init__(game, weights)
        self.evidence, self.times, self.pace, self.games, self.steps = evidence, small_numbers(COUNTERS), 1.0, 0, 0
        is_chancy = game.program.chance_in_play or game.program.has_secrets
        self.rate, self.caution = BY_CHANCE if is_chancy else BY_DEPTH if weights.goes_by_depth else BY_POLICY
        self.heeds_margin = is_chancy and self.has_margin

    def practise(self, games: int) -> int:
        """Plays so many games, and learns from each."""
        for _ in range(games):
            self.game.copy(LINE, FIRST_START + self.game.below(STARTS))
            for seat in range(self.seats):
                self.game.imagine(LINE, seat)
            self.attend(LINE)
            ply = self.play_a_game(self.game.asked(LINE))
            self.games += 1
            self.steps += ply
            self.reward(LINE + ply)
            if self.heeds_margin and self.game.asked(LINE + ply) == OVER:
                margin = self.game.score(LINE + ply, 0) - self.game.score(LINE + ply, 1)
                self.rewards[0] += SHARE_OF_THE_MARGIN * (self.chance(margin / self.spread) - self.rewards[0])
                self.rewards[1] = 1 - self.rewards[0]
            while ply:
                ply -= 1
                self.review(ply, self.game.asked(LINE + ply))
        return games

    def play_a_game(self, seat: int) -> int:
        """Plays on from LINE, where that seat is asked. Gives how many steps it played."""
        raise NotImplementedError

    def review(self, ply: int, asked: int) -> None:
        """Learns from one step, and leaves in `rewards` what the position before it turned out to be worth."""
        raise NotImplementedError

    def correct(self, place: int, error: float, times: int, rate: float) -> None:
        """Moves one weight. It is moved so many `times` for this error, being in as many patterns."""
        evidence = self.evidence[place] + times * error * error
        self.evidence[place] = evidence
        weight = self.table[place] + int(self.pace * rate * ONE * error / sqrt(evidence + self.caution))
        self.table[place] = max(-HEAVIEST, min(weight, HEAVIEST))

    def adjust(self, slot: int, seat: int, target: float) -> float:
        """Moves a position's worth toward a reward. Gives what was expected of it."""
        self.look(slot, seat)
        self.sum_up(seat)
        for pattern in range(self.first_pattern[seat], self.first_pattern[seat + 1]):
            self.times[self.places[pattern] % COUNTERS] += 1
        expected = self.expected(self.worth(slot, seat))
        error = self.in_units(target - expected)
        for pattern in range(self.first_pattern[seat], self.first_pattern[seat + 1]):
            self.correct(self.places[pattern], error, self.times[self.places[pattern] % COUNTERS], self.rate)
        for pattern in range(self.first_pattern[seat], self.first_pattern[seat + 1]):
            self.times[self.places[pattern] % COUNTERS] = 0
        swings = self.swings(slot, seat)
        self.correct(0, error * swings, 1, self.rate)
        self.correct(self.place_of_lead(swings), error, 1, self.rate)
        return expected

    def in_units(self, reward: float) -> float:
        return max(-1.0, min(reward / (4 * self.spread), 1.0)) if self.has_payoff else reward


class DepthLearner(Learner, AlphaBeta):
    """Learns the worth of positions in a duel, from games of the shallowest alpha-beta, with some steps at random.

    `searched` has the chance of whoever was asked at each step, as the search saw it.
    """

    def __init__(self, game: Simulator, weights: Weights, evidence: "memoryview[float]") -> None:
        super().__init__(game, weights, evidence)
        self.searched, self.is_chosen = fractions(LONGEST_GAME), small_numbers(LONGEST_GAME)
        self.last_entry, self.is_loud = FEW_ENTRIES - 1, self.has_forced

    def play_a_game(self, seat: int) -> int:
        self.salt += ENTRIES
        ply = 0
        while seat >= 0 and ply < LONGEST_GAME and not self.game.is_stopped():
            self.game.copy(0, LINE + ply)
            self.me = seat
            if not self.deepen_until(EFFORT_FOR_A_STEP, 1, 1):
                break
            self.searched[ply] = self.chance(self.values[0] / PER_WORTH)
            self.is_chosen[ply] = self.game.below(1000) >= RANDOM + RANDOM_AT_FIRST // (ply + 1)
            step = self.game.steps[0 if self.is_chosen[ply] else self.game.below(self.count)]
            seat = self.game.play(LINE + ply + 1, LINE + ply, step)
            ply += seat >= 0 or seat == OVER
        return ply

    def review(self, ply: int, asked: int) -> None:
        # What followed a random step says nothing of the position before it.
        beyond = DEPTH_LAMBDA * self.is_chosen[ply] * (self.rewards[asked] - self.searched[ply])
        self.rewards[asked] = self.searched[ply] + beyond
        self.rewards[1 - asked] = 1 - self.rewards[asked]
        self.adjust(LINE + ply, asked, self.rewards[asked])


class PolicyLearner(Learner):
    """Learns urges from games that are played by them, and the worth of positions, which says what was expected.

    Every step is picked from what its player sees. `push` is what each weight that is looked up is moved by.

    If it `looks_ahead`, the urges pick only the sort of a turn's last step, and the worth of what follows picks its
    cells. A power that gives more steps to pick from is worth nothing to a player who picks blindly.
    """

    def __init__(self, game: Simulator, weights: Weights, evidence: "memoryview[float]", looks_ahead: bool) -> None:
        super().__init__(game, weights, evidence)
        self.taken, self.passed_over, self.push = whole_numbers(LONGEST_GAME), whole_numbers(LONGEST_GAME), 0.0
        self.looks_ahead = looks_ahead

    def weight(self, key: int) -> int:
        if self.push != 0:
            self.correct(key & PLACES, self.push, 1, RATE_OF_URGES)
        return self.table[key & PLACES]

    def play_a_game(self, seat: int) -> int:
        self.last = 0
        ply = 0
        while seat >= 0 and ply < LONGEST_GAME and not self.game.is_stopped():
            asked = seat
            seat = self.guided_step(LINE + ply + 1, LINE + ply, asked)
            if seat >= 0 or seat == OVER:
                if self.looks_ahead and seat != asked and self.last & CELL_MASK:
                    seat = self.game.play(LINE + ply + 1, LINE + ply, self.best_of_its_sort(LINE + ply, asked))
                self.taken[ply] = self.last
                self.passed_over[ply] = self.gists[self.drawn(self.offered)]
                ply += 1
        return ply

    def best_of_its_sort(self, slot: int, seat: int) -> int:
        """Of the steps like the last that was drawn, gives that which does best in one deal; it is then the `last`."""
        self.game.copy(ROOT, slot)
        self.game.imagine(ROOT, seat)
        sort = self.last >> SORT_AT
        highest = -FAR
        for index in range(self.offered):
            step = self.game.steps[index]
            following = self.game.play(CURRENT, ROOT, step) if self.gists[index] >> SORT_AT == sort else FAILED
            if following == OVER or (following >= 0 and self.is_a_duel):
                self.reward(CURRENT)
            elif following >= 0:
                self.rewards[seat] = self.expected(self.worth(CURRENT, seat))
            if (following >= 0 or following == OVER) and self.rewards[seat] > highest:
                highest = self.rewards[seat]
                self.last = self.gists[index]
                self.last_step = step
        return self.last_step

    def review(self, ply: int, asked: int) -> None:
        gain = 0.0
        for seat in range(self.seats):
            if seat == asked or not self.is_a_duel:
                expected = self.adjust(LINE + ply, seat, self.rewards[seat])
                gain = self.rewards[seat] - expected if seat == asked else gain
                self.rewards[seat] = expected + POLICY_LAMBDA * (self.rewards[seat] - expected)
        if self.is_a_duel:
            self.rewards[1 - asked] = 1 - self.rewards[asked]
        if self.taken[ply] != self.passed_over[ply]:
            self.last = self.taken[ply - 1] if ply else 0
            self.regard(LINE + ply, asked)
            lead = self.urge(asked, self.taken[ply]) - self.urge(asked, self.passed_over[ply])
            self.push = self.in_units(gain) - EVENING * lead / ONE
            self.urge(asked, self.taken[ply])
            self.push = -self.push
            self.urge(asked, self.passed_over[ply])
            self.push = 0.0

"""Searches by alpha-beta, for open games with no chance. All the others are taken to be one opponent.

    step A   the replies leave me a lead of 3, 5 or 4    so A is worth 3
    step B   the first reply leaves 1                    so B is worth 1 at most, and its other replies are skipped

Here 3 is *alpha*, what I can have already. *Beta* is the same for the opponent. The sooner the best step is tried, the
more is skipped. So the search goes one step deep, then two, and so on until its effort is spent, and each round tries
first what the rounds before found good: the table's step for that position, a step that refuted a sibling (a *killer*),
and steps with *merit* from refuting others.

Where the depth runs out, it searches on until the position is *quiet*: the turn is over, no move is forced, and
no step that takes a piece is better than taking none. It then judges by the weights, or else by the hint.
"""

from _rulespec.engines.simulator import (
    DREW,
    IS_FORCED,
    LARGEST_WORTH,
    MOST_STEPS,
    OVER,
    TAKES,
    WON,
    Simulator,
    whole_numbers,
)
from _rulespec.players.kernels.judge import Judge
from _rulespec.players.learning.weights import MOBILE, Weights
from rulespec.stack import deep

DEEPEST = 250
WIN = 4 * LARGEST_WORTH
SURE, UNBOUNDED = WIN - DEEPEST - 1, WIN + 1
# What a step takes from the depth that is left. One that is forced takes less.
WHOLE_STEP, STEP_THAT_GOES_ON = 2, 1
STEPS_AT_FULL_DEPTH, GREEDY_STEPS = 4, 8
ENTRIES, MERITS = 1 << 20, 8191
# The words of an entry of the table.
CHECK, VALUE, BEST, DEPTH_AND_BOUNDS, ENTRY_WORDS = range(5)
AT_LEAST, AT_MOST, BOUND_BITS = 1, 2, 2
TO_THE_END = 4 * DEEPEST
UNWEIGHED = -UNBOUNDED * WIN
# The value of a learned worth of 1, or of a lead of one swing on the hint.
PER_WORTH = 1024
# How far past the depth it goes at most, and how far a turn that goes on is played out.
QUIET_DEPTH, TURN_DEPTH = -8 * WHOLE_STEP, -2 * WHOLE_STEP
# So near to the depth, a position that the weights put far enough above beta is not searched.
FUTILE_DEPTH, MARGIN_FOR_DEPTH = 3 * WHOLE_STEP, PER_WORTH // 4


class AlphaBeta(Judge):
    """The search, and what it keeps between rounds.

    A state at ply N lies in slot N. The root's steps are the first `count` of the game's, best first, with `values`.

    `guesses` counts the times that a line was cut short and judged by the hint. There `tempo` is added for the side to
    move, without which a line of five steps could not be compared with one of six. `freedom` is how many steps
    the others and the searcher last had on the line, which counts too if it `is_mobile`.
    """

    def __init__(self, game: Simulator, weights: Weights) -> None:
        super().__init__(game, weights)
        self.has_forced, self.tempo = any(move.priority == "forced" for move in game.program.moves), 0
        self.transpositions, self.merits = whole_numbers(ENTRIES * ENTRY_WORDS), whole_numbers(2 * MERITS)
        self.last_entry, self.is_mobile, self.freedom = ENTRIES - 1, weights.search == MOBILE, whole_numbers(2)
        self.values, self.promise = whole_numbers(MOST_STEPS), whole_numbers(MOST_STEPS + 1)
        self.killers, self.fresh = whole_numbers(DEEPEST + 1), whole_numbers(MOST_STEPS)
        self.me = self.salt = self.count = self.depth = self.effort = self.most_effort = self.guesses = 0
        self.is_stopped = self.is_exact = self.is_loud = False

    def search(self, most_effort: int, most_depth: int, wanted: int, keeps: int) -> int:
        """Searches ever deeper. Gives how many of the root's values can be trusted: at most those `wanted`.

        Unless it `keeps` the last search's table, the same seed gives the same answer.
        """
        self.attend(0)
        self.salt += 0 if keeps and (self.seats == 2 or self.me == self.game.asked(0)) else ENTRIES
        self.me = self.game.asked(0)
        self.is_loud = self.has_forced
        self.tempo = 0
        self.freedom[0] = 0
        self.freedom[1] = 0
        for index in range(2 * MERITS):
            self.merits[index] = 0
        for ply in range(DEEPEST):
            self.killers[ply] = 0
        if not self.knows_positions:
            self.tempo = self.usual_gain() // 2
        return self.deepen_until(most_effort, most_depth, wanted)

    def deepen_until(self, most_effort: int, most_depth: int, wanted: int) -> int:
        self.begin(most_effort)
        trusted = 0
        while self.count > 0 and self.depth < min(most_depth, DEEPEST // 2) and not self.is_exact:
            self.guesses = 0
            searched = self.deepen(wanted)
            if self.is_stopped:
                if searched and self.values[0] < -SURE:
                    self.values[searched] = 0
                    self.promote(searched)
                return max(trusted, min(searched, wanted))
            self.depth += 1
            trusted = min(self.count, wanted)
            self.is_exact = not self.guesses or self.values[trusted - 1] > SURE or self.values[0] < -SURE
        return trusted

    def begin(self, most_effort: int) -> None:
        self.most_effort = most_effort
        self.effort = 0
        self.depth = 0
        self.is_stopped = False
        self.is_exact = False
        self.count = self.noticed(0, 0, self.game.list_steps(0, 0))
        self.freedom[0] = self.count
        self.freedom[1] = self.count
        for index in range(self.count):
            self.heed(0, self.game.steps[index])
            self.swap(index, self.game.below(index + 1))

    def heed(self, ply: int, step: int) -> None:
        """Notes if a step takes a piece. Until one has, positions are taken to be quiet, which saves listing steps."""
        if not self.is_loud and self.game.gist(ply, step) & TAKES:
            self.is_loud = True

    def usual_gain(self) -> int:
        """Measures what a quiet step does to its player's lead, when everybody grabs for a few steps from here."""
        gain = 0
        self.game.copy(1, 0)
        for _ in range(GREEDY_STEPS):
            asked = self.game.asked(1)
            best = -UNBOUNDED
            best_step = 0
            for index in range(self.game.list_steps(1, 0)):
                value = self.at_once(1, asked, self.game.steps[index])
                if value > best:
                    best = value
                    best_step = self.game.steps[index]
            if abs(best) > SURE:
                break
            if not self.game.gist(1, best_step) & TAKES + IS_FORCED:
                gain += best - self.judged(1, asked, asked)
            if self.game.play(1, 1, best_step) < 0:
                break
        return max(0, min(gain // GREEDY_STEPS, LARGEST_WORTH))

    def deepen(self, wanted: int) -> int:
        """Searches each of the root's steps one step deeper. Gives how many have their new value."""
        depth = WHOLE_STEP * (self.depth + 1)
        for index in range(self.count):
            step = self.game.steps[index]
            alpha = self.values[wanted - 1] if index >= wanted else -UNBOUNDED
            value = alpha + 1
            if index >= wanted:
                value = self.after(0, self.me, step, depth, alpha, alpha + 1, self.count)
            if value > alpha:
                value = self.after(0, self.me, step, depth, alpha, UNBOUNDED, self.count)
            if self.is_stopped:
                return index if index >= wanted else 0
            self.fresh[index] = value
            # Values of two depths must not be compared, so those that are wanted come in together.
            if index + 1 >= min(wanted, self.count):
                for done in range(index if index >= wanted else 0, index + 1):
                    self.values[done] = self.fresh[done]
                    self.promote(done)
        return self.count

    def promote(self, index: int) -> None:
        value = self.values[index]
        while index and self.values[index - 1] < value:
            self.swap(index, index - 1)
            self.values[index] = self.values[index - 1]
            index -= 1
        self.values[index] = value

    def after(self, ply: int, asked: int, step: int, depth: int, alpha: int, beta: int, at: int) -> int:
        """Gives the value of a step, for the side that takes it. Steps further on are listed from `at`."""
        following = self.game.play(ply + 1, ply, step)
        self.effort += 1
        depth -= STEP_THAT_GOES_ON if following == asked else WHOLE_STEP
        is_quiet = depth <= 0 and not self.is_loud and following != asked
        if following < 0 or is_quiet or depth <= QUIET_DEPTH or ply + 1 == DEEPEST:
            return self.judged(ply + 1, following, asked)
        sign = 1 if (following == self.me) == (asked == self.me) else -1
        least = min(sign * alpha, sign * beta)
        most = max(sign * alpha, sign * beta)
        if depth <= 0:
            return sign * self.quiet_value(ply + 1, following, depth, least, most, at, following == asked)
        return sign * self.best_value(ply + 1, following, depth, least, most, at)

    def at_once(self, ply: int, asked: int, step: int) -> int:
        """Gives the value of a step without looking further."""
        guesses = self.guesses
        self.effort += 1
        value = self.judged(ply + 1, self.game.play(ply + 1, ply, step), asked)
        self.guesses = guesses
        return value

    @deep
    def quiet_value(self, ply: int, asked: int, depth: int, alpha: int, beta: int, at: int, goes_on: bool) -> int:
        """Gives the value of a state past the depth. Its player may stand on it, unless their turn `goes_on`."""
        best = self.judged(ply, asked, asked)
        must_step = goes_on and depth > TURN_DEPTH
        if (best >= beta and not must_step and not self.has_forced) or self.is_spent():
            return best
        count = self.game.list_steps(ply, at) if self.has_forced else self.game.list_offers(ply, at)
        end = at + self.noticed(ply, at, count)
        must_step = must_step or (end > at and self.game.gist(ply, self.game.steps[at]) & IS_FORCED != 0)
        loud = at
        for index in range(at, end if must_step or best < beta else 0):
            if must_step or self.game.gist(ply, self.game.steps[index]) & TAKES:
                following = self.game.play(ply + 1, ply, self.game.steps[index])
                if following >= 0 or following == OVER:
                    self.promise[loud] = self.judged(ply + 1, following, asked)
                    self.game.steps[loud] = self.game.steps[index]
                    loud += must_step or self.promise[loud] > max(alpha, best)
                self.effort += 1
        if must_step and loud > at:
            best = -UNBOUNDED
        for index in range(at, loud):
            if best < beta:
                step = self.likeliest(index, loud)
                best = max(best, self.after(ply, asked, step, depth, max(alpha, best), beta, loud))
        return best

    def is_spent(self) -> bool:
        # The first round always ends, so that every step has been looked at.
        is_spent = self.is_stopped or self.effort >= self.most_effort or self.game.is_stopped()
        self.is_stopped = is_spent != 0 and self.depth > 0
        return is_spent != 0

    def judged(self, ply: int, following: int, asked: int) -> int:
        if following == OVER:
            result = self.game.outcome(ply) >> 2 * self.me & 3
            value = 0 if result == DREW else WIN - ply if result == WON else ply - WIN
        else:
            self.guesses += 1
            value = self.guessed(ply, following) if following >= 0 else 0
        return value if asked == self.me else -value

    def guessed(self, ply: int, asked: int) -> int:
        sign = 1 if asked == self.me else -1
        if self.knows_positions:
            return sign * int(PER_WORTH * self.worth(ply, asked))
        swings = self.lead(ply, self.me) / self.swing
        if self.is_mobile:
            swings += (self.freedom[1] - self.freedom[0]) / (self.freedom[0] + self.freedom[1] + 1)
        return sign * self.tempo + int(max(-2.0 * LARGEST_WORTH, min(PER_WORTH * swings, 2.0 * LARGEST_WORTH)))

    @deep
    def best_value(self, ply: int, asked: int, depth: int, alpha: int, beta: int, at: int) -> int:
        """Gives the value of a state for the asked side, which is exact only between alpha and beta."""
        if self.is_spent() and self.depth:
            return 0
        key = self.game.key(ply)
        entry = (key & self.last_entry) * ENTRY_WORDS
        best_step = self.transpositions[entry + BEST]
        known = self.transpositions[entry + VALUE]
        bounds = self.transpositions[entry + DEPTH_AND_BOUNDS]
        # The check covers the other words, since another thread may be writing them.
        if self.transpositions[entry + CHECK] != key ^ self.salt ^ best_step ^ known ^ bounds << 32:
            best_step = 0
        else:
            known = self.shifted(known, -ply)
            settles = (bounds & AT_LEAST and known >= beta) or (bounds & AT_MOST and known <= alpha)
            if bounds >> BOUND_BITS >= depth and (settles or (bounds & AT_LEAST and bounds & AT_MOST)):
                self.guesses += bounds >> BOUND_BITS < TO_THE_END
                return known
        if self.knows_positions and depth <= FUTILE_DEPTH and beta == alpha + 1 and abs(beta) < SURE:
            known = self.guessed(ply, asked) * (1 if asked == self.me else -1)
            if known - MARGIN_FOR_DEPTH * depth >= beta and not self.has_forced:
                self.guesses += 1
                return known
        end = at + self.noticed(ply, at, self.game.list_steps(ply, at))
        if end <= at:
            self.guesses += 1
            return 0
        if end == at + 1 and self.depth:
            return self.after(ply, asked, self.game.steps[at], depth + STEP_THAT_GOES_ON, alpha, beta, end)
        guesses = self.guesses
        best = -UNBOUNDED
        freedom = self.freedom[asked == self.me]
        self.freedom[asked == self.me] = end - at
        for index in range(at, end):
            step = self.next_step(ply, asked, depth, best_step, at, index, end)
            value = self.narrowly(ply, asked, step, depth, max(alpha, best), beta, end, index - at)
            if self.is_stopped:
                return 0
            if value > best:
                best = value
                best_step = step
            if best >= beta:
                self.killers[ply] = step
                self.merits[self.merit_of(step, asked)] += depth * depth
                break
        self.freedom[asked == self.me] = freedom
        known = self.shifted(best, ply)
        searched = TO_THE_END if guesses == self.guesses else depth
        bounds = searched << BOUND_BITS | AT_LEAST * (best > alpha) + AT_MOST * (best < beta)
        self.transpositions[entry + CHECK] = key ^ self.salt ^ best_step ^ known ^ bounds << 32
        self.transpositions[entry + VALUE] = known
        self.transpositions[entry + BEST] = best_step
        self.transpositions[entry + DEPTH_AND_BOUNDS] = bounds
        return best

    def narrowly(self, ply: int, asked: int, step: int, depth: int, alpha: int, beta: int, at: int, rank: int) -> int:
        """Values a step as cheaply as its rank allows.

        A later step must first show that it is better at all, and a much later one must show it at less depth.
        """
        if rank >= STEPS_AT_FULL_DEPTH and depth >= 3 * WHOLE_STEP and abs(alpha) < SURE:
            value = self.after(ply, asked, step, depth - WHOLE_STEP, alpha, alpha + 1, at)
            if value <= alpha:
                return value
        if rank and beta > alpha + 1 and depth > WHOLE_STEP:
            value = self.after(ply, asked, step, depth, alpha, alpha + 1, at)
            if value <= alpha or value >= beta:
                return value
        return self.after(ply, asked, step, depth, alpha, beta, at)

    def next_step(self, ply: int, asked: int, depth: int, known_best: int, at: int, index: int, end: int) -> int:
        """Brings the likeliest step left to `index`, and gives it.

        The table's step comes first, and the rest are weighed only if that does not settle it.
        """
        if index == at:
            self.promise[at] = UNWEIGHED
            self.promise[at + 1] = UNWEIGHED
            for other in range(at, end):
                if self.game.steps[other] == (known_best or (self.killers[ply] if depth <= WHOLE_STEP else 0)):
                    self.swap(at, other)
                    return self.game.steps[at]
        if self.promise[index] == UNWEIGHED:
            for other in range(index, end):
                self.promise[other] = self.weighed(ply, asked, self.game.steps[other], depth)
        return self.likeliest(index, end if depth > WHOLE_STEP or index < at + STEPS_AT_FULL_DEPTH else 0)

    def likeliest(self, index: int, end: int) -> int:
        """Brings the step with the most promise to `index`, and gives it."""
        likeliest = index
        for other in range(index + 1, end):
            if self.promise[other] > self.promise[likeliest]:
                likeliest = other
        self.swap(index, likeliest)
        self.promise[likeliest] = self.promise[index]
        return self.game.steps[index]

    def weighed(self, ply: int, asked: int, step: int, depth: int) -> int:
        merit = min(self.merits[self.merit_of(step, asked)], WIN - 2) if step != self.killers[ply] else WIN - 1
        if depth <= WHOLE_STEP:
            return merit + (WIN if self.is_loud and self.game.gist(ply, step) & TAKES else 0)
        self.heed(ply, step)
        return self.at_once(ply, asked, step) * WIN + merit

    def merit_of(self, step: int, asked: int) -> int:
        return step % MERITS * 2 + (asked == self.me)

    def shifted(self, value: int, steps: int) -> int:
        """Moves a win or a loss by so many steps. The table counts them from their own position, not from the root."""
        return value + steps if value > SURE else value - steps if value < -SURE else value

    def swap(self, one: int, other: int) -> None:
        step = self.game.steps[one]
        self.game.steps[one] = self.game.steps[other]
        self.game.steps[other] = step

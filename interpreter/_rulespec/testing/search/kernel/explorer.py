"""Looks for faults: by playing on at random from rare states, and by having all players work toward one goal.

A *goal* is a few columns, each with a value to come near: "`peg == centre` nearly holds, and the pieces keep together".
A beam search tries the steps from its best states so far, and keeps those that are nearest. Goals are drawn at random,
and so is the width of the beam, so that no game needs a goal of its own.
"""

from collections.abc import Sequence

from _rulespec.engines.native.gauges import CONDITION, PLACE
from _rulespec.engines.native.probe import Probe
from _rulespec.engines.simulator import whole_numbers
from _rulespec.testing.search.kernel.archive import SCATTER, Archive
from _rulespec.testing.search.kernel.walker import GOAL_SLOT, MOST_NODES, NEVER, NO_NODE, Column, Costs

WIDEST, KEY_BITS = 1 << 18, 21
# The words of a state in the beam.
COST, PARENT, STEP, RIVAL_STEP, MEMBER = range(5)
# A goal's weights are in these units, for the whole range of a column.
WEIGHT = 1 << 10
SEEDS = 1 << 20
# A step's low bits say which move it is.
MOVE_BITS = 12


class Explorer(Archive):
    def __init__(self, game: Probe, rival: Probe | None, columns: Sequence[Column], costs: Costs) -> None:
        super().__init__(game, rival, columns, costs)
        self.has_chance = self.root = self.terms = self.needs_mobility = self.goal_pull = self.curiosity = self.noise = 0
        self.term, self.target, self.weight = (whole_numbers(self.width + 8) for _ in range(3))
        self.layer, self.heap, self.members = whole_numbers(WIDEST), whole_numbers(MEMBER * (WIDEST + 1)), 0
        self.keys, self.round, self.is_whole = whole_numbers(1 << KEY_BITS), 0, 0
        self.wandering = self.climbing = 0

    def fresh_start(self) -> int:
        """Gives a root: a new one in a game of chance."""
        seed = self.game.below(SEEDS >> 5 * self.game.below(4)) if self.has_chance else 0
        if seed and self.nodes < MOST_NODES:
            return self.add_node(NO_NODE, seed, 0)
        return self.root

    def some_start(self, odds: int) -> None:
        """Goes to a rare state; or, one time in so many, to the start."""
        node = self.rare_node() if self.game.below(odds) and self.archive else NO_NODE
        self.visit(self.fresh_start() if node == NO_NODE else node)

    def wander(self) -> None:
        """Plays on at random, perhaps with a liking for some moves or some cells."""
        self.some_start(8)
        last = min(self.limit, self.height + (4 << self.game.below(9)) if self.height else self.limit)
        liking = self.game.below(1 << 30)
        style = self.game.below(4) if self.styles else 0
        self.games += 1
        while self.height < last:
            here = self.height
            count = self.list_here()
            choice = self.game.below(count)
            for _ in range(min(count - 1, 7) if style > 1 else 0):
                other = self.game.below(count)
                if self.appeal(other, style, liking) > self.appeal(choice, style, liking):
                    choice = other
            if not count or not self.advance(here, choice, count):
                return
            self.observe()
        self.list_here()

    def appeal(self, choice: int, style: int, liking: int) -> int:
        step = self.game.steps[choice]
        part = (step & (1 << MOVE_BITS) - 1 if style == 2 else step) + liking
        return (part * SCATTER ^ part * SCATTER >> 31) * SCATTER >> 32

    def list_here(self) -> int:
        count = self.count_steps()
        if self.asked[self.height] >= 0:
            self.note_value(self.asked[self.height], count)
        return count

    def climb(self, effort: int) -> None:
        """Draws a goal, and works toward it."""
        self.some_start(2)
        self.clear_goal()
        for _ in range(1 + self.game.below(4)):
            is_condition = self.conditions and self.game.below(2)
            column = self.seats + self.game.below(self.conditions) if is_condition else self.game.below(self.width)
            extreme = NEVER if self.game.below(2) else -NEVER
            self.add_term(column, 0 if self.sort[column] == CONDITION and self.game.below(3) else extreme)
        self.beam(1 << self.game.below(self.widths), 4 << self.game.below(6), self.limit, effort)

    def clear_goal(self) -> None:
        self.terms = 0
        self.needs_mobility = 0
        self.goal_pull = 0
        self.curiosity = self.game.below(2) * (WEIGHT >> 2 + self.game.below(6)) * self.curious
        self.noise = 1 + (WEIGHT >> 2 + self.game.below(8))

    def add_term(self, column: int, target: int) -> None:
        if self.sort[column] != PLACE and self.highest[column] >= self.lowest[column]:
            self.term[self.terms] = column
            self.target[self.terms] = target
            spread = min(WEIGHT, max(1, self.highest[column] - self.lowest[column]))
            self.weight[self.terms] = (WEIGHT << self.game.below(4)) // spread
            self.needs_mobility |= column < self.seats
            self.terms += 1

    def remoteness(self) -> int:
        """Measures how far the end of the line is from the goal."""
        cost = self.game.below(self.noise) + self.curiosity * self.rarest.bit_length()
        for term in range(self.terms):
            value = min(NEVER, max(-NEVER, self.rows[self.height * self.width + self.term[term]]))
            cost += self.weight[term] * abs(value - self.target[term])
        return cost + (self.goal_pull and self.goal_pull * self.game.apart(self.height, GOAL_SLOT))

    def beam(self, width: int, breadth: int, limit: int, effort: int) -> None:
        """Searches from the end of the line, trying at most `breadth` steps of each state.

        If `is_whole` is set, it stays so only if nothing was left out.
        """
        self.layer[0] = self.keep()
        size = self.layer[0] != NO_NODE
        end = self.work + effort
        self.round += 1
        self.games += 1
        while size and self.depth[self.layer[0]] < limit and self.nodes + width < MOST_NODES:
            self.members = 0
            for index in range(size):
                if self.work > end or self.game.is_stopped():
                    self.is_whole = 0
                    return
                self.expand(self.layer[index], width, breadth)
            size = self.members if self.nodes + self.members < MOST_NODES else 0
            for index in range(size):
                member = index * MEMBER
                node = self.add_node(self.heap[member + PARENT], self.heap[member + STEP], self.heap[member + RIVAL_STEP])
                self.layer[index] = node
        self.is_whole &= not self.members

    def expand(self, node: int, width: int, breadth: int) -> None:
        self.visit(node)
        here = self.height
        count = self.list_here()
        for tried in range(min(count, breadth)):
            self.height = here
            choice = tried
            if count > breadth:
                choice = self.game.below(count)
            if self.advance(here, choice, count):
                self.observe()
                if self.asked[here + 1] >= 0 and self.is_new():
                    if self.needs_mobility:
                        self.rows[(here + 1) * self.width + self.asked[here + 1]] = self.peek(count)
                    self.offer(node, self.remoteness(), width)

    def peek(self, listed: int) -> int:
        """Counts the steps from the end of the line, leaving those that are listed as they are."""
        count = max(0, self.game.list_steps(self.height, listed))
        self.work += self.listing_cost + count * self.listed_cost
        return count

    def is_new(self) -> int:
        """Tells whether this beam has not met the state at the end of the line."""
        key = self.game.key(self.height, self.is_whole)
        if self.has_rival:
            key = key * 3 + self.rival.key(self.height, self.is_whole)
        place = key >> 8 & (1 << KEY_BITS - (0 if self.is_whole else 6)) - 1
        was_met = self.keys[place] == key + self.round
        self.keys[place] = key + self.round
        return not was_met

    def offer(self, parent: int, cost: int, width: int) -> None:
        """Adds the end of the line to a heap that has the remotest state on top, in place of that one if it is full."""
        place = self.members
        if place < width:
            self.members += 1
            while place and self.heap[(place - 1) // 2 * MEMBER] < cost:
                place = self.shift((place - 1) // 2, place)
        else:
            self.is_whole = 0
            if cost >= self.heap[COST]:
                return
            place = 0
            while 2 * place + 1 < width:
                child = 2 * place + 1
                child += child + 1 < width and self.heap[(child + 1) * MEMBER] > self.heap[child * MEMBER]
                if self.heap[child * MEMBER] <= cost:
                    break
                place = self.shift(child, place)
        self.heap[place * MEMBER + COST] = cost
        self.heap[place * MEMBER + PARENT] = parent
        self.heap[place * MEMBER + STEP] = self.taken[self.height]
        self.heap[place * MEMBER + RIVAL_STEP] = self.rival_taken[self.height]

    def shift(self, source: int, to: int) -> int:
        for word in range(MEMBER):
            self.heap[to * MEMBER + word] = self.heap[source * MEMBER + word]
        return source

    def sweep(self, effort: int) -> int:
        """Tries every game, the short ones first, and tells whether that was all."""
        self.visit(self.root)
        self.clear_goal()
        self.noise = 1
        self.curiosity = 0
        self.is_whole = 1
        self.beam(WIDEST, NEVER, self.limit, effort)
        is_whole = self.is_whole and not self.has_chance
        self.is_whole = 0
        return is_whole

    def explore_once(self, effort: int) -> None:
        """Takes a turn with whichever way of looking has had less of the work."""
        before = self.work
        if self.wandering * self.climb_share <= self.climbing * self.wander_share and self.wander_share:
            self.wander()
            self.wandering += self.work - before
        else:
            self.climb(effort)
            self.climbing += self.work - before

    def explore(self, effort: int) -> None:
        """Looks until that much work is done, or there is news."""
        end = self.work + effort
        while self.work < end and not self.news and not self.game.is_stopped():
            self.explore_once(self.most_for_a_beam)

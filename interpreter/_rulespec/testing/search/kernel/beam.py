"""A beam search, in which all the players work toward one goal.

A *goal* gives some columns a weight, and a value to come near: "`peg == centre` nearly holds, and the pieces keep
together". It may also pull the pieces toward those of another state. The beam tries the steps from its best states so
far, and keeps those that are nearest to the goal. With no goal and room enough, it tries every game.
"""

from collections.abc import Sequence

from _rulespec.engines.native.probe import Probe
from _rulespec.engines.simulator import whole_numbers
from _rulespec.testing.search.kernel.archive import Archive
from _rulespec.testing.search.kernel.walker import GOAL_SLOT, LONGEST, MOST_NODES, NEVER, NO_NODE, Column, Costs

WIDEST, KEY_BITS = 1 << 18, 21
# The words of a state in the beam.
COST, PARENT, STEP, RIVAL_STEP, MEMBER = range(5)
# A goal's weights are in these units, for the whole range of a column.
WEIGHT = 1 << 10
# A beam that comes no nearer for so many steps gives up.
PATIENCE = 24


class Beam(Archive):
    def __init__(self, game: Probe, rival: Probe | None, columns: Sequence[Column], costs: Costs) -> None:
        super().__init__(game, rival, columns, costs)
        self.weight, self.target, self.term = (whole_numbers(self.width) for _ in range(3))
        # What it costs to lack a piece of the state in GOAL_SLOT, to have another, and to show nothing rare.
        self.lacking = self.surplus = self.curiosity = self.noise = self.terms = self.sorts = self.patience = (
            self.nearest_node
        ) = 0
        self.layer, self.heap, self.members = whole_numbers(WIDEST), whole_numbers(MEMBER * WIDEST), 0
        self.keys, self.round, self.is_whole = whole_numbers(1 << KEY_BITS), 0, 0

    def clear_goal(self) -> None:
        for column in range(self.width):
            self.weight[column] = 0
        self.lacking = 0
        self.sorts = -1
        self.patience = PATIENCE
        self.surplus = 0
        self.curiosity = 0
        self.noise = 1 + (WEIGHT >> 3 + self.game.below(6))

    def add_term(self, column: int, target: int) -> None:
        if self.highest[column] >= self.lowest[column]:
            spread = min(WEIGHT, max(1, self.highest[column] - self.lowest[column]))
            self.weight[column] = (WEIGHT << self.game.below(4)) // spread
            self.target[column] = min(NEVER, max(-NEVER, target))

    def remoteness(self) -> int:
        """Measures how far the end of the line is from the goal."""
        cost = self.game.below(self.noise) + self.curiosity * self.rarest.bit_length()
        for term in range(self.terms):
            column = self.term[term]
            value = min(NEVER, max(-NEVER, self.rows[self.height * self.width + column]))
            cost += self.weight[column] * abs(value - self.target[column])
        cost += self.lacking and self.lacking * self.game.lacks(self.height, GOAL_SLOT, self.sorts)
        return cost + (self.surplus and self.surplus * self.game.lacks(GOAL_SLOT, self.height, -1))

    def beam(self, width: int, breadth: int, limit: int, effort: int) -> None:
        """Searches from the end of the line, trying at most `breadth` steps of each state.

        If `is_whole` is set, it stays so only if nothing was left out.
        """
        self.terms = 0
        for column in range(self.width):
            if self.weight[column]:
                self.term[self.terms] = column
                self.terms += 1
        self.layer[0] = self.keep()
        size = 0 if self.layer[0] == NO_NODE else 1
        end = self.work + effort
        self.round += 1
        self.games += 1
        self.earliest = NEVER
        nearest = NEVER * NEVER
        patience = self.patience
        self.nearest_node = self.layer[0]
        while (
            size
            and patience
            and self.depth[self.layer[0]] < min(limit, self.earliest)
            and self.nodes + width < MOST_NODES
        ):
            self.members = 0
            for index in range(size):
                if self.work > end or self.game.is_stopped():
                    self.is_whole = 0
                    return
                self.expand(self.layer[index], width, breadth)
            size = self.members if self.nodes + self.members < MOST_NODES else 0
            patience -= not self.is_whole
            for index in range(size):
                member = index * MEMBER
                node = self.add_node(
                    self.heap[member + PARENT], self.heap[member + STEP], self.heap[member + RIVAL_STEP]
                )
                self.layer[index] = node
                if self.heap[member + COST] < nearest:
                    nearest = self.heap[member + COST]
                    self.nearest_node = node
                    patience = self.patience
        last = min(limit, self.earliest)
        self.is_whole &= not self.members or (last < LONGEST and self.depth[self.layer[0]] >= last)

    def expand(self, node: int, width: int, breadth: int) -> None:
        self.visit(node)
        here = self.height
        count = self.list_here()
        for tried in range(min(count, breadth)):
            choice = self.game.below(count) if count > breadth else tried
            if self.try_step(here, choice, count) and self.asked[here + 1] >= 0 and self.is_new():
                if self.weight[self.asked[here + 1]]:
                    self.rows[(here + 1) * self.width + self.asked[here + 1]] = self.list_after(count)
                self.offer(node, self.remoteness(), width)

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

"""Walks a tree of games, and notes the shortest that shows each fault.

A node of the tree is only a parent and a step. The states lie along one *line*, from a start to the node last visited,
with the state after `d` steps in slot `d`. Going to another node plays the steps from where the two lines part.

With a *rival*, two sets of rules walk together, and it is a fault if they part. Each numbers its steps in its own way,
so the rival plays whichever of its steps leads to the same state.
"""

from collections.abc import Sequence
from typing import NamedTuple

from _rulespec.engines.native.gauges import PLACE
from _rulespec.engines.native.probe import BROKEN, DIGESTS, ROUNDS, SCORES, Probe
from _rulespec.engines.simulator import OVER, SLOT_COUNT, whole_numbers

# The faults. The invariants follow, in order.
BREAKDOWN, OTHER_PLAY, OTHER_SCORES, OTHER_BOOKKEEPING, FIRST_INVARIANT = range(5)
FAULTS = 60
# The last slots are for states to be measured against.
GOAL_SLOT, LURE_SLOT, LONGEST = SLOT_COUNT - 1, SLOT_COUNT - 2, SLOT_COUNT - 32
MOST_NODES = 1 << 23
NO_NODE, NEVER, ANYBODY = -1, 1 << 30, -1
# The sorts of column beside the gauges': how many steps a player last had, and how often an event came about.
MOBILITY, EVENT = 3, 4
# A reading from this one on is the rival's.
RIVALS = 1 << 20
# Work is counted in what would be nanoseconds on a usual machine. This is that of one round of a loop in the rules.
ROUND_COST = 3


class Column(NamedTuple):
    """One number in each state's row. If it has a seat, it is read after that player's steps and kept in between."""

    sort: int
    reading: int = 0
    seat: int = ANYBODY
    claim: int = 0
    lean: int = 0


class Costs(NamedTuple):
    """The work of playing a step, and of each step that is listed, less that of their loops."""

    play: int
    listed: int


class Walker:
    def __init__(self, game: Probe, rival: Probe | None, columns: Sequence[Column], costs: Costs) -> None:
        self.game, self.rival, self.has_rival = game, rival or game, rival is not None
        self.width, self.seats = len(columns), sum(column.sort == MOBILITY for column in columns)
        self.sort, self.reading, self.seat, self.claim, self.lean = (whole_numbers(self.width) for _ in Column._fields)
        for index, column in enumerate(columns):
            self.sort[index], self.reading[index], self.seat[index], self.claim[index], self.lean[index] = column
        self.play_cost, self.listed_cost = costs
        self.work = self.plays = self.games = self.nodes = 0
        # A root's step is its seed.
        self.parent, self.step, self.rival_step, self.depth = (whole_numbers(MOST_NODES) for _ in range(4))
        self.height, self.mobility = -1, whole_numbers(MOST_NODES)
        self.node_at, self.taken, self.rival_taken, self.asked, self.way = (whole_numbers(SLOT_COUNT) for _ in range(5))
        self.rows = whole_numbers(SLOT_COUNT * self.width)
        self.witness, self.found_at = whole_numbers(FAULTS), whole_numbers(FAULTS)
        for fault in range(FAULTS):
            self.found_at[fault] = NEVER
        # `news` has a bit for each fault that is sure to be one. A breakdown may be only a limit of machine code.
        self.heeds_bookkeeping, self.news, self.limit = 1, 0, LONGEST
        # The fault whose game is being shortened, and the fewest steps in which it has shown since that was reset.
        self.wanted, self.earliest = -1, NEVER

    def begin(self, seed: int) -> int:
        """Starts a line, and tells whether it can go on."""
        self.height = 0
        self.work += 4 * self.play_cost
        self.node_at[0] = NO_NODE
        self.taken[0] = seed
        self.asked[0] = self.game.start(0, seed)
        if self.has_rival and self.rival.start(0, seed) != self.asked[0]:
            return self.fail(OTHER_PLAY)
        for column in range(self.width):
            self.rows[column] = 0
        return self.arrive(ANYBODY)

    def count_steps(self) -> int:
        """Lists the steps from the end of the line, and gives how many there are."""
        here = self.height
        if self.asked[here] < 0:
            return 0
        count = self.list_after(0)
        if self.has_rival and max(0, self.rival.list_steps(here, 0)) != count:
            return self.fail(OTHER_PLAY)
        self.rows[here * self.width + self.asked[here]] = count
        if self.node_at[here] != NO_NODE:
            self.mobility[self.node_at[here]] = count
        return count or self.fail(BREAKDOWN)

    def list_after(self, listed: int) -> int:
        """Lists the game's steps from the end of the line, after so many that are to stay as they are."""
        count = max(0, self.game.list_steps(self.height, listed))
        self.work += count * self.listed_cost
        return count

    def advance(self, here: int, choice: int, count: int) -> int:
        """Plays one of the steps that were listed at that depth, and tells whether the line can go on."""
        self.play(here, self.game.steps[choice])
        if self.has_rival and not self.match(here, choice, count):
            return self.fail(OTHER_PLAY)
        return self.arrive(self.asked[here])

    def play(self, here: int, step: int) -> None:
        self.height = here + 1
        self.work += self.play_cost
        self.plays += 1
        self.node_at[here + 1] = NO_NODE
        self.taken[here + 1] = step
        self.asked[here + 1] = self.game.play(here + 1, here, step)

    def match(self, here: int, choice: int, count: int) -> int:
        """Has the rival play the step that is most like the game's, and tells whether they still play alike."""
        best = choice
        likeness = 0
        for offset in range(count):
            alike = self.rival_plays(here, (choice + offset) % count)
            if alike == 2:
                return 1
            if alike > likeness:
                best = (choice + offset) % count
                likeness = alike
        return self.rival_plays(here, best)

    def rival_plays(self, here: int, choice: int) -> int:
        """Gives 0 if that leads to other play, 1 if only to other bookkeeping, and else 2."""
        self.work += self.play_cost
        self.rival_taken[here + 1] = self.rival.steps[choice]
        asked = self.rival.play(here + 1, here, self.rival.steps[choice])
        if asked != self.asked[here + 1] or self.game.readings[DIGESTS] != self.rival.readings[DIGESTS]:
            return 0
        return 2 - (self.heeds_bookkeeping and self.game.readings[DIGESTS + 1] != self.rival.readings[DIGESTS + 1])

    def arrive(self, mover: int) -> int:
        """Takes the readings at the end of the line and judges them. Tells whether the line can go on."""
        here = self.height
        self.work += ROUND_COST * (self.game.readings[ROUNDS] + self.has_rival * self.rival.readings[ROUNDS])
        self.game.readings[ROUNDS] = 0
        self.rival.readings[ROUNDS] = 0
        if self.asked[here] < 0 and self.asked[here] != OVER:
            return self.fail(BREAKDOWN)
        row = here * self.width
        for column in range(self.width):
            reading = self.reading[column]
            if here and (column < self.seats or (self.seat[column] >= 0 and self.seat[column] != mover)):
                self.rows[row + column] = self.rows[row - self.width + column]
            elif column >= self.seats:
                value = self.rival.readings[reading - RIVALS] if reading >= RIVALS else self.game.readings[reading]
                is_unmoved = here and value < 0 and self.sort[column] == PLACE
                self.rows[row + column] = self.rows[row - self.width + column] if is_unmoved else value
        if self.has_rival:
            if self.game.readings[DIGESTS + 1] != self.rival.readings[DIGESTS + 1]:
                self.fail(OTHER_BOOKKEEPING)
                # Where it differs all the time, each step would have to be matched the slow way.
                self.heeds_bookkeeping = self.wanted == OTHER_BOOKKEEPING
            if self.game.readings[SCORES] != self.rival.readings[SCORES]:
                self.fail(OTHER_SCORES)
        broken = self.game.readings[BROKEN]
        for invariant in range(broken.bit_length()):
            if broken >> invariant & 1:
                self.fail(FIRST_INVARIANT + invariant)
        return not broken

    def fail(self, fault: int) -> int:
        """Notes a fault at the end of the line. A game as short as the best replaces it, so that shrinking drifts."""
        if fault == self.wanted:
            self.earliest = min(self.earliest, self.height)
        if self.height <= self.found_at[fault] and self.keep() != NO_NODE:
            self.news |= (fault == OTHER_PLAY or fault >= FIRST_INVARIANT) << fault
            self.witness[fault] = self.node_at[self.height]
            self.found_at[fault] = self.height
        return 0

    def keep(self) -> int:
        """Makes the line part of the tree, and gives its last node."""
        kept = self.height
        while kept >= 0 and self.node_at[kept] == NO_NODE:
            kept -= 1
        if self.nodes + self.height - kept > MOST_NODES:
            return NO_NODE
        for here in range(kept + 1, self.height + 1):
            node = self.add_node(self.node_at[here - 1] if here else NO_NODE, self.taken[here], self.rival_taken[here])
            self.node_at[here] = node
            self.mobility[node] = self.rows[here * self.width + max(0, self.asked[here])]
        return self.node_at[self.height]

    def add_node(self, parent: int, step: int, rival_step: int) -> int:
        node = self.nodes
        self.nodes += 1
        self.parent[node] = parent
        self.step[node] = step
        self.rival_step[node] = rival_step
        self.depth[node] = 0 if parent == NO_NODE else self.depth[parent] + 1
        return node

    def visit(self, node: int) -> None:
        """Makes the line end at that node, which must be one that it can go on from."""
        goal = self.depth[node]
        here = goal
        while here >= 0 and (here > self.height or self.node_at[here] != node):
            self.way[here] = node
            node = self.parent[node]
            here -= 1
        for depth in range(here + 1, goal + 1):
            node = self.way[depth]
            if not depth:
                self.begin(self.step[node])
            else:
                self.play(depth - 1, self.step[node])
                if self.has_rival:
                    self.rival_taken[depth] = self.rival_step[node]
                    self.rival.play(depth, depth - 1, self.rival_step[node])
                self.arrive(self.asked[depth - 1])
            self.node_at[depth] = node
            if self.asked[depth] >= 0:
                self.rows[depth * self.width + self.asked[depth]] = self.mobility[node]
        self.height = goal

    def ancestor(self, node: int, depth: int) -> int:
        while self.depth[node] > max(depth, 0):
            node = self.parent[node]
        return node

"""Keeps, for each small fact that a step can bring about, the shortest game that showed it.

Say that a step takes two pieces, runs the `else` of line 40, and leaves the other player in check. Some of its facts:

    the count of black pieces is 9          the count of black pieces fell by 2
    a white rook arrived on d5              line 40 went that way, with these conditions holding and those not

A fact that is new, or that took more steps before, is kept with this game. The search goes on from the rarest.
"""

from collections.abc import Sequence

from _rulespec.engines.native.gauges import CONDITION, PLACE
from _rulespec.engines.native.probe import Probe
from _rulespec.engines.simulator import whole_numbers
from _rulespec.testing.search.kernel.walker import EVENT, MOST_NODES, NEVER, NO_NODE, Column, Costs, Walker

FACT_BITS, NOTE_COST = 18, 16
SCATTER = 0x2545F4914F6CDD1D
# The words of a fact's entry.
NODE, DEPTH, TIMES, ENTRY = range(4)
VALUE, CHANGE, SIGNS, SORT_OF_STEP = range(4)
# The few facts about steps are picked as often as the many about states.
OF_STEPS, OF_STATES, TIERS = range(3)
# Larger numbers are told apart by their first few bits only, and larger changes not at all.
LARGEST_EXACT, LARGEST_CHANGE = 48, 4


class Archive(Walker):
    def __init__(self, game: Probe, rival: Probe | None, columns: Sequence[Column], costs: Costs) -> None:
        super().__init__(game, rival, columns, costs)
        self.table, self.entries = whole_numbers(ENTRY << FACT_BITS), whole_numbers(TIERS << FACT_BITS)
        self.has_chance = self.seed = self.rarest = self.work_at_last_fact = 0
        # For each column: its extremes, and for an event the shortest game in which it came about.
        self.lowest, self.highest, self.first_seen = (whole_numbers(self.width) for _ in range(3))
        for column in range(self.width):
            self.lowest[column], self.highest[column], self.first_seen[column] = NEVER, -NEVER, NO_NODE
        self.conditions = sum(column.sort == CONDITION for column in columns)
        self.listed_in = whole_numbers(TIERS)

    def list_here(self) -> int:
        count = self.count_steps()
        if self.asked[self.height] >= 0:
            self.note_value(self.asked[self.height], count)
        return count

    def try_step(self, here: int, choice: int, count: int) -> int:
        goes_on = self.advance(here, choice, count)
        if goes_on:
            self.observe()
        return goes_on

    def fresh_start(self) -> int:
        """Gives a root: in a game of chance, that of the next seed."""
        if not self.has_chance or self.nodes >= MOST_NODES:
            return 0
        self.seed += 1
        return self.add_node(NO_NODE, self.seed, 0)

    def observe(self) -> None:
        """Notes the facts of the last step."""
        row = self.height * self.width
        step = 0
        signs = 0
        self.rarest = NEVER
        for column in range(self.seats, self.width):
            sort = self.sort[column]
            value = self.rows[row + column]
            change = value if sort == EVENT else value - self.rows[row - self.width + column]
            if sort == CONDITION:
                signs = signs * 3 + min(1, max(-1, value))
            if change:
                self.note_value(column, value)
                if sort == EVENT:
                    step = step * 31 + column
                    self.note_event(column)
                elif sort != PLACE:
                    change = min(LARGEST_CHANGE, max(-LARGEST_CHANGE, change))
                    self.note((change << 10 | column) << 2 | CHANGE, OF_STEPS)
        self.note(step << 2 | SORT_OF_STEP, OF_STEPS)
        self.note((signs * SCATTER + step) << 2 | SIGNS, OF_STATES)

    def note_value(self, column: int, value: int) -> None:
        self.lowest[column] = min(self.lowest[column], max(value, -NEVER))
        self.highest[column] = max(self.highest[column], min(value, NEVER))
        fact = ((value if self.sort[column] == PLACE else self.rough(value)) << 10 | column) << 2 | VALUE
        self.note(fact, OF_STEPS if self.sort[column] == EVENT else OF_STATES)

    def note_event(self, column: int) -> None:
        if self.first_seen[column] == NO_NODE or self.height < self.depth[self.first_seen[column]]:
            self.first_seen[column] = max(self.first_seen[column], self.keep())

    def rough(self, value: int) -> int:
        if abs(value) <= LARGEST_EXACT:
            return value
        dropped = abs(value).bit_length() - 4
        return value >> dropped << dropped

    def note(self, fact: int, tier: int) -> None:
        entry = ((fact ^ fact >> 29) * SCATTER >> 64 - FACT_BITS & (1 << FACT_BITS) - 1) * ENTRY
        times = self.table[entry + TIMES]
        self.work += NOTE_COST
        self.rarest = min(self.rarest, times)
        if (not times or self.height < self.table[entry + DEPTH]) and self.keep() != NO_NODE:
            self.table[entry + NODE] = self.node_at[self.height]
            self.table[entry + DEPTH] = self.height
            if not times:
                self.entries[tier << FACT_BITS | self.listed_in[tier]] = entry
                self.listed_in[tier] += 1
                self.work_at_last_fact = self.work
        self.table[entry + TIMES] = times + (self.table[entry + DEPTH] > 0 or not self.height)

    def rare_node(self, steps_back: int) -> int:
        """Picks the game of a fact that has seldom been seen or gone on from, less its last steps."""
        best = NO_NODE
        tier = self.game.below(TIERS)
        for _ in range(2 << self.game.below(4) if self.listed_in[tier] else 0):
            entry = self.entries[tier << FACT_BITS | self.game.below(self.listed_in[tier])]
            is_rarer = best == NO_NODE or self.table[entry + TIMES] < self.table[best + TIMES]
            if is_rarer and self.table[entry + DEPTH] < self.limit:
                best = entry
        if best == NO_NODE:
            return NO_NODE
        self.table[best + TIMES] += 1
        return self.ancestor(self.table[best + NODE], self.table[best + DEPTH] - steps_back)

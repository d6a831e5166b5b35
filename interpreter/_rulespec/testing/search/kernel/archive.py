"""Keeps, for each small fact that a step can bring about, the shortest game that showed it.

Say that a step takes two pieces, runs the `else` of line 40, and leaves the other player in check. Some of its facts:

    the count of black pieces is 9          the count of black pieces fell by 2
    line 40 went that way, and the check    a white rook arrived on d5

A fact that is new, or that took more steps before, is kept with this game. The search goes on from the rarest.
"""

from collections.abc import Sequence

from _rulespec.engines.native.gauges import AMOUNT, CONDITION, PLACE
from _rulespec.engines.native.probe import Probe
from _rulespec.engines.simulator import whole_numbers
from _rulespec.testing.search.kernel.walker import EVENT, NEVER, NO_NODE, Column, Costs, Walker

FACT_BITS = 18
SCATTER = 0x2545F4914F6CDD1D
# The words of a fact's entry.
NODE, DEPTH, TIMES, ENTRY = 0, 1, 2, 4
VALUE, CHANGE, PAIR, SORT_OF_STEP = range(4)
# Larger numbers are told apart by their first few bits only.
LARGEST_EXACT = 48


class Archive(Walker):
    def __init__(self, game: Probe, rival: Probe | None, columns: Sequence[Column], costs: Costs) -> None:
        super().__init__(game, rival, columns, costs)
        self.table, self.entries = whole_numbers(ENTRY << FACT_BITS), whole_numbers(1 << FACT_BITS)
        self.facts = self.rarest = self.work_at_last_fact = 0
        # For each column: its extremes, and for an event the shortest game in which it came about.
        self.lowest, self.highest, self.first_seen = (whole_numbers(self.width) for _ in range(3))
        for column in range(self.width):
            self.lowest[column], self.highest[column], self.first_seen[column] = NEVER, -NEVER, NO_NODE
        self.conditions = sum(column.sort == CONDITION for column in columns)
        self.pairs = 1

    def observe(self) -> None:
        """Notes the facts of the last step."""
        row = self.height * self.width
        step = 0
        signs = 0
        self.rarest = NEVER
        for column in range(self.seats, self.seats + self.conditions):
            signs = signs * 3 + min(1, max(-1, self.rows[row + column])) & (1 << 60) - 1
        for column in range(self.seats, self.width):
            sort = self.sort[column]
            value = self.rows[row + column]
            change = value if sort == EVENT else value + 1 if sort == PLACE else value - self.rows[row - self.width + column]
            if change:
                fact = self.note_value(column, value)
                if sort == AMOUNT or sort == CONDITION:
                    self.note((self.rough(change) << 10 | column) << 2 | CHANGE)
                    self.note(((fact << 12 ^ self.rough(change)) << 10 | column) << 2 | PAIR)
                if sort == EVENT:
                    step = step * 31 + column & (1 << 50) - 1
                    self.note_event(column)
                if self.pairs and (sort == CONDITION or sort == EVENT):
                    self.pair_with_conditions(fact)
        self.note(step << 2 | SORT_OF_STEP)
        self.note((signs * SCATTER + step) << 2 | SORT_OF_STEP)

    def pair_with_conditions(self, fact: int) -> None:
        row = self.height * self.width
        for other in range(self.seats, self.seats + self.conditions):
            self.note((((fact << 2) + min(1, max(-1, self.rows[row + other]))) << 10 | other) << 2 | PAIR)

    def note_value(self, column: int, value: int) -> int:
        self.lowest[column] = min(self.lowest[column], max(value, -NEVER))
        self.highest[column] = max(self.highest[column], min(value, NEVER))
        fact = ((value if self.sort[column] == PLACE else self.rough(value)) << 10 | column) << 2 | VALUE
        self.note(fact)
        return fact

    def note_event(self, column: int) -> None:
        if self.first_seen[column] == NO_NODE or self.height < self.depth[self.first_seen[column]]:
            self.first_seen[column] = max(self.first_seen[column], self.keep())

    def rough(self, value: int) -> int:
        if abs(value) <= LARGEST_EXACT:
            return value
        dropped = abs(value).bit_length() - 4
        return value >> dropped << dropped

    def note(self, fact: int) -> None:
        entry = ((fact ^ fact >> 29) * SCATTER >> 64 - FACT_BITS & (1 << FACT_BITS) - 1) * ENTRY
        times = self.table[entry + TIMES]
        self.work += 3
        self.rarest = min(self.rarest, times)
        if (not times or self.height < self.table[entry + DEPTH]) and self.keep() != NO_NODE:
            self.table[entry + NODE] = self.node_at[self.height]
            self.table[entry + DEPTH] = self.height
            if not times:
                self.entries[self.facts] = entry
                self.facts += 1
                self.work_at_last_fact = self.work
        self.table[entry + TIMES] = times + (self.table[entry + DEPTH] > 0 or not self.height)

    def rare_node(self) -> int:
        """Picks the game of a fact that has seldom been seen or gone on from, less its last steps perhaps."""
        best = NO_NODE
        for _ in range(2 << self.game.below(4) if self.facts else 0):
            entry = self.entries[self.game.below(self.facts)]
            is_rarer = best == NO_NODE or self.table[entry + TIMES] < self.table[best + TIMES]
            if is_rarer and self.table[entry + DEPTH] < self.limit:
                best = entry
        if best == NO_NODE:
            return NO_NODE
        self.table[best + TIMES] += 1
        return self.ancestor(self.table[best + NODE], self.table[best + DEPTH] - max(0, self.game.below(8) - 4))

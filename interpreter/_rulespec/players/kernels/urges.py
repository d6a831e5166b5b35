"""Weighs steps. The *urge* to take one is a sum of learned weights, each for its sort together with one thing more: a
var, its cells, what lies around them, or that the last step ended close by.

What lies around a cell is kept in two digests. Its *ring* has each neighbour in its place. Its *touch* has those that
are joined to it in any order, so it is learned much sooner. Where the rules flood, a neighbour is *felt* together with
the room of its group: the number of empty cells that touch any like piece joined to it, up to ENOUGH_ROOM.

    . x .      The touch of the middle cell, with the four sides joined:
    o ? x      a piece of mine with room for 3, twice; one of theirs with 1; an empty cell.
    x . .
"""

from itertools import accumulate, chain

from _rulespec.engines.simulator import (
    CELL_BITS,
    CELL_MASK,
    MOST_STEPS,
    SORT_AT,
    Simulator,
    array_of,
    small_numbers,
    whole_numbers,
)
from _rulespec.players.kernels.judge import MIX, PLACES, SEATS, Judge, uses_of
from _rulespec.players.learning.weights import Weights

STIR, BLEND = 1_566_083, 3_812_041
ENOUGH_ROOM = 3
# The words of what is kept of a step, so that it is weighed again only when something around it has changed.
STEP, GIST, STAMP, URGE, KEPT_WORDS = range(5)
MOST_KEPT = 1024


class Urges(Judge):
    """Fills `gists` and `urges` for the listed steps. `last` is the gist of the step before them.

    With nothing hidden, all seats look through the first one's `eye`, which halves the reading.
    """

    def __init__(self, game: Simulator, weights: Weights) -> None:
        super().__init__(game, weights)
        self.knows_steps, self.has_groups = weights.table is not None and not weights.goes_by_depth, weights.has_groups
        self.has_secrets, every_site = game.program.has_secrets, len(self.digits)
        self.first_ring, self.ring_uses = uses_of([ring[1:] for ring in weights.rings], self.cells, weights.radix)
        rings = [ring[0] for ring in weights.rings] + [0] * (self.stride - len(weights.rings))
        joins = weights.joins or [()] * self.cells
        self.first_join, self.joins = array_of([0, *accumulate(map(len, joins))]), array_of([*chain(*joins)])
        self.rings, self.touches, self.felt = array_of(rings * self.seats), *map(small_numbers, [every_site] * 2)
        self.nearness, self.group = whole_numbers(self.cells), whole_numbers(self.cells + 1)
        self.gists, self.urges = whole_numbers(MOST_STEPS), whole_numbers(MOST_STEPS)
        self.kept = whole_numbers(SEATS * MOST_KEPT * KEPT_WORDS)
        self.last = self.eye = self.looks = 0

    def after_noting(self, first: int, site: int, change: int) -> None:
        for use in range(self.first_ring[site], self.first_ring[site + 1]):
            at = first + self.ring_uses[2 * use]
            self.rings[at] = self.rings[at] + change * self.ring_uses[2 * use + 1] & PLACES

    def after_looking(self, slot: int, first: int, site: int) -> None:
        if self.knows_steps:
            self.feel(slot, first, site, True)
        for join in range(self.first_join[site], self.first_join[site + 1] if self.has_groups else 0):
            other = self.joins[join]
            if self.digits[first + other] and self.digits[first + other] != self.digits[first + site]:
                self.feel(slot, first, other, False)

    def feel(self, slot: int, first: int, cell: int, is_new: bool) -> None:
        """Brings a cell's feel up to date, and with it that of the rest of its group."""
        digit = self.digits[first + cell]
        is_grouped = self.has_groups and digit != 0
        room = min(self.game.room(slot, cell), ENOUGH_ROOM) if is_grouped else 0
        feel = (digit * (ENOUGH_ROOM + 1) + room) * STIR & PLACES
        feel = (feel ^ feel >> 9) * MIX & PLACES
        self.group[0] = cell
        waiting = 1 if is_grouped and (is_new or self.felt[first + cell] != feel) else 0
        self.give_feel(first, cell, feel)
        while waiting:
            waiting -= 1
            member = self.group[waiting]
            for join in range(self.first_join[member], self.first_join[member + 1]):
                other = self.joins[join]
                if self.digits[first + other] == digit and self.felt[first + other] != feel:
                    self.give_feel(first, other, feel)
                    self.group[waiting] = other
                    waiting += 1

    def give_feel(self, first: int, cell: int, feel: int) -> None:
        if feel != self.felt[first + cell]:
            for join in range(self.first_join[cell], self.first_join[cell + 1]):
                at = first + self.joins[join]
                self.touches[at] = self.touches[at] + feel - self.felt[first + cell] & PLACES
            self.felt[first + cell] = feel
            if self.has_groups and self.knows_positions:
                self.note(first // self.stride, self.sites + cell, feel)

    def weight(self, key: int) -> int:
        return self.table[key & PLACES]

    def regard(self, slot: int, seat: int) -> None:
        """Looks at a state before its steps are weighed, and marks the cells around the end of the last step."""
        self.look(slot, seat if self.has_secrets else 0)
        self.eye = seat * self.stride if self.has_secrets else 0
        self.looks += 16
        before = (self.last & CELL_MASK) - 1
        if before >= 0 and before < self.cells:
            for use in range(self.first_ring[before], self.first_ring[before + 1]):
                self.nearness[self.ring_uses[2 * use]] = self.looks + self.ring_uses[2 * use + 1] % 13

    def weigh(self, slot: int, seat: int, count: int) -> None:
        self.regard(slot, seat)
        sort = -1
        of_sort = 0
        for index in range(count):
            step = self.game.steps[index]
            at = (seat * MOST_KEPT + ((step >> 12) + (step >> 22) + (step & 4095) * 509 & MOST_KEPT - 1)) * KEPT_WORDS
            if self.kept[at + STEP] != step ^ self.attentions << 40:
                self.kept[at + STEP] = step ^ self.attentions << 40
                self.kept[at + GIST] = self.game.gist(slot, step)
                self.kept[at + STAMP] = -1
            gist = self.kept[at + GIST]
            if gist >> SORT_AT != sort:
                sort = gist >> SORT_AT
                of_sort = self.urge_of_sort(self.sort_of(seat, gist))
            urge = of_sort
            target = (gist & CELL_MASK) - 1
            if target >= 0:
                around = self.rings[self.eye + target] + self.rings[self.eye + (gist >> CELL_BITS & CELL_MASK) - 1] * 3
                stamp = around + (self.touches[self.eye + target] << 12)
                if self.kept[at + STAMP] != stamp:
                    self.kept[at + STAMP] = stamp
                    self.kept[at + URGE] = self.urge_of_cells(self.sort_of(seat, gist), gist)
                urge += self.kept[at + URGE]
                if self.nearness[target] >= self.looks:
                    urge += self.urge_to_reply(self.sort_of(seat, gist), target)
            self.gists[index] = gist
            self.urges[index] = urge

    def urge(self, seat: int, gist: int) -> int:
        """Weighs one step, with nothing kept."""
        sort = self.sort_of(seat, gist)
        target = (gist & CELL_MASK) - 1
        if target < 0:
            return self.urge_of_sort(sort)
        reply = self.urge_to_reply(sort, target) if self.nearness[target] >= self.looks else 0
        return self.urge_of_sort(sort) + self.urge_of_cells(sort, gist) + reply

    def sort_of(self, seat: int, gist: int) -> int:
        return ((gist >> SORT_AT) * SEATS + seat + 1) * BLEND & PLACES

    def urge_of_sort(self, sort: int) -> int:
        urge = self.weight(sort + (self.last >> SORT_AT) * MIX)
        for site in range(self.cells, self.sites):
            urge += self.weight(sort + (site - self.cells + 1) * STIR + self.digits[self.eye + site])
        return urge

    def urge_of_cells(self, sort: int, gist: int) -> int:
        target = (gist & CELL_MASK) - 1
        origin = (gist >> CELL_BITS & CELL_MASK) - 1
        ring = self.rings[self.eye + target]
        touch = self.touches[self.eye + target] + (self.first_join[target + 1] - self.first_join[target]) * BLEND
        urge = self.weight(sort + MIX + (origin - target) * self.cells + target) + self.weight(sort + ring)
        urge += self.weight(sort + touch + self.felt[self.eye + target] * 3)
        if self.has_groups:
            urge += self.weight(sort + ring + touch)
        if origin != target:
            urge += self.weight(sort + (target - origin + self.cells) * BLEND + self.rings[self.eye + origin])
        return urge

    def urge_to_reply(self, sort: int, target: int) -> int:
        side = self.nearness[target] - self.looks + 1
        at = self.eye + target
        urge = self.weight(sort + 7 * STIR * BLEND) + self.weight(sort + MIX + self.touches[at])
        return urge + self.weight(sort + side * MIX + self.rings[at])

"""Judges positions by learned weights. The searches and the learners all build on it.

A position's *worth* to a seat is the logarithm of its odds: the sum of one weight for each pattern, picked by what the
seat sees on the pattern's sites. With a radix of 3, and a pattern whose weights begin at 700:

    readings   1  0  2      weight 700 + 1 + 0 * 3 + 2 * 9 = 719

A reading that is no digit counts as a large number of its own, and so lands anywhere in the table. A step changes few
sites, so only their patterns are looked up again. The lead on the hint has weights too.
"""

from collections.abc import Sequence
from itertools import accumulate, chain

from _rulespec.engines.simulator import (
    LARGEST_WORTH,
    MARKS,
    OVER,
    TAKES,
    Simulator,
    array_of,
    small_numbers,
    whole_numbers,
)
from _rulespec.engines.sites import OUTLINES
from _rulespec.players.learning.weights import ONE, TABLE_SIZE, Weights
from rulespec import limits

PLACES = TABLE_SIZE - 1
# An odd number with no pattern to its bits, which spreads things over the table.
MIX = 2_654_435
# The weight of the lead on the hint lies first. Each whole number of swings up to this has one more.
FURTHEST_LEAD = 16
SEATS, SCRATCH = limits.PLAYERS, 2


def uses_of(patterns: Sequence[Sequence[int]], sites: int, radix: int) -> tuple[memoryview, memoryview]:
    """Gives where each site's uses begin, and those: each a pattern that it is in, and its digit's factor."""
    uses: list[list[int]] = [[] for _ in range(sites)]
    for number, pattern in enumerate(patterns):
        for digit, site in enumerate(pattern):
            uses[site] += number, pow(radix | 1, digit, TABLE_SIZE)
    return array_of([0, *accumulate(len(own) // 2 for own in uses)]), array_of([*chain(*uses)])


class Judge:
    """The weights, and for each seat what it last saw. `uses` say in which patterns a site is, and as which digit.

    After a seat's sites come its cells once more: as outlines, or as they are felt in a game with groups.
    `oversight` is how many steps in a thousand a level overlooks, and -1 for a search that is no level. What it
    overlooks, and how its `whim` shifts each worth, follow from its `mood`, which is drawn anew for each search.
    """

    def __init__(self, game: Simulator, weights: Weights) -> None:
        program = game.program
        self.game, self.seats, self.sites, self.cells = game, len(program.teams), game.sites.count, game.sites.cells
        self.teams, self.is_cooperative = array_of(program.teams), program.is_cooperative
        self.table, self.radix, self.swing = weights.table or small_numbers(1), weights.radix, weights.swing
        self.has_hint, self.knows_positions = program.has_hint, weights.table is not None
        self.counts_pieces = weights.goes_by_depth and not (self.has_hint or self.knows_positions)
        self.stride, patterns = self.sites + self.cells, [*chain(*weights.patterns)]
        last_site = max((site for pattern in patterns for site in pattern[1:]), default=0)
        self.has_outlines = last_site >= self.sites and not weights.has_groups
        owned = [(seat * self.stride, pattern) for seat, own in enumerate(weights.patterns) for pattern in own]
        seen = [[first + site for site in pattern[1:]] for first, pattern in owned]
        self.first_use, self.uses = uses_of(seen, self.seats * self.stride, weights.radix)
        self.first_pattern = array_of([0, *accumulate(map(len, weights.patterns or [()] * self.seats))])
        self.places, self.held = array_of([pattern[0] for pattern in patterns]), small_numbers(len(patterns))
        self.digits, self.sums, self.attentions = small_numbers(self.seats * self.stride), whole_numbers(SEATS), 0
        self.oversight, self.whim, self.mood = -1, 0.0, 0

    def noticed(self, slot: int, at: int, count: int) -> int:
        """Leaves out of the listed steps those that a level overlooks, and gives how many are left.

        It is blind to the same steps throughout a search, as a person is, and less often to one that takes a piece.
        """
        if self.oversight <= 0 or count < 2:
            return count
        end = at
        for index in range(at, at + count):
            step = self.game.steps[index]
            odds = self.oversight // 2 if self.game.gist(slot, step) & TAKES else self.oversight
            is_seen = ((step % MARKS + 1) * self.mood % 65_521) * MIX % 65_537 % 1000 >= odds
            if is_seen or (slot == 0 and self.game.play(SCRATCH, slot, step) == OVER):
                self.game.steps[end] = step
                end += 1
        return end - at or count

    def attend(self, slot: int) -> None:
        """Catches up with what others have read on this simulator, and with any change to the weights."""
        self.attentions = self.attentions + 1 & PLACES
        is_moody = self.oversight > 0 or (self.whim > 0 and self.knows_positions)
        self.mood = 1 + self.game.below(65_520) if is_moody else 0
        for seat in range(self.seats if self.knows_positions else 0):
            self.game.read(slot, seat)
            for site in range(self.sites):
                self.game.changes[site] = seat * self.sites + site
            self.take_in(slot, seat, self.sites)
            self.sum_up(seat)

    def sum_up(self, seat: int) -> None:
        self.sums[seat] = 0
        for pattern in range(self.first_pattern[seat], self.first_pattern[seat + 1]):
            self.held[pattern] = self.table[self.places[pattern]]
            self.sums[seat] += self.held[pattern]

    def look(self, slot: int, seat: int) -> None:
        self.take_in(slot, seat, self.game.read(slot, seat))

    def take_in(self, slot: int, seat: int, changes: int) -> None:
        for index in range(changes):
            site = self.game.changes[index] - seat * self.sites
            reading = self.game.readings[seat * self.sites + site]
            self.note(seat, site, reading)
            if self.has_outlines and site < self.cells:
                self.note(seat, self.sites + site, reading % OUTLINES)
        for index in range(changes):
            if self.game.changes[index] - seat * self.sites < self.cells:
                self.after_looking(slot, seat * self.stride, self.game.changes[index] - seat * self.sites)

    def note(self, seat: int, site: int, digit: int) -> None:
        at = seat * self.stride + site
        if digit >= self.radix:
            digit = (digit % 2_147_483_647) * MIX >> 3 & PLACES
        change = digit - self.digits[at]
        self.digits[at] = digit
        gain = 0
        for use in range(self.first_use[at], self.first_use[at + 1] if change else 0):
            pattern = self.uses[2 * use]
            place = self.places[pattern] + change * self.uses[2 * use + 1] & PLACES
            self.places[pattern] = place
            weight = self.table[place]
            gain += weight - self.held[pattern]
            self.held[pattern] = weight
        self.sums[seat] += gain
        if site < self.cells:
            self.after_noting(seat * self.stride, site, change)

    def after_noting(self, first: int, site: int, change: int) -> None:
        """Lets a subclass follow a cell's digit. The seat's own begin at `first`."""

    def after_looking(self, slot: int, first: int, site: int) -> None:
        """Tells a subclass of each cell that changed, once all have."""

    def lead(self, slot: int, seat: int) -> int:
        """Gives a seat's lead on the hint over the best of its rivals; or if it `counts_pieces`, in those."""
        if not (self.has_hint or self.counts_pieces):
            return 0
        rival = 0 if self.is_cooperative else -LARGEST_WORTH
        for other in range(self.seats):
            if not self.teams[seat] >> other & 1:
                rival = max(rival, self.standing(slot, other))
        return self.standing(slot, seat) - rival

    def standing(self, slot: int, seat: int) -> int:
        return self.game.pieces(slot, seat) if self.counts_pieces else self.game.hint(slot, seat)

    def swings(self, slot: int, seat: int) -> float:
        return max(-4.0 * FURTHEST_LEAD, min(self.lead(slot, seat) / self.swing, 4.0 * FURTHEST_LEAD))

    def place_of_lead(self, swings: float) -> int:
        return 1 + int(max(0.0, min(swings + FURTHEST_LEAD + 0.5, 2.0 * FURTHEST_LEAD)))

    def worth(self, slot: int, seat: int) -> float:
        self.look(slot, seat)
        swings = self.swings(slot, seat)
        worth = (self.sums[seat] + self.table[0] * swings + self.table[self.place_of_lead(swings)]) / ONE
        return worth + self.whim * (((self.sums[seat] & PLACES) * self.mood >> 6 & 1023) / 512 - 1)

    def grown(self, power: float) -> float:
        """Raises e to a power, nearly enough, and alike on every machine."""
        result = 1 + max(-30.0, min(power, 30.0)) / 256
        for _ in range(8):
            result *= result
        return result

    def chance(self, worth: float) -> float:
        return 1 / (1 + self.grown(-worth))

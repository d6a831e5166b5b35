"""Plays a game again with some of its steps left out, added or changed.

That changes whose turn the later steps fall on, and which are legal, so they become each player's list of wishes. Say
that X and O played `a1 b2 c3 b1 a3`, and `b2` is dropped. X wishes for a1, c3 and a3, and O for b1 alone: the game is
now `a1 b1 c3`, any step of O's, and `a3`. A wish that is not legal gives way to a later one, or to a step like it.
"""

from collections.abc import Sequence

from _rulespec.engines.native.probe import Probe
from _rulespec.engines.simulator import SLOT_COUNT, whole_numbers
from _rulespec.testing.search.kernel.beam import Beam
from _rulespec.testing.search.kernel.walker import LONGEST, Column, Costs

# A wish that is granted or dropped is nobody's, and one for anything at all is 0.
NOBODY, ANYTHING = -1, 0
WISHES_CONSIDERED = 6
BLANK, DROP_RUN, EXCHANGE, DROP, ADD_ROUNDS = range(5)


class Splicer(Beam):
    def __init__(self, game: Probe, rival: Probe | None, columns: Sequence[Column], costs: Costs) -> None:
        super().__init__(game, rival, columns, costs)
        self.wish, self.wisher, self.wishes = whole_numbers(SLOT_COUNT), whole_numbers(SLOT_COUNT), 0

    def splice(self, node: int, edits: int, sorts_of_edit: int, limit: int) -> None:
        self.visit(node)
        self.wishes = self.height
        for index in range(self.wishes):
            self.wish[index] = self.taken[index + 1]
            self.wisher[index] = self.asked[index]
        last_wish = self.taken[self.height]
        first = max(0, self.wishes - 1)
        # Most edits fall near the end of a long game, where they undo the least.
        span = min(self.wishes, 8 << self.game.below(6)) if sorts_of_edit > ADD_ROUNDS else self.wishes
        for _ in range(edits if self.wishes else 0):
            at = self.wishes - 1 - self.game.below(span)
            self.edit(at, self.game.below(sorts_of_edit))
            first = min(first, at)
        self.height = first
        if self.has_chance and not self.game.below(8):
            self.visit(self.fresh_start())
        first = self.height
        self.games += 1
        while self.height < min(limit, self.wishes + self.seats):
            here = self.height
            count = self.list_here()
            # The step that mattered may already do so here.
            early = self.index_of(last_wish, count)
            if not count or (early >= 0 and not self.try_step(here, early, count) and self.game.below(2)):
                return
            if not self.try_step(here, self.grant(first, self.asked[here], count), count):
                return
        self.list_here()

    def edit(self, at: int, how: int) -> None:
        if how == BLANK:
            self.wish[at] = ANYTHING
        elif how == DROP_RUN:
            for index in range(at, min(self.wishes, at + 1 + self.game.below(1 + (self.wishes >> self.game.below(6))))):
                self.wisher[index] = NOBODY
        elif how == EXCHANGE:
            other = at + self.game.below(self.wishes - at)
            wish = self.wish[at]
            if self.wisher[at] == self.wisher[other]:
                self.wish[at] = self.wish[other]
                self.wish[other] = wish
        elif how == DROP:
            self.wisher[at] = NOBODY
        else:
            added = min(self.seats << self.game.below(3), LONGEST - self.wishes)
            for moved in range(self.wishes - at):
                self.wish[self.wishes - 1 - moved + added] = self.wish[self.wishes - 1 - moved]
                self.wisher[self.wishes - 1 - moved + added] = self.wisher[self.wishes - 1 - moved]
            for index in range(added):
                self.wish[at + index] = ANYTHING
                self.wisher[at + index] = index % self.seats
            self.wishes += added

    def grant(self, first: int, seat: int, count: int) -> int:
        """Picks the listed step that is most like one of that player's next wishes, and uses the wish up."""
        next_wish = NOBODY
        considered = 1 + self.game.below(2) * WISHES_CONSIDERED
        for index in range(first, self.wishes):
            if self.wisher[index] == seat and considered:
                considered -= 1
                choice = self.index_of(self.wish[index], count)
                if choice >= 0:
                    self.wisher[index] = NOBODY
                    return choice
                if next_wish == NOBODY:
                    next_wish = index
                    considered *= self.wish[index] != ANYTHING
        if next_wish == NOBODY:
            return self.game.below(count)
        if self.wish[next_wish] == ANYTHING or self.game.below(4):
            self.wisher[next_wish] = NOBODY
        return self.nearest(self.wish[next_wish], count)

    def index_of(self, step: int, count: int) -> int:
        for index in range(count):
            if self.game.steps[index] == step:
                return index
        return -1

    def nearest(self, wish: int, count: int) -> int:
        """Picks a step with the same last choices as the wish, which are its high bits, or with the same first."""
        best = self.game.below(count)
        by_last = self.game.below(4)
        likeness = 0
        for index in range(count if wish != ANYTHING else 0):
            apart = self.game.steps[index] ^ wish
            alike = 4 * (64 - apart.bit_length() if by_last else (apart & -apart).bit_length()) + self.game.below(12)
            if alike > likeness:
                best = index
                likeness = alike
        return best

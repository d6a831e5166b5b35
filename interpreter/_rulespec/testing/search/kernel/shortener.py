"""Looks for a shorter game that shows a fault that is known.

*Splicing* plays the best game again with some steps left out. That changes whose turn the later steps fall on, and
which are legal, so they become each player's list of wishes. Say that X and O played `a1 b2 c3 b1 a3`, and `b2` is
dropped. X wishes for a1, c3 and a3, and O for b1 alone: the game is now `a1 b1 c3`, any step of O's, and `a3`.

*Aiming* forgets how the best game went, and makes the state in which it failed the goal of a beam search.
"""

from collections.abc import Sequence

from _rulespec.engines.native.probe import Probe
from _rulespec.engines.simulator import SLOT_COUNT, whole_numbers
from _rulespec.testing.search.kernel.explorer import WEIGHT, Explorer
from _rulespec.testing.search.kernel.walker import EVENT, GOAL_SLOT, NO_NODE, Column, Costs

# A wish that is granted or dropped is nobody's, and one for anything at all is 0.
NOBODY, ANYTHING = -1, 0
WISHES_CONSIDERED = 6


class Shortener(Explorer):
    def __init__(self, game: Probe, rival: Probe | None, columns: Sequence[Column], costs: Costs) -> None:
        super().__init__(game, rival, columns, costs)
        self.wish, self.wisher, self.best_step, self.best_seat = (whole_numbers(SLOT_COUNT) for _ in range(4))
        self.length, self.copied = 0, NO_NODE
        self.splicing = self.aiming = self.exploring = 0
        self.archive = self.styles = self.curious = self.wander_share = self.climb_share = 1
        self.splice_share = self.aim_share = self.explore_share = 1
        self.widths, self.aim_widths, self.most_for_a_beam = 7, 8, 300_000_000

    def shorten(self, fault: int, effort: int) -> None:
        end = self.work + effort
        while self.work < end and self.found_at[fault] and not self.game.is_stopped():
            before = self.work
            self.limit = self.found_at[fault]
            least = self.splicing * self.aim_share <= self.aiming * self.splice_share
            if self.splice_share and least and self.splicing * self.explore_share <= self.exploring * self.splice_share:
                self.splice(self.witness[fault])
                self.splicing += self.work - before
            elif self.aim_share and self.aiming * self.explore_share <= self.exploring * self.aim_share:
                self.aim(self.witness[fault], end - before)
                self.aiming += self.work - before
            else:
                self.explore_once(min(end - before, self.most_for_a_beam))
                self.exploring += self.work - before

    def aim(self, witness: int, effort: int) -> None:
        last = self.depth[witness]
        self.visit(self.ancestor(witness, last - self.game.below(3)))
        self.clear_goal()
        self.game.copy(GOAL_SLOT, self.height)
        self.goal_pull = self.game.below(2) * (WEIGHT >> self.game.below(7))
        odds = 1 + self.game.below(4)
        for column in range(self.width):
            if self.sort[column] != EVENT and not self.game.below(odds):
                self.add_term(column, self.rows[self.height * self.width + column])
        kept = self.game.below(2) * self.game.below(last)
        self.visit(self.ancestor(witness, kept) if kept or self.game.below(2) else self.fresh_start())
        self.beam(2 << self.game.below(self.aim_widths), 16 << self.game.below(6), last, effort)

    def splice(self, witness: int) -> None:
        if witness != self.copied:
            self.copy_wishes(witness)
        for index in range(self.length):
            self.wish[index] = self.best_step[index]
            self.wisher[index] = self.best_seat[index]
        first = self.length - 1
        for _ in range(1 + self.game.below(3)):
            first = min(first, self.thin())
        self.visit(self.ancestor(witness, first))
        if self.has_chance and not self.game.below(8):
            self.visit(self.fresh_start())
        first = self.height
        self.games += 1
        while self.height < self.length:
            here = self.height
            count = self.count_steps()
            # The step that showed the fault may already do so here.
            early = self.index_of(self.best_step[self.length - 1], count)
            if not count or (early >= 0 and not self.advance(here, early, count)):
                return
            if not self.advance(here, self.grant(first, self.asked[here], count), count):
                return
        self.count_steps()

    def copy_wishes(self, witness: int) -> None:
        self.visit(witness)
        self.copied = witness
        self.length = self.height
        for index in range(self.length):
            self.best_step[index] = self.taken[index + 1]
            self.best_seat[index] = self.asked[index]

    def thin(self) -> int:
        """Drops, blanks or exchanges some wishes, and gives the place of the first."""
        at = self.game.below(self.length)
        how = self.game.below(4)
        if how == 0:
            self.wish[at] = ANYTHING
        elif how == 1:
            for index in range(at, min(self.length, at + 1 + self.game.below(1 + (self.length >> self.game.below(6))))):
                self.wisher[index] = NOBODY
        elif how == 2:
            other = at + self.game.below(self.length - at)
            wish = self.wish[at]
            if self.wisher[at] == self.wisher[other]:
                self.wish[at] = self.wish[other]
                self.wish[other] = wish
        else:
            self.wisher[at] = NOBODY
        return at

    def grant(self, first: int, seat: int, count: int) -> int:
        """Picks the listed step that is most like one of that player's next wishes, and uses the wish up."""
        next_wish = NOBODY
        considered = 1 + self.game.below(2) * WISHES_CONSIDERED
        for index in range(first, self.length):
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

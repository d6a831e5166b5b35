"""The ways to look for a fault, and for a shorter game that shows one. Each has its share of the work.

| Way | Does |
|---|---|
| Play out | Plays a whole game at random. |
| Wander | Plays on at random from a rare state, perhaps with a liking for some moves or some cells. |
| Vary | Plays a rare game again, with a few steps changed. |
| Climb | Draws a goal at random, so that no game needs one of its own, and runs a beam toward it. |
| Deal | Plays the first steps of a game with a new seed. |
| Lure | Runs a beam toward a state that is known to lead to a fault, but that nobody has played to. |
| Cut | Plays the game that shows the fault again, with a few steps left out. |
| Aim | Forgets how that game went, and runs a beam toward what its last state was like. |
"""

from collections.abc import Sequence

from _rulespec.engines.native.gauges import EITHER_WAY, NO_STEPS, PLACE
from _rulespec.engines.native.probe import BROKEN, Probe
from _rulespec.engines.simulator import whole_numbers
from _rulespec.testing.search.kernel.archive import SCATTER
from _rulespec.testing.search.kernel.beam import WEIGHT, WIDEST
from _rulespec.testing.search.kernel.splicer import ADD_ROUNDS, Splicer
from _rulespec.testing.search.kernel.walker import (
    EVENT,
    FIRST_INVARIANT,
    GOAL_SLOT,
    LURE_SLOT,
    NEVER,
    NO_NODE,
    Column,
    Costs,
)

PLAY_OUT, WANDER, VARY, CLIMB, DEAL, LURE, CUT, AIM, WAYS = range(9)
# A step's low bits say which move it is.
MOVE_BITS = 12
NARROW, WIDE, BEAM_EFFORT = 4, 256, 300_000_000


class Explorer(Splicer):
    def __init__(self, game: Probe, rival: Probe | None, columns: Sequence[Column], costs: Costs) -> None:
        super().__init__(game, rival, columns, costs)
        self.share, self.spent = whole_numbers(WAYS), whole_numbers(WAYS)
        # The goal that has aimed best so far, and how many steps it took.
        self.best_weight, self.best_target = whole_numbers(self.width), whole_numbers(self.width)
        self.best_aim, self.trying, self.widening, self.wide = NEVER, 0, 0, 4 * NARROW
        self.invariants = len(game.instruments.invariants)
        self.ends = max((column.claim for column in columns), default=0) - self.invariants
        self.lures = self.whole_games = self.broken_games = 0
        self.most_games, self.stops_at_news = NEVER, 1

    def run(self, effort: int) -> None:
        end = self.work + effort
        while self.work < end and not (self.news and self.stops_at_news) and not self.game.is_stopped():
            if self.wanted >= 0:
                self.limit = min(self.limit, self.found_at[self.wanted])
            way = PLAY_OUT
            for other in range(WAYS):
                if self.share[other] * (self.spent[way] + 1) > self.share[way] * (self.spent[other] + 1):
                    way = other
            before = self.work
            self.take_turn(way)
            self.work += 100
            self.spent[way] += self.work - before

    def take_turn(self, way: int) -> None:
        if way == PLAY_OUT:
            self.play_out()
        elif way == WANDER:
            self.some_start(8)
            self.wander(self.height + (4 << self.game.below(9)) if self.height else NEVER)
        elif way == VARY:
            self.splice(max(0, self.rare_node(0)), 1 << self.game.below(4), ADD_ROUNDS + 3, self.limit)
        elif way == CLIMB:
            self.climb()
        elif way == DEAL:
            self.visit(self.fresh_start())
            self.wander(1 << self.game.below(3))
        elif way == LURE:
            self.lure()
        elif way == CUT:
            self.splice(self.witness[self.wanted], 1 + self.game.below(3), ADD_ROUNDS, self.limit)
        else:
            self.aim(self.witness[self.wanted])

    def play_out(self) -> None:
        if self.whole_games < self.most_games:
            self.whole_games += 1
            self.seed += self.has_chance
            goes_on = self.begin(self.seed * self.has_chance)
            while goes_on and self.height < self.limit:
                count = self.count_steps()
                goes_on = count and self.advance(self.height, self.game.below(count), count)
                if goes_on and self.asked[self.height] < 0:
                    self.observe()
            self.broken_games += self.game.readings[BROKEN] != 0

    def some_start(self, odds: int) -> None:
        """Goes to a rare state; or, one time in so many, to the start."""
        node = self.rare_node(max(0, self.game.below(8) - 4)) if self.game.below(odds) else NO_NODE
        self.visit(self.fresh_start() if node == NO_NODE else node)

    def wander(self, last: int) -> None:
        liking = self.game.below(1 << 30)
        style = self.game.below(4)
        self.games += 1
        while self.height < min(last, self.limit):
            here = self.height
            count = self.list_here()
            choice = self.game.below(count)
            for _ in range(min(count - 1, 7) if style > 1 else 0):
                other = self.game.below(count)
                if self.appeal(other, style, liking) > self.appeal(choice, style, liking):
                    choice = other
            if not count or not self.try_step(here, choice, count):
                return
        self.list_here()

    def appeal(self, choice: int, style: int, liking: int) -> int:
        step = self.game.steps[choice]
        part = (step & (1 << MOVE_BITS) - 1 if style == 2 else step) + liking
        return (part * SCATTER ^ part * SCATTER >> 31) * SCATTER >> 32

    def climb(self) -> None:
        self.some_start(2)
        self.clear_goal()
        self.curiosity = self.game.below(2) * (WEIGHT >> 2 + self.game.below(6))
        is_directed = self.game.below(3) > 0
        if is_directed:
            self.lean_toward(self.invariants and 1 + self.game.below(self.invariants), self.game.below(self.seats))
        if is_directed and self.game.below(3):
            self.lean_toward(self.invariants + 1 + self.game.below(self.ends), self.game.below(self.seats))
        for _ in range(self.game.below(3) + 2 * (not is_directed)):
            self.add_term(self.some_column(), NEVER if self.game.below(2) else -NEVER)
        self.beam(1 << self.game.below(7), 4 << self.game.below(6), self.limit, BEAM_EFFORT)

    def lean_toward(self, claim: int, seat: int) -> None:
        """Adds most of the terms that would break an invariant, or bring about an end, on that player's turn."""
        for column in range(self.seats, self.seats + self.conditions):
            lean = self.lean[column]
            if (
                self.claim[column] == claim
                and (self.seat[column] < 0 or self.seat[column] == seat)
                and self.game.below(4)
            ):
                if lean == NO_STEPS:
                    self.add_term(self.game.below(self.seats), 0)
                else:
                    self.add_term(column, (2 * self.game.below(2) - 1) * NEVER if lean == EITHER_WAY else lean)

    def some_column(self) -> int:
        """Picks a column that has varied, most often a player's mobility or a condition."""
        column = 0
        for _ in range(20):
            sort = self.game.below(8)
            column = self.game.below(self.width if sort > 3 else self.seats + (sort > 0) * self.conditions)
            if self.sort[column] != PLACE and self.highest[column] > self.lowest[column]:
                break
        return column

    def lure(self) -> None:
        """Brings some sorts of piece into place, and then all, since it may matter which arrives last."""
        self.some_start(1 + self.game.below(2))
        self.clear_goal()
        self.game.copy(GOAL_SLOT, LURE_SLOT - self.game.below(self.lures))
        self.lacking = WEIGHT >> 2
        self.surplus = (not self.game.below(4)) * (WEIGHT >> 4 + self.game.below(4))
        self.noise = WEIGHT >> 2 + self.game.below(2)
        self.patience = 2 * self.seats + 2
        self.sorts = self.game.below(1 << 60) | self.game.below(1 << 60)
        for _ in range(2):
            self.beam(2 << self.game.below(4), 64, self.limit, BEAM_EFFORT)
            self.visit(max(0, self.nearest_node))
            self.sorts = -1

    def aim(self, witness: int) -> None:
        """Tries goals with narrow beams, changing the best one a little; and gives that one ever wider beams."""
        last = self.depth[witness]
        self.visit(self.ancestor(witness, last - self.game.below(3)))
        self.clear_goal()
        is_known = self.best_aim < NEVER
        is_wide = is_known and self.widening < self.trying
        is_changed = is_known and not is_wide and self.game.below(3) > 0
        for column in range(self.width if is_wide or is_changed else 0):
            self.weight[column] = self.best_weight[column]
            self.target[column] = self.best_target[column]
        if not is_wide and not is_changed and self.game.below(2):
            self.lean_toward(self.wanted - FIRST_INVARIANT + 1, self.game.below(self.seats))
            self.lean_toward(self.invariants + 1 + self.game.below(self.ends), self.game.below(self.seats))
        for _ in range(0 if is_wide else 1 + self.game.below(2 if is_changed else 6)):
            self.change_goal(is_changed and self.game.below(2))
        before = self.work
        self.visit(self.fresh_start() if self.game.below(2) else self.ancestor(witness, 0))
        if is_wide:
            self.beam(self.wide, NEVER, last, 8 * BEAM_EFFORT)
            self.wide = min(self.wide + self.wide // 4, WIDE)
            self.widening += self.work - before
            return
        self.beam(NARROW, 64, min(self.best_aim, 3 * last // 2 + 8), BEAM_EFFORT)
        self.keep_goal()
        self.trying += self.work - before

    def change_goal(self, is_old_term: int) -> None:
        """Weighs a term anew or drops it; or adds one for what a column holds at the end of the line."""
        column = self.some_column()
        for _ in range(self.width if is_old_term else 0):
            if not self.weight[column]:
                column = self.game.below(self.width)
        if is_old_term:
            self.weight[column] = self.weight[column] * (self.game.below(4) and 1 << self.game.below(5)) // 4
        elif self.sort[column] != EVENT:
            value = self.rows[self.height * self.width + column]
            extreme = NEVER if 2 * value > self.lowest[column] + self.highest[column] else -NEVER
            self.add_term(column, extreme if self.game.below(2) else value)

    def keep_goal(self) -> None:
        if self.earliest < NEVER and self.earliest <= self.best_aim:
            self.best_aim = self.earliest
            for column in range(self.width):
                self.best_weight[column] = self.weight[column]
                self.best_target[column] = self.target[column]
        elif self.best_aim < NEVER and not self.game.below(4):
            # It may have been lucky.
            self.best_aim += 1

    def sweep(self, effort: int) -> int:
        """Tries every game, the short ones first, and tells whether that was all that are within the limit."""
        self.visit(0)
        self.clear_goal()
        self.noise = 1
        self.is_whole = 1
        self.beam(WIDEST, NEVER, self.limit, effort)
        is_whole = self.is_whole and not self.has_chance
        self.is_whole = 0
        return is_whole

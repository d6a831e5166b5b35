"""Plays many whole games, and keeps the shortest that shows each fault.

Say that a game has the option `size`, from 3 to 5, and an invariant that fails only on a full board. The fuzzer

1. tries every short opening, with the default options and with the smallest, and finds nothing;
2. tours the options: one random game for each size;
3. carries out plans that Hypothesis draws, such as "size 3; one player likes long games, the other big changes".

A plan that brings new facts or longer games is built on. When a board fills, the fault is noted with that game. Any
shorter game with the same fault replaces it, and the shrinker does the rest.
"""

import itertools
import random
from collections.abc import Callable, Hashable, Sequence

from _rulespec.model import Options
from _rulespec.testing.search.beam_search import BeamSearch
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.plans import Plan, run_round
from _rulespec.testing.search.policies import Maker, Policies
from _rulespec.testing.search.tree import Arena, Case, Fault, TreeNode
from rulespec import limits

EFFORT = 6 * SECOND
MOST_GAMES = 5000
# Once a fault is found, the rest of the search is for other faults and for coverage.
SHARE_AFTER_A_FAULT = 0.25
PLAN_EFFORT, FEWEST_PLANS = EFFORT // 120, 100
TOUR_SHARE = 0.25
LONG_GAME_EFFORT = EFFORT // 8
UNIFORM_SHARE = 0.4
OPENING_DEPTH, OPENING_EFFORT = 8, EFFORT // 25
# A game that has met nothing but old positions for so long is going round in circles.
STALE_STEPS = 60


class Fuzzer:
    """Searches an arena for faults. `on_game` hears of the last node of every game."""

    def __init__(self, arena: Arena, seed: int, on_game: Callable[[TreeNode], object] = lambda last: None) -> None:
        self.arena, self.seed, self.on_game = arena, seed, on_game
        self.found: dict[Hashable, tuple[Fault, TreeNode]] = {}
        self.repetition: TreeNode | None = None
        self.games = self.finished = self.steps = 0
        self.options_tried: set[frozenset[object]] = set()
        self._policies = Policies()
        self._began = arena.meter.spent
        self._uniform_effort = self._overtime = 0

    def run(self, games: int | None = None, effort: float = EFFORT) -> None:
        """Plays that many games, or else as many as the effort allows."""
        allowance = Allowance(self.arena.meter, effort)

        def goes_on() -> bool:
            if games is not None:
                return self.games < games
            has_enough = bool(self.found) and allowance.left < effort * (1 - SHARE_AFTER_A_FAULT)
            return self.games < MOST_GAMES and bool(allowance) and not has_enough

        space, share = self.arena.space, min(1, (games or MOST_GAMES) / FEWEST_PLANS)
        for options in [space.fixed] if space.smallest == space.fixed else [space.fixed, space.smallest]:
            for node in BeamSearch(self.arena.start(options, 0), OPENING_DEPTH, OPENING_EFFORT * share):
                self.note(node)
        self._tour(TOUR_SHARE * effort, TOUR_SHARE * (games or MOST_GAMES))
        batch = max(1, (games or MOST_GAMES) // FEWEST_PLANS)
        for number in itertools.count():
            if not goes_on():
                break
            run_round(space, self.seed << 32 | number, lambda plan: self._carry_out(plan, batch, goes_on))

    def _tour(self, effort: float, games: float) -> None:
        """Starts a game with each value of each option, since drawing them at random leaves some out."""
        allowance, choices = Allowance(self.arena.meter, effort), self.arena.space.around(self.arena.space.fixed)
        for options in choices[: int(games)]:
            if allowance:
                self.play(options, [Policies.uniform], min(PLAN_EFFORT, effort / len(choices) / 2))

    def note(self, node: TreeNode) -> None:
        for fault in node.faults:
            if fault.key not in self.found or node.depth < self.found[fault.key][1].depth:
                self.found[fault.key] = fault, node

    def try_case(self, case: Case) -> TreeNode | None:
        """Plays a known game again, unless it needs another value of an option that is fixed."""
        if not self.arena.space.admits(case.options):
            return None
        node = self.arena.replay(Case(self.arena.space.choice(case.options), case.seed, case.steps))
        self._review(node)
        return node

    def _review(self, last: TreeNode) -> None:
        self.arena.review(last)
        for node in last.path():
            self.note(node)

    def _carry_out(self, plan: Plan, games: int, goes_on: Callable[[], bool]) -> dict[str, int]:
        meter, novelty = self.arena.meter, self._policies.novelty
        share, known, longest = Allowance(meter, PLAN_EFFORT), len(novelty.seen), 0
        for _ in range(games):
            if not (share and goes_on()):
                break
            before = meter.spent
            is_uniform = self._uniform_effort < UNIFORM_SHARE * (before - self._began)
            # Games on huge boards must not use up everything.
            may_run_long = plan.options == self.arena.space.fixed or self._overtime < (before - self._began) / 3
            effort = LONG_GAME_EFFORT if may_run_long else PLAN_EFFORT
            last = self.play(plan.options, [Policies.uniform] if is_uniform else plan.policies, effort)
            if is_uniform:
                self._uniform_effort += meter.spent - before
            if plan.options != self.arena.space.fixed:
                self._overtime += max(0, meter.spent - before - PLAN_EFFORT)
            if last.over:
                longest = max(longest, last.depth)
            if not last.reached and not last.depth:
                break
        return {"new facts": len(novelty.seen) - known, "longest finished game": longest}

    def play(self, options: Options, makers: Sequence[Maker], effort: float, opening: Case | None = None) -> TreeNode:
        """Plays one game. Past a fault it goes on only to see which rules run, as later faults may follow from it."""
        chance = random.Random(f"{self.seed} {self.games}")
        policies = [make(self._policies, chance) for make in makers]
        node = self.arena.replay(opening) if opening else self.arena.start(options, chance.randrange(1 << 20))
        allowance, seen, stale, is_sound = Allowance(self.arena.meter, effort), set[object](), 0, True
        while node.steps() and node.position.turns < limits.TURNS and stale < STALE_STEPS and allowance:
            if is_sound and node.faults:
                self.note(node)
                is_sound = False
            key = self.arena.key(node)
            stale = stale + 1 if key in seen else 0
            seen.add(key)
            if stale and is_sound and (not self.repetition or node.depth < self.repetition.depth):
                self.repetition = node
            node = policies[node.position.asked % len(policies)](node)
            self._policies.novelty.visit(node)
            self.arena.meter.spent += 20
        if is_sound:
            self._review(node)
        # Only options that are ruled out make no game. One that breaks down counts, or no run would end.
        if node.reached or node.faults or node.depth or options == self.arena.space.fixed:
            self.games, self.finished, self.steps = self.games + 1, self.finished + node.over, self.steps + node.depth
            self.options_tried.add(frozenset(options.items()))
            self.on_game(node)
        return node

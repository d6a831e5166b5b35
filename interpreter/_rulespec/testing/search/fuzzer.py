"""Plays whole games on the plain engine: for a first look, and for all the search where machine code is not used.

Say that a game has the option `size`, from 3 to 5, and an invariant that fails only on a full board. The fuzzer

1. tries every short opening, with the default options and with the smallest, and finds nothing;
2. tours the options: one random game for each size;
3. draws options and policies, such as "size 3; one player likes some moves, the other new positions", and plays so.

When a board fills, the fault is noted with that game, and the shrinker does the rest.
"""

import random
from collections.abc import Callable, Sequence

from _rulespec.model import Options
from _rulespec.testing.search.beam_search import BeamSearch
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.findings import Findings
from _rulespec.testing.search.policies import MAKERS, Maker, Policies
from _rulespec.testing.search.tree import Arena, Case, TreeNode
from rulespec import limits

EFFORT = 6 * SECOND
MOST_GAMES, MOST_SHORT_GAMES = 5000, 500
# Once a fault is found, the rest of the search is for other faults and for coverage.
SHARE_AFTER_A_FAULT = 0.25
PLAN_EFFORT, FEWEST_PLANS = EFFORT // 120, 100
TOUR_SHARE = 0.25
LONG_GAME_EFFORT = EFFORT // 8
UNIFORM_SHARE = 0.4
OPENING_DEPTH, OPENING_EFFORT = 8, EFFORT // 25
GLANCE_SHARE, GLANCE_EFFORT, FEW_STEPS = 0.5, SECOND // 4, 5
# A game that has met nothing but old positions for so long is going round in circles.
STALE_STEPS = 60


class Fuzzer(Findings):
    """Searches an arena for faults. `on_game` hears of the last node of every game."""

    def __init__(self, arena: Arena, seed: int, on_game: Callable[[TreeNode], object] = lambda last: None) -> None:
        super().__init__(arena)
        self.seed, self.on_game = seed, on_game
        self.repetition: TreeNode | None = None
        self._policies = Policies()
        self._began = arena.meter.spent
        self._uniform_effort = self._overtime = 0
        self._longest, self._chance = float(LONG_GAME_EFFORT), random.Random(seed)

    def glance(self) -> None:
        """Tries the short games, and a few others. What is wrong near the start shows here, without compiling."""
        self._try_openings(GLANCE_SHARE)
        self._try_short_games(2 * GLANCE_EFFORT)
        if not self.found:
            self._play_on(None, GLANCE_EFFORT)

    def run(self, games: int | None = None, effort: float = EFFORT) -> None:
        """Plays that many games, or else as many as the effort allows."""
        self._try_openings(min(1, (games or MOST_GAMES) / FEWEST_PLANS))
        self.tour(TOUR_SHARE * effort, TOUR_SHARE * (games or MOST_GAMES))
        self._play_on(games, effort * (1 - TOUR_SHARE))

    def _try_openings(self, share: float) -> None:
        space = self.arena.space
        for options in [space.fixed] if space.smallest == space.fixed else [space.fixed, space.smallest]:
            for node in BeamSearch(self.arena.start(options, 0), OPENING_DEPTH, OPENING_EFFORT * share):
                self.note(node)

    def _try_short_games(self, effort: float) -> None:
        """Plays a few steps with many options and seeds. A choice of options is kept for as long as it took to load."""
        meter, chance = self.arena.meter, random.Random(self.seed)
        allowance, kept_until = Allowance(meter, effort), 0
        for seed in range(MOST_SHORT_GAMES):
            if self.found or not allowance:
                return
            if meter.spent >= kept_until:
                options, before = self._some_options(chance), meter.spent
                self.arena.start(options, seed)
                kept_until = 2 * meter.spent - before
            node = self.arena.start(options, seed)
            while (steps := node.steps()) and not node.faults and node.depth < FEW_STEPS:
                node = node.after(chance.choice(list(steps)))
            self.note(node)

    def _some_options(self, chance: random.Random) -> Options:
        space = self.arena.space
        edges = {
            name: chance.choice([space.defaults[name], *each[:3], each[-1]]) for name, each in space.values.items()
        }
        return chance.choice([space.fixed, space.choice(edges), space.any_choice(chance)])

    def _play_on(self, games: int | None, effort: float) -> None:
        allowance, self._longest = Allowance(self.arena.meter, effort), effort / 3

        def goes_on() -> bool:
            if games is not None:
                return self.games < games
            has_enough = bool(self.found) and allowance.left < effort * (1 - SHARE_AFTER_A_FAULT)
            return self.games < MOST_GAMES and bool(allowance) and not has_enough

        while goes_on():
            self._play_some(self._chance, max(1, (games or MOST_GAMES) // FEWEST_PLANS), goes_on)

    def tour(self, effort: float, games: float = MOST_GAMES) -> None:
        """Starts a game with each value of each option, since drawing them at random leaves some out."""
        allowance, choices = Allowance(self.arena.meter, effort), self.arena.space.around(self.arena.space.fixed)
        for options in choices[: int(games)]:
            if allowance:
                self.play(options, [Policies.uniform], min(PLAN_EFFORT, effort / len(choices) / 2))

    def _play_some(self, chance: random.Random, games: int, goes_on: Callable[[], bool]) -> None:
        """Draws options and a policy for each side, and plays a few games so."""
        meter, space, options = self.arena.meter, self.arena.space, self._some_options(chance)
        share, policies = Allowance(meter, PLAN_EFFORT), chance.choices(MAKERS, k=chance.randint(1, 2))
        for _ in range(games):
            if not (share and goes_on()):
                break
            before = meter.spent
            is_uniform = self._uniform_effort < UNIFORM_SHARE * (before - self._began)
            # Games on huge boards must not use up everything.
            may_run_long = options == space.fixed or self._overtime < (before - self._began) / 3
            effort = min(self._longest, LONG_GAME_EFFORT if may_run_long else PLAN_EFFORT)
            last = self.play(options, [Policies.uniform] if is_uniform else policies, effort)
            if is_uniform:
                self._uniform_effort += meter.spent - before
            if options != space.fixed:
                self._overtime += max(0, meter.spent - before - PLAN_EFFORT)
            if not last.reached and not last.depth:
                break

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
            self.review(node)
        # Only options that are ruled out make no game. One that breaks down counts, or no run would end.
        if node.reached or node.faults or node.depth or options == self.arena.space.fixed:
            self.count(node)
            self.on_game(node)
        return node

"""Makes a game that shows a fault as short as it can, and then its options and its seed as simple.

Two searches take turns, with more effort each round: shrink passes over the best game so far, and a beam search of the
short games, which can show that none is shorter.

Say that a fault shows after 40 steps on a board of size 5. Trying the same steps at size 3 fails, so the passes drop
steps until 9 are left. The beam search then finds a game of 5 steps at size 3, and goes on to exhaust every shorter
game at every size. Only then is the result called the shortest.
"""

import random

import attrs

from _rulespec.model import Options
from _rulespec.testing.search.beam_search import BeamSearch
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.shrink_passes import granted, thinned, wishes_of
from _rulespec.testing.search.tree import Fault, TreeNode

EFFORT = 6 * SECOND
FIRST_ROUND, GROWTH = SECOND // 25, 1.6
PATIENCE = SECOND // 2
SMALL_SEEDS = 24
NEW_SEED_SHARE = 0.4


@attrs.frozen
class Shrunk:
    """A shrunk game. It `is_shortest` if every shorter game was tried, with every choice of options."""

    fault: Fault
    node: TreeNode
    is_shortest: bool


def shrink(fault: Fault, node: TreeNode, effort: float = EFFORT) -> Shrunk:
    arena = node.arena
    arena.wanted = fault
    try:
        shrinker = _Shrinker(node)
        shrinker.run(effort)
    finally:
        arena.wanted = None
    best = shrinker.best
    return Shrunk(next((f for f in best.faults if f.key == fault.key), fault), best, shrinker.is_shortest)


class _Shrinker:
    def __init__(self, node: TreeNode) -> None:
        self.arena, self.space, self.meter = node.arena, node.arena.space, node.arena.meter
        self.best, self.chance = node, random.Random(0)
        self.has_chance, self.shortened_at = False, self.meter.spent
        self.exhausted: list[Options] = []
        self.offer(self.arena.replay(node.case()))

    def rank(self, node: TreeNode) -> tuple[int, tuple[int, int], int]:
        return node.depth, self.space.complexity(node.start.options), node.start.seed

    def offer(self, node: TreeNode | None) -> bool:
        """Keeps a game if it is as good as the best, so that the passes do not keep trying the same one."""
        if node and self.arena.shows_wanted(node) and self.rank(node) <= self.rank(self.best):
            if node.depth < self.best.depth:
                self.shortened_at = self.meter.spent
            self.best = node
            return True
        return False

    def start(self, options: Options, seed: int) -> TreeNode:
        root = self.arena.start(options, seed)
        self.has_chance |= self.arena.has_chance(root)
        return root

    @property
    def is_shortest(self) -> bool:
        return not self.best.depth or (not self.has_chance and len(self.exhausted) == self.space.size)

    @property
    def has_hope(self) -> bool:
        """Whether to go on. The shorter the game, the sooner it is left alone."""
        return self.meter.spent - self.shortened_at < PATIENCE * self.best.depth

    def run(self, effort: float) -> None:
        allowance, turn = Allowance(self.meter, effort), float(FIRST_ROUND)
        self.simplify(turn)
        while allowance and not self.is_shortest and self.has_hope:
            turn = min(turn, max(allowance.left / 4, FIRST_ROUND))
            before = self.best.depth + 1
            while allowance and self.best.depth < before:
                before = self.best.depth
                self.run_passes(turn)
            self.beam_search(2 * turn)
            if not self.is_shortest:
                self.simplify(turn / 2)
            turn *= GROWTH
        if not self.is_shortest:
            self.run_passes(effort / 20)
        self.simplify(effort / 10)
        # Of the games that are as short, the first in the order of steps reads best.
        self.beam_from(self.start(self.best.start.options, self.best.start.seed), self.best.depth, effort / 20)

    def simplify(self, effort: float) -> None:
        """Tries the same game with simpler options and seeds."""
        allowance, before = Allowance(self.meter, effort), None
        while before != self.rank(self.best):
            before, start, wishes = self.rank(self.best), self.best.start, wishes_of(self.best)
            simpler = [other for other in self.space.neighbours(start.options) if self.is_simpler(other)]
            seeds = range(min(start.seed, SMALL_SEEDS))
            starts = [(options, start.seed) for options in simpler] + [(start.options, seed) for seed in seeds]
            for options, seed in starts + [(options, seed) for seed in range(SMALL_SEEDS) for options in simpler]:
                if not allowance or self.offer(granted(self.start(options, seed), wishes, len(wishes), self.chance)):
                    break

    def is_simpler(self, options: Options) -> bool:
        return self.space.complexity(options) < self.space.complexity(self.best.start.options)

    def run_passes(self, effort: float) -> None:
        allowance, best = Allowance(self.meter, effort), None
        while allowance and self.best.depth:
            if best is not self.best:
                best, path, wishes = self.best, self.best.path(), wishes_of(self.best)
            kept, rest = thinned(wishes, self.chance)
            self.meter.spent += 20 + len(wishes)
            if self.has_chance and self.chance.random() < NEW_SEED_SHARE:
                node, rest = self.start(self.best.start.options, self.any_seed()), wishes[:kept] + rest
            else:
                node = path[kept]
            self.offer(granted(node, rest, self.best.depth, self.chance))

    def any_seed(self) -> int:
        return self.chance.randrange(self.chance.choice((SMALL_SEEDS, 1000, 100_000)))

    def likely_options(self) -> list[Options]:
        likely = self.best.start.options, self.space.fixed, self.space.smallest
        return list({frozenset(options.items()): options for options in likely}.values())

    def beam_search(self, effort: float) -> None:
        """Searches the short games. The likely options get half of the effort, and the others the rest."""
        allowance = Allowance(self.meter, effort)
        likely = [options for options in self.likely_options() if options not in self.exhausted]
        for options in likely:
            self.beam_over(options, effort / 2 / len(likely))
        around = self.space.around(self.best.start.options)
        others = [options for options in around if options not in self.exhausted + likely]
        for done, options in enumerate(others):
            if allowance:
                self.beam_over(options, allowance.left / (len(others) - done))

    def beam_over(self, options: Options, effort: float) -> None:
        seed = self.best.start.seed if options == self.best.start.options else 0
        root = self.start(options, seed)
        depth = self.best.depth - (not self.is_simpler(options))
        if self.beam_from(root, depth, effort) and not self.has_chance:
            self.exhausted.append(options)

    def beam_from(self, root: TreeNode, depth: int, effort: float) -> bool:
        """Searches from there, and tells whether no game of that many steps or fewer is left that shows the fault."""
        beam_search = BeamSearch(root, depth, effort)
        for node in beam_search:
            if self.arena.shows_wanted(node):
                self.offer(node)
                return False
        return beam_search.complete

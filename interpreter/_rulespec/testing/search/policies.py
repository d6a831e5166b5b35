"""Ways to pick a step. Uniform play seldom reaches a game's rare positions, so most of these lean some way."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from _rulespec.model.features import distance, measures
from _rulespec.testing.search.novelty import Novelty
from _rulespec.testing.search.tree import TreeNode
from rulespec.errors import RulesError

Policy = Callable[[TreeNode], TreeNode]
STEPS_WEIGHED = 6


class Policies:
    """Makes a policy for one game. What is rare is learnt over all the games."""

    def __init__(self) -> None:
        self.novelty = Novelty()
        self._played: Counter[Hashable] = Counter()

    def uniform(self, chance: random.Random) -> Policy:
        return lambda node: node.after(chance.choice(list(node.steps())))

    def rare_moves(self, chance: random.Random) -> Policy:
        def pick(node: TreeNode) -> TreeNode:
            sorts = _sorted_steps(node)
            sort = chance.choices(list(sorts), [1 / (1 + self._played[sort]) for sort in sorts])[0]
            self._played[sort] += 1
            return node.after(chance.choice(sorts[sort]))

        return pick

    def favourite_moves(self, chance: random.Random) -> Policy:
        """Plays some moves whenever it can, and others hardly ever."""
        liking: dict[Hashable, float] = defaultdict(lambda: 1000 ** chance.random())

        def pick(node: TreeNode) -> TreeNode:
            sorts = _sorted_steps(node)
            return node.after(chance.choice(sorts[chance.choices(list(sorts), [liking[s] for s in sorts])[0]]))

        return pick

    def favourite_choices(self, chance: random.Random) -> Policy:
        """Keeps coming back to the same cells and values."""
        liking: dict[str, float] = defaultdict(chance.random)

        def pick(node: TreeNode) -> TreeNode:
            steps = node.steps()

            def appeal(step: str) -> float:
                parts = steps[step].parts or (step,)
                return sum(liking[part] for part in parts) / len(parts) + chance.random() / 5

            node.arena.meter.spent += 30
            return node.after(max(_some(node, chance, 3 * STEPS_WEIGHED), key=appeal))

        return pick

    def huddled(self, chance: random.Random) -> Policy:
        """Stays near one end of the list of steps, which is one side of the board or the extreme of a number."""
        side = chance.choice((1, -1))

        def pick(node: TreeNode) -> TreeNode:
            steps = list(node.steps())[::side]
            return node.after(steps[int(len(steps) * chance.random() ** 5)])

        return pick

    def big_changes(self, chance: random.Random) -> Policy:
        return _greedy(chance, lambda old, new: distance(old.position, new.position))

    def long_game(self, chance: random.Random) -> Policy:
        return _greedy(chance, lambda old, new: not new.over)

    def new_positions(self, chance: random.Random) -> Policy:
        return _greedy(chance, lambda old, new: self.novelty.visit(new))

    def extreme(self, chance: random.Random) -> Policy:
        """Drives one var, or the number of some sort of piece, as high or as low as it will go."""
        which, sign = chance.getrandbits(16), chance.choice((1, -1))

        def height(old: TreeNode, new: TreeNode) -> float:
            found = measures(new.position)
            return sign * int(found[which % len(found)]) if found else 0

        return _greedy(chance, height)

    def retracing(self, chance: random.Random) -> Policy:
        """Takes back its last step, for the rules about repeating a position."""

        def nearness(old: TreeNode, new: TreeNode) -> float:
            seats, earlier = len(new.rules.players), new
            for _ in range(2 * seats):
                earlier = earlier.parent or earlier
            return -distance(earlier.position, new.position)

        forth, back = self.favourite_moves(chance), _greedy(chance, nearness, 5 * STEPS_WEIGHED)
        return lambda node: (back if node.depth // len(node.rules.players) % 2 else forth)(node)

    def eager(self, chance: random.Random) -> Policy:
        """Ends the game if it can, and otherwise follows the file's hint."""

        def promise(old: TreeNode, new: TreeNode) -> float:
            try:
                return float("inf") if new.over else new.position.hint(old.position.asked)
            except RulesError:
                return 0

        return _greedy(chance, promise)


Maker = Callable[[Policies, random.Random], Policy]
MAKERS: tuple[Maker, ...] = (
    Policies.uniform,
    Policies.rare_moves,
    Policies.favourite_moves,
    Policies.extreme,
    Policies.favourite_choices,
    Policies.big_changes,
    Policies.new_positions,
    Policies.huddled,
    Policies.long_game,
    Policies.eager,
    Policies.retracing,
)


def _sorted_steps(node: TreeNode) -> dict[Hashable, list[str]]:
    sorts = defaultdict[Hashable, list[str]](list)
    for text, step in node.steps().items():
        sorts[step.sort].append(text)
    node.arena.meter.spent += 10 + len(node.steps()) // 2
    return sorts


def _some(node: TreeNode, chance: random.Random, most: int) -> list[str]:
    steps = list(node.steps())
    return chance.sample(steps, min(most, len(steps)))


def _greedy(
    chance: random.Random, worth: Callable[[TreeNode, TreeNode], float], weighed: int = STEPS_WEIGHED
) -> Policy:
    def pick(node: TreeNode) -> TreeNode:
        # Now and then it weighs one step only, which gets it out of a rut.
        onward = [node.after(step) for step in _some(node, chance, weighed if chance.random() < 0.9 else 1)]
        node.arena.meter.spent += 8 * len(onward)
        return max(onward, key=lambda new: float("inf") if new.faults or not new.reached else worth(node, new))

    return pick

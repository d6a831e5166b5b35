"""Ways to pick a step. Uniform play seldom reaches a game's rare positions, so most of these lean some way."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable

from _rulespec.model.features import measures
from _rulespec.testing.search.novelty import Novelty
from _rulespec.testing.search.tree import TreeNode
from rulespec.errors import RulesError

Policy = Callable[[TreeNode], TreeNode]
STEPS_WEIGHED = 6


class Policies:
    """Makes a policy for one game. What is rare is learnt over all the games."""

    def __init__(self) -> None:
        self.novelty = Novelty()

    def uniform(self, chance: random.Random) -> Policy:
        return lambda node: node.after(chance.choice(list(node.steps())))

    def favourite_moves(self, chance: random.Random) -> Policy:
        """Plays some moves whenever it can, and others hardly ever."""
        liking: dict[Hashable, float] = defaultdict(lambda: 1000 ** chance.random())

        def pick(node: TreeNode) -> TreeNode:
            sorts = _sorted_steps(node)
            return node.after(chance.choice(sorts[chance.choices(list(sorts), [liking[s] for s in sorts])[0]]))

        return pick

    def new_positions(self, chance: random.Random) -> Policy:
        return _greedy(chance, lambda old, new: self.novelty.visit(new))

    def extreme(self, chance: random.Random) -> Policy:
        """Drives one var, or the number of some sort of piece, as high or as low as it will go."""
        which, sign = chance.getrandbits(16), chance.choice((1, -1))

        def height(old: TreeNode, new: TreeNode) -> float:
            found = measures(new.position)
            return sign * int(found[which % len(found)]) if found else 0

        return _greedy(chance, height)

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
    Policies.favourite_moves,
    Policies.extreme,
    Policies.new_positions,
    Policies.eager,
)


def _sorted_steps(node: TreeNode) -> dict[Hashable, list[str]]:
    sorts = defaultdict[Hashable, list[str]](list)
    for text, step in node.steps().items():
        sorts[step.sort].append(text)
    node.arena.meter.spent += 10 + len(node.steps()) // 2
    return sorts


def _greedy(chance: random.Random, worth: Callable[[TreeNode, TreeNode], float]) -> Policy:
    def pick(node: TreeNode) -> TreeNode:
        # Now and then it weighs one step only, which gets it out of a rut.
        steps, most = list(node.steps()), STEPS_WEIGHED if chance.random() < 0.9 else 1
        onward = [node.after(step) for step in chance.sample(steps, min(most, len(steps)))]
        node.arena.meter.spent += 8 * len(onward)
        return max(onward, key=lambda new: float("inf") if new.faults or not new.reached else worth(node, new))

    return pick

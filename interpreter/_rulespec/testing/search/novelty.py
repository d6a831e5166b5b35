"""How new a position is to a search."""

from collections import Counter
from collections.abc import Hashable

from _rulespec.model.features import facts
from _rulespec.testing.search.tree import TreeNode


class Novelty:
    """Remembers how often each small fact has come about."""

    def __init__(self) -> None:
        self.seen: Counter[Hashable] = Counter()

    def visit(self, node: TreeNode) -> float:
        """Counts the facts of the last step, and gives how rare they were."""
        seen, rarity = self.seen, 0.0
        node.arena.meter.spent += 15
        for fact in facts(node.parent.position, node.reached) if node.parent and node.reached else ():
            times = seen[fact] = seen[fact] + 1
            rarity += 1 / (times * times)
        return rarity

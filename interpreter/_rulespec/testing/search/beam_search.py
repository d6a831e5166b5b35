"""Breadth-first search that keeps only the most promising games when it cannot afford them all.

Say that each position has 10 steps, and the effort pays for 3,000 nodes to a depth of 4. The first three layers (10,
100 and 1,000 nodes) are searched whole, less the positions met before. The fourth would take 10,000, so the third is
sorted by promise, and only as many of its nodes are expanded as the rest of the effort allows. A node is promising if
its step brought about something rare, such as the first capture, or if its parent was.
"""

from collections.abc import Iterator

from _rulespec.testing.search.effort import Allowance
from _rulespec.testing.search.novelty import Novelty
from _rulespec.testing.search.tree import TreeNode

# How much of a node's promise its best child inherits. It carries a good step over the other players' replies.
INHERITED = 0.9


class BeamSearch:
    """Yields the nodes up to a depth, the shallow ones first. Afterwards, `complete` says whether that was all."""

    def __init__(self, root: TreeNode, depth: int, effort: float) -> None:
        self.root, self.depth = root, depth
        self.allowance = Allowance(root.arena.meter, effort)
        self.complete = False

    def __iter__(self) -> Iterator[TreeNode]:
        yield self.root
        meter, novelty, seen, dropped_any = self.root.arena.meter, Novelty(), set[object](), False
        layer = [(0.0, self.root)]
        for layers_left in range(self.depth - self.root.depth, 0, -1):
            share = Allowance(meter, self.allowance.left / layers_left)
            following: list[tuple[float, TreeNode]] = []
            for promise, node in layer:
                if following and not share:
                    dropped_any = True
                    break
                had_faults, steps = node.faults, node.steps()
                if node.faults and not had_faults:
                    yield node
                children = []
                for step in () if node.faults else steps:
                    if not self.allowance:
                        return
                    child = node.after(step)
                    yield child
                    meter.spent += 10
                    if layers_left > 1 and child.reached and not child.faults and not child.over:
                        key = child.position.key(), child.beside and child.beside.data
                        if key not in seen:
                            seen.add(key)
                            children.append((novelty.visit(child), child))
                children.sort(key=lambda pair: -pair[0])
                following += [(new + INHERITED * promise / n, child) for n, (new, child) in enumerate(children, 1)]
            layer = sorted(following, key=lambda pair: -pair[0])
            if not layer:
                break
        self.complete = not dropped_any

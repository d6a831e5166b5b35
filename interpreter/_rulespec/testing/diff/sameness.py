"""Proves that two sets of rules play alike, by visiting every pair of states."""

from collections.abc import Iterator

from _rulespec.model import Rules
from _rulespec.testing.diff.comparison import Comparison
from _rulespec.testing.proof.walk import walk
from _rulespec.testing.search.tree import TreeNode


class _Differ(Exception):
    """The two part ways."""


def same_everywhere(old: Rules, new: Rules, most_states: int) -> bool:
    """Tells whether every pair of states was visited, with the options that each has now, and none differs.

    False says nothing: the game may be too large, or have chance.
    """
    arena = Comparison(old, new)
    start = arena.start(arena.space.fixed, 0)

    def following(node: TreeNode) -> Iterator[TreeNode]:
        steps = node.steps()
        if node.faults:
            raise _Differ
        for step in steps:
            onward = node.after(step)
            if onward.faults:
                raise _Differ
            # Where both break down, there is nothing to go on from.
            if onward.reached:
                yield onward

    if start.faults or not start.reached or arena.has_chance(start):
        return False
    try:
        return walk([start], following, arena.key, most_states)
    except _Differ:
        return False

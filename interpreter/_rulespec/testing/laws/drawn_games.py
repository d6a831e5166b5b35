"""Checks the laws in games that Hypothesis draws: the options, the seed and each step. It shrinks what fails, too."""

import itertools
from collections.abc import Callable, Hashable

from _rulespec.testing.drawing.picks import SMALL, Pick, seek, some_options
from _rulespec.testing.drawing.steps import SEEDS, Course
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.tree import Arena, TreeNode
from rulespec import limits

EFFORT = 3 * SECOND // 2
GAMES_IN_A_ROUND, MOST_GAMES = 10, 1000
# A game that has met nothing but old positions for so long is going round in circles.
STALE_STEPS = 60
# The oracle finds these whenever they are there. It looks for the others only as often as it can afford.
CERTAIN = ("invariant", "error", "stuck")


def check_laws(
    oracle: Arena, seed: int = 0, effort: float = EFFORT, on_game: Callable[[TreeNode], object] = lambda last: None
) -> list[TreeNode]:
    """Gives the simplest node that it finds for each fault. The first ends the search, and is shrunk with new effort.

    `on_game` hears of the last node of each game, until then.
    """
    found: dict[Hashable, TreeNode] = {}
    allowance, games = Allowance(oracle.meter, effort), 0

    def size(node: TreeNode) -> tuple[int, tuple[int, int], int]:
        return node.depth, oracle.space.complexity(node.start.options), node.start.seed

    def fails(pick: Pick) -> bool:
        nonlocal allowance, games
        last = _game(pick, oracle)
        if not oracle.wanted and (last.reached or last.faults):
            games += 1
            if not any(node.faults for node in last.path()):
                oracle.review(last)
            on_game(last)
        if not (first := next((node for node in last.path() if node.faults), None)):
            return False
        for fault in first.faults:
            found[fault.key] = min(found.get(fault.key, first), first, key=size)
        if not oracle.wanted:
            oracle.wanted, allowance = first.faults[0], Allowance(oracle.meter, effort)
        return oracle.shows_wanted(first)

    try:
        for number in itertools.count():
            if found or not allowance or games >= MOST_GAMES:
                break
            seek(fails, seed << 32 | number, oracle.meter, lambda: allowance, GAMES_IN_A_ROUND)
    finally:
        oracle.wanted = None
    return list(dict.fromkeys(found.values()))


def _game(pick: Pick, oracle: Arena) -> TreeNode:
    # Most games are whole. The others stop on the way, where the slow checks are made too.
    share = pick(SMALL)
    course = Course(pick, limits.TURNS if share > SMALL // 3 else share**2 // 8 + 1 if share else None)
    seed = pick(SEEDS)
    node, seen, stale = oracle.start(some_options(pick, oracle.space), seed), set[Hashable](), 0
    while True:
        steps = node.steps()
        goes_on = stale < STALE_STEPS and not any(fault.kind in CERTAIN for fault in node.faults)
        if (step := course.step(steps if goes_on else ())) is None:
            return node
        node = node.after(step)
        oracle.meter.spent += 20 + len(steps)
        key = node.reached and oracle.key(node)
        stale = stale + 1 if key in seen else 0
        seen.add(key)

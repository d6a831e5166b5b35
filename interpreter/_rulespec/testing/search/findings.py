"""What the searches of one arena have found, and how much they have played."""

from collections import Counter
from collections.abc import Hashable

from _rulespec.model import Options
from _rulespec.testing.search.tree import Arena, Case, Fault, TreeNode
from rulespec.program.game import OptionValue


class Findings:
    """Keeps the shortest game that shows each fault. `games`, `finished` and `steps` count those played in Python."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.found: dict[Hashable, tuple[Fault, TreeNode]] = {}
        self.games = self.finished = self.steps = 0
        self.options_tried: set[frozenset[object]] = set()
        self.games_with: Counter[tuple[str, OptionValue]] = Counter()

    def note(self, node: TreeNode) -> None:
        for fault in node.faults:
            if fault.key not in self.found or node.depth < self.found[fault.key][1].depth:
                self.found[fault.key] = fault, node

    def review(self, last: TreeNode) -> None:
        """Makes the slow checks where a game has stopped, and notes the faults on its way."""
        self.arena.review(last)
        for node in last.path():
            self.note(node)

    def try_case(self, case: Case) -> TreeNode | None:
        """Plays a known game again, unless it needs another value of an option that is fixed."""
        if not self.arena.space.admits(case.options):
            return None
        node = self.arena.replay(Case(self.arena.space.choice(case.options), case.seed, case.steps))
        self.review(node)
        return node

    def count(self, last: TreeNode) -> None:
        self.games, self.finished, self.steps = self.games + 1, self.finished + last.over, self.steps + last.depth
        self.count_games(last.start.options, 1)

    def count_games(self, options: Options, games: int) -> None:
        self.options_tried.add(frozenset(options.items()))
        self.games_with.update(dict.fromkeys({**self.arena.space.defaults, **options}.items(), games))

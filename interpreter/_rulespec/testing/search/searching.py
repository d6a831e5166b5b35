"""The whole search of an arena, for `test`, `diff` and `find` alike."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

import attrs

from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Options, Position
from _rulespec.testing.search import fuzzer, shrinker
from _rulespec.testing.search.effort import LANES, SECOND
from _rulespec.testing.search.fuzzer import FEW_STEPS, Fuzzer
from _rulespec.testing.search.shrinker import Shrunk, shrink
from _rulespec.testing.search.tree import Arena, Case, Fault, TreeNode

if TYPE_CHECKING:
    from _rulespec.testing.search.campaign import Campaign

# Up to so many games, compiling takes longer than it saves.
FEW_GAMES = 5000
TOUR_EFFORT = 4 * SECOND // 5
BRIEF_SHRINKING = SECOND // 3


def is_worth_compiling(choice: EngineChoice, games: int | None) -> bool:
    return choice.engine == "native" or (choice.engine == "auto" and (games is None or games > FEW_GAMES))


class Search(ExitStack):
    """Looks in Python first, and then in machine code. `share` scales the work in Python. Use it in a `with`."""

    def __init__(self, arena: Arena, games: int | None, seed: int, choice: EngineChoice, share: float = 1) -> None:
        super().__init__()
        self.arena, self.fuzzer = arena, Fuzzer(arena, seed)
        self.found = self.fuzzer.found
        self._games, self._seed, self._choice, self._share = games, seed, choice, share
        self._is_native = is_worth_compiling(choice, games)
        self._openings: list[TreeNode] = []
        self.campaign: Campaign | None = None

    @property
    def exhausted(self) -> list[Options]:
        return self.campaign.exhausted if self.campaign else []

    @property
    def has_failed(self) -> bool:
        return bool(self.found or (self.campaign and self.campaign.disagreement))

    @property
    def has_news(self) -> bool:
        """Whether a hunt that has not been judged has found something. This depends on the clock."""
        return bool(self.campaign and self.campaign.has_news)

    @property
    def games(self) -> int:
        """How many games were tried. Of the examples and the openings, only those count that showed a fault."""
        in_machine_code = self.campaign.whole_games + self.campaign.guided_games if self.campaign else 0
        return max(self.fuzzer.games + in_machine_code, len(self.found))

    def try_cases(self, cases: Iterable[Case]) -> None:
        """Plays known games, which the guided search then goes on from."""
        self._openings += filter(None, map(self.fuzzer.try_case, cases))

    def run(
        self,
        more_cases: Callable[[], Iterable[Case]] = tuple,
        meanwhile: Callable[[], Sequence[Position]] = tuple,
    ) -> None:
        """Searches until it has a fault. Each of the functions is called only if there is none by then.

        `meanwhile` is work for Python while machine code runs. It gives positions to aim at.
        """
        games, own = self._games, self.fuzzer
        in_python = not self._is_native or (games is not None and games <= FEW_GAMES)
        if in_python:
            own.run(games, fuzzer.EFFORT * self._share)
        else:
            own.glance()
        if not self.found:
            self.try_cases(more_cases())
        if self.found:
            return
        campaign = self._campaign() if self._is_native else None
        if campaign:
            campaign.begin(self._openings)
        if not in_python:
            own.tour(TOUR_EFFORT)
        if campaign:
            campaign.judge(LANES)
        lures = () if self.has_failed else meanwhile()
        if campaign and campaign.is_available:
            if lures:
                campaign.aim_at(lures)
            if campaign.judge() and games:
                campaign.play_out(games if in_python else games - own.games)
        elif not (self.has_failed or in_python):
            own.run(games, fuzzer.EFFORT * self._share)

    def _campaign(self) -> "Campaign":
        if not self.campaign:
            from _rulespec.testing.search.campaign import Campaign

            self.campaign = self.enter_context(Campaign(self.fuzzer, self._choice, self._seed, self._games))
        return self.campaign

    def shrunk(self, fault: Fault, node: TreeNode, share: float = 1) -> Shrunk:
        """Shrinks a game that shows a fault, with that share of the usual work."""
        if self._is_native:
            brief = shrink(fault, node, BRIEF_SHRINKING * share)
            if FEW_STEPS < brief.node.depth <= 3 * FEW_STEPS and not brief.is_shortest:
                brief = shrink(fault, brief.node, 3 * BRIEF_SHRINKING * share)
            # A game of a few steps is left at that, so that the report comes at once.
            if brief.is_shortest or brief.node.depth <= FEW_STEPS:
                return brief
            node = brief.node
            if shorter := self._campaign().shortened(fault, node, share):
                node, is_shortest = shorter
                last = shrink(fault, node, BRIEF_SHRINKING * share * (1 if is_shortest else 2))
                return attrs.evolve(last, is_shortest=is_shortest or last.is_shortest)
        return shrink(fault, node, shrinker.EFFORT * self._share * share)

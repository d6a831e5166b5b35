"""The tree of games that a search walks."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping

import attrs

from _rulespec.engines.plain.runtime import Data
from _rulespec.model.history import Chapter, Origin
from _rulespec.model.position import State
from _rulespec.model.rules import Game, Options
from _rulespec.model.step import Move
from _rulespec.testing.search.effort import Meter
from _rulespec.testing.search.options import OptionSpace
from rulespec.diagnostics import Diagnostic
from rulespec.program.components import ASKED, ENDING, GENERATOR, TURNS


@attrs.frozen
class Case:
    """A game that can be played again."""

    options: Options
    seed: int
    steps: tuple[str, ...] = ()


@attrs.frozen
class Fault:
    """`facts` are labelled values that explain it. One found `in_steps` shows only when the legal steps are listed."""

    kind: str
    diagnostic: Diagnostic
    name: str | None = None
    facts: Mapping[str, str] = attrs.Factory(dict)
    in_steps: bool = False

    @property
    def key(self) -> Hashable:
        """The same for every game that shows this fault."""
        return self.kind, self.name, self.diagnostic.span


def essence(game: Game, data: Data) -> Data:
    """Equal where the same steps lead through the same game."""
    key = list(data)
    key[TURNS] *= game._program.reads_turns
    key[GENERATOR] *= game._program.chance_in_play
    return tuple(key)


def uses_chance(game: Game, start: Data, seed: int) -> bool:
    return game._program.chance_in_play or (bool(start) and start[GENERATOR] != seed)


class TreeNode:
    """A moment of a game. Where the rules broke down before it was reached, `data` is empty.

    `beside` is the arena's own: a second state that it needs to judge what follows.
    """

    __slots__ = ("_steps", "arena", "beside", "data", "depth", "faults", "game", "parent", "start", "step")

    def __init__(self, arena: Arena, game: Game, start: Case, parent: TreeNode | None = None, step: str = "") -> None:
        self.arena, self.game, self.start, self.parent, self.step = arena, game, start, parent, step
        self.depth: int = parent.depth + 1 if parent else 0
        self.data: Data = ()
        self.beside: Data = ()
        self.faults: tuple[Fault, ...] = ()
        self._steps: Mapping[str, Move] | None = None

    def steps(self) -> Mapping[str, Move]:
        """Listing them may add to the faults."""
        if self._steps is None:
            self._steps = self.arena.offer(self) if self.data else {}
        return self._steps

    def after(self, step: str) -> TreeNode:
        node = TreeNode(self.arena, self.game, self.start, self, step)
        self.arena.advance(self, self.steps()[step], node)
        return node

    def follow(self, steps: Iterable[str]) -> TreeNode:
        """As far as they are legal, and nothing goes wrong."""
        node = self
        for step in steps:
            if step not in node.steps() or node.faults:
                break
            node = node.after(step)
        node.steps()
        return node

    @property
    def asked(self) -> int:
        seat: int = self.data[ASKED]
        return seat

    @property
    def over(self) -> bool:
        return bool(self.data) and self.data[ENDING] >= 0

    def key(self) -> Data:
        return essence(self.game, self.data)

    def path(self) -> list[TreeNode]:
        """From the start to here."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def case(self) -> Case:
        return attrs.evolve(self.start, steps=tuple(node.step for node in self.path()[1:]))

    def state(self) -> State:
        """With no history."""
        return State(self.game, self.data, Chapter(), Origin(self.start.seed))


class Arena(ABC):
    """Plays games, and says what is wrong in them. While one fault is `wanted`, it looks harder for that one."""

    def __init__(self, space: OptionSpace, meter: Meter) -> None:
        self.space, self.meter = space, meter
        self.wanted: Fault | None = None

    @abstractmethod
    def start(self, options: Options, seed: int) -> TreeNode:
        """Options that do not go together give a spot with no data and no faults."""

    @abstractmethod
    def offer(self, node: TreeNode) -> Mapping[str, Move]: ...

    @abstractmethod
    def advance(self, node: TreeNode, move: Move, onward: TreeNode) -> None:
        """Fills in `onward`."""

    def review(self, last: TreeNode) -> None:
        """A chance for checks that are too slow for every step, where a whole game has stopped."""
        return

    def key(self, node: TreeNode) -> Hashable:
        return node.key()

    def has_chance(self, start: TreeNode) -> bool:
        """A set-up that broke down may have done so by chance."""
        return uses_chance(start.game, start.data, start.start.seed) or bool(start.faults and start.start.seed)

    def replay(self, case: Case) -> TreeNode:
        return self.start(case.options, case.seed).follow(case.steps)

    def shows_wanted(self, node: TreeNode) -> bool:
        assert self.wanted
        if self.wanted.in_steps:
            node.steps()
        return bool(node.faults) and any(fault.key == self.wanted.key for fault in node.faults)

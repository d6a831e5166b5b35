"""The tree of games that a search walks."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

import attrs

from _rulespec.engines.plain.metered import Meter
from _rulespec.model import Options, Position, Rules, Step
from _rulespec.testing.search.options import OptionSpace
from rulespec.diagnostics import Diagnostic


@attrs.frozen
class Case:
    """A game that can be played again."""

    options: Options
    seed: int
    steps: tuple[str, ...] = ()

    def fields(self) -> dict[str, object]:
        """Gives it as every report's JSON has it."""
        return {"options": dict(self.options), "seed": self.seed, "steps": list(self.steps)}


NO_GAME = Case({}, 0)


@attrs.frozen
class Fault:
    """Something wrong, with `facts` that explain it. One found `in_steps` shows only when the steps are listed."""

    kind: str
    diagnostic: Diagnostic
    name: str | None = None
    facts: Mapping[str, str] = attrs.Factory(dict)
    in_steps: bool = False

    @property
    def key(self) -> Hashable:
        """The same for every game that shows this fault."""
        return self.kind, self.name, self.diagnostic.span


class TreeNode:
    """A moment of a game. Where the rules broke down on the way, it has `reached` no position.

    `beside` is the arena's own: a second position that it needs to judge what follows.
    """

    __slots__ = ("_steps", "arena", "beside", "depth", "faults", "parent", "reached", "rules", "start", "step")

    def __init__(self, arena: Arena, rules: Rules, start: Case, parent: TreeNode | None = None, step: str = "") -> None:
        self.arena, self.rules, self.start, self.parent, self.step = arena, rules, start, parent, step
        self.depth: int = parent.depth + 1 if parent else 0
        self.reached: Position | None = None
        self.beside: Position | None = None
        self.faults: tuple[Fault, ...] = ()
        self._steps: Mapping[str, Step] | None = None

    def steps(self) -> Mapping[str, Step]:
        """Lists the steps to try, which may add to the faults."""
        if self._steps is None:
            self._steps = self.arena.offer(self) if self.reached else {}
        return self._steps

    def after(self, step: str) -> TreeNode:
        node = TreeNode(self.arena, self.rules, self.start, self, step)
        self.arena.advance(self, self.steps()[step], node)
        return node

    def follow(self, steps: Iterable[str]) -> TreeNode:
        """Plays steps as far as they are legal, and nothing goes wrong."""
        node = self
        for step in steps:
            if step not in node.steps() or node.faults:
                break
            node = node.after(step)
        node.steps()
        return node

    @property
    def position(self) -> Position:
        assert self.reached
        return self.reached

    @property
    def over(self) -> bool:
        return self.reached is not None and self.reached.over

    def path(self) -> list[TreeNode]:
        """Lists the nodes from the start to here."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def case(self) -> Case:
        return attrs.evolve(self.start, steps=tuple(node.step for node in self.path()[1:]))


class Side(NamedTuple):
    """Rules for machine code to play, and the slots by which they are compared with others, if they are."""

    rules: Rules
    compared: tuple[tuple[int, ...], tuple[int, ...]] | None = None


class Arena(ABC):
    """Plays games, and says what is wrong in them. While one fault is `wanted`, it looks harder for that one."""

    def __init__(self, space: OptionSpace, meter: Meter) -> None:
        self.space, self.meter = space, meter
        self.wanted: Fault | None = None

    @abstractmethod
    def start(self, options: Options, seed: int) -> TreeNode:
        """Begins a game. Options that do not go together give a node with no position and no faults."""

    @abstractmethod
    def offer(self, node: TreeNode) -> Mapping[str, Step]: ...

    @abstractmethod
    def advance(self, node: TreeNode, step: Step, onward: TreeNode) -> None:
        """Fills in `onward`."""

    @abstractmethod
    def sides(self, root: TreeNode) -> list[Side]:
        """Gives the rules that a game from this start is played under."""

    def lacks(self, event: Hashable) -> bool:
        """Tells whether it wants to see a game in which that move, end, branch or case comes about."""
        return False

    def review(self, last: TreeNode) -> None:
        """Makes the checks that are too slow for every step, where a whole game has stopped."""
        return

    def key(self, node: TreeNode) -> Hashable:
        return node.position.key()

    def has_chance(self, start: TreeNode) -> bool:
        """Tells whether a game's seed matters. A set-up that broke down may have done so by chance."""
        uses_chance = start.reached.uses_chance if start.reached else start.rules.program.chance_in_play
        return uses_chance or bool(start.faults and start.start.seed)

    def replay(self, case: Case) -> TreeNode:
        return self.start(case.options, case.seed).follow(case.steps)

    def shows_wanted(self, node: TreeNode) -> bool:
        assert self.wanted
        if self.wanted.in_steps:
            node.steps()
        return bool(node.faults) and any(fault.key == self.wanted.key for fault in node.faults)

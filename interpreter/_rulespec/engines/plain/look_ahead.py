"""Looks beyond a step: whether a planned turn can be finished, what it is worth at best, and what a `may` offers."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from _rulespec.engines.plain.runtime import Lister, follow
from rulespec import limits
from rulespec.errors import mistake
from rulespec.program.game import Program
from rulespec.program.schema import Data, Draft
from rulespec.stack import deep

T = TypeVar("T")
MOST_SLOTS_REMEMBERED = 1 << 22


class LookAhead:
    """Remembers what it finds, so that a position is searched once, by whichever way and at whichever step it is met.

    The engine clears `known` for each turn. The limits on rounds and on candidates bound the work.
    """

    def __init__(self, program: Program) -> None:
        self.known: dict[tuple[Hashable, Data], Any] = {}
        self._depth, self._program = 0, program

    def has_step(self, node: int, lister: Lister, state: Draft) -> bool:
        return self.find(lister, node, tuple(state), lambda: any(True for _ in follow(lister, state, ())))

    @deep
    def find(self, question: Hashable, node: int, data: Data, search: Callable[[], T]) -> T:
        """Answers a question about a state that is asked something at that node."""
        found: T | None = self.known.get((question, data))
        if found is not None:
            return found
        if self._depth >= limits.PLANNED_STEPS:
            message = f"looking ahead, a turn goes on for more than {limits.PLANNED_STEPS:,} steps"
            raise mistake(self._program.span_of(node), message, "does it ever stop?")
        self._depth += 1
        try:
            found = search()
        finally:
            self._depth -= 1
        if len(self.known) * len(data) > MOST_SLOTS_REMEMBERED:
            self.known.clear()
        self.known[question, data] = found
        return found

"""Counts turns in machine code."""

from collections.abc import Generator, Iterable

from _rulespec.engines.native import exchange, threads
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.workspace import Workspace
from rulespec.program.game import Program
from rulespec.program.schema import Data


class NativeCounter:
    def __init__(self, program: Program) -> None:
        self._compiled = Compiled(program, "perft")
        self._count = self._compiled.function("perft", 1)
        self._layout = Layout(program)

    def counts(self, states: Iterable[Data], last_turn: int, jobs: int) -> Generator[int | None, None, None]:
        """Counts from states that have turns left to play. Gives None for one that machine code could not finish."""

        def count(space: Workspace, data: Data) -> int | None:
            leaves = self._count(space.address, last_turn) if exchange.put_state(self._layout, space, data) else -1
            return leaves if leaves >= 0 else None

        return threads.in_order(self._compiled, count, states, jobs)

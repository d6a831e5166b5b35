"""A plain engine that counts its work, and notes which rules run."""

from collections.abc import Iterator

import attrs

from _rulespec.engines.candidates import Candidate, move_of
from _rulespec.engines.plain.engine import MOST_TRIES, PlainEngine
from _rulespec.engines.protocol import Log
from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.graph import Branch
from rulespec.program.schema import Data
from rulespec.program.slots import ENDING


@attrs.define
class Meter:
    """Adds up work. The unit is roughly a microsecond of a slow machine."""

    spent: int = 0
    stopped_by_clock: bool = False


@attrs.define
class Footprints:
    """What has run. A branch is its span, and which way it went. A case is its invariant's index, and its own."""

    moves: set[str] = attrs.Factory(set)
    ends: set[int] = attrs.Factory(set)
    branches: set[tuple[Span, bool]] = attrs.Factory(set)
    cases: set[tuple[int, int]] = attrs.Factory(set)

    def __contains__(self, event: object) -> bool:
        return any(event in kept for kept in (self.moves, self.ends, self.branches, self.cases))


class MeteredEngine(PlainEngine):
    def __init__(self, program: Program, meter: Meter, footprints: Footprints) -> None:
        super().__init__(program, footprints.branches)
        self._meter, self._footprints = meter, footprints
        self._call_cost = 8 + self._module.size // 40
        # Where a `require` may refuse a step, each one that is tried takes working out.
        self._try_cost = 6 if any(node.refusable for node in self.nodes) else 1
        super()._refuel()

    def play(self, data: Data, candidate: Candidate, log: Log = None) -> Data:
        if (move := move_of(self.program, candidate)) is not None:
            self._footprints.moves.add(self.program.moves[move].name)
        after = super().play(data, candidate, log)
        self._meter.spent += 15
        if after[ENDING] >= 0:
            self._footprints.ends.add(after[ENDING])
        return after

    def candidates(self, data: Data) -> list[Candidate]:
        found = super().candidates(data)
        self._meter.spent += 10 + len(found)
        return found

    def _refuel(self) -> None:
        rounds, tries = limits.ROUNDS - self._globals["fuel"], MOST_TRIES - self._globals["tries"]
        self._meter.spent += self._call_cost + rounds + tries * self._try_cost
        super()._refuel()


def branches_of(program: Program) -> Iterator[tuple[Span, bool]]:
    """Finds every branch that footprints could come to hold."""
    pending: list[object] = [node.action for node in program.graph.nodes]
    entered: set[code.Procedure] = set()
    while pending:
        match action := pending.pop():
            case code.Do(procedure=procedure) if procedure not in entered:
                entered.add(procedure)
                pending += procedure.body
            case code.If(span=span):
                pending += [*action.then, *action.otherwise]
                sides = ((True, action.then), (False, action.otherwise))
                yield from ((span, taken) for taken, block in sides if span and block)
            case code.Loop() | code.May():
                pending += action.body
                if action.span:
                    yield action.span, True
            case Branch(span=Span() as span):
                yield span, True

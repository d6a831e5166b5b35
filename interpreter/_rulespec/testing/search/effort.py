"""Work is counted and not timed, so that a seed gives the same report on a fast machine and a slow one."""

import time

import attrs

from _rulespec.engines.plain.engine import MOST_TRIES, Engine
from _rulespec.engines.plain.runtime import Candidate, Data, Log
from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.program import code
from rulespec.program.components import ENDING, RESTING_AT
from rulespec.program.game import Program

# The unit is roughly a microsecond of a slow machine.
SECOND = 1_000_000
# The clock stops a search only when its work takes this many times as long as it was counted, and then some.
CLOCK_FACTOR, CLOCK_MARGIN = 3, 1.5


@attrs.define
class Meter:
    spent: int = 0
    stopped_by_clock: bool = False


class Allowance:
    """True until that much more work is done."""

    def __init__(self, meter: Meter, effort: float) -> None:
        self._meter = meter
        self._end = meter.spent + effort
        self._deadline = time.process_time() + CLOCK_FACTOR * effort / SECOND + CLOCK_MARGIN

    @property
    def left(self) -> float:
        return self._end - self._meter.spent

    def __bool__(self) -> bool:
        if self._meter.spent >= self._end:
            return False
        is_late = time.process_time() > self._deadline
        self._meter.stopped_by_clock |= is_late
        return not is_late


@attrs.define
class Footprints:
    """What has run. A branch is its span, and which way it went."""

    moves: set[str] = attrs.Factory(set)
    ends: set[int] = attrs.Factory(set)
    branches: set[tuple[Span, bool]] = attrs.Factory(set)


class MeteredEngine(Engine):
    """Counts its work, and notes which rules run."""

    def __init__(self, program: Program, meter: Meter, footprints: Footprints) -> None:
        super().__init__(program, footprints.branches)
        self._meter, self._footprints = meter, footprints
        self._call_cost = 8 + self._module.size // 40
        # Where a `require` may refuse a step, each one that is tried takes working out.
        self._try_cost = 6 if any(node.refusable for node in self.nodes) else 1
        super()._refuel()

    def play(self, data: Data, candidate: Candidate, log: Log = None) -> Data:
        if isinstance(self.nodes[data[RESTING_AT]].action, code.Turn):
            self._footprints.moves.add(self.program.moves[candidate[1]].name)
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

"""Work is counted and not timed, so that a seed gives the same report on a fast machine and a slow one."""

import time

from _rulespec.engines.plain.metered import Meter

# In a meter's units.
SECOND = 1_000_000
# The clock stops a search only when its work takes this many times as long as it was counted, and then some.
CLOCK_FACTOR, CLOCK_MARGIN = 3, 1.5
# Work in machine code is cut into so many pieces whatever the cores, or a report would depend on the machine.
LANES = 2


class Allowance:
    """An amount of work, which is true until it is used up."""

    def __init__(self, meter: Meter, effort: float) -> None:
        self._meter = meter
        self._end = meter.spent + effort
        self._deadline = time.thread_time() + CLOCK_FACTOR * effort / SECOND + CLOCK_MARGIN

    @property
    def left(self) -> float:
        return self._end - self._meter.spent

    def __bool__(self) -> bool:
        if self._meter.spent >= self._end:
            return False
        is_late = time.thread_time() > self._deadline
        self._meter.stopped_by_clock |= is_late
        return not is_late

"""Runs long jobs in pieces, on several cores. Python sees each piece finish, so Ctrl-C and progress bars work."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from _rulespec.engines.choice import all_cores
from _rulespec.engines.native import workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.workspace import Workspace

T = TypeVar("T")
R = TypeVar("R")
SECONDS_A_PIECE = 0.05


def in_order(
    compiled: Compiled, work: Callable[[Workspace, T], R], pieces: Iterable[T], jobs: int
) -> Generator[R, None, None]:
    """Works on the pieces in parallel, and yields their results in order.

    Only a few are under way at once, however many there are. Closing the iterator stops them.
    """
    spaces = [compiled.workspace() for _ in range(max(1, min(jobs, 4 * all_cores())))]
    unclaimed, own = [*spaces], threading.local()
    pool = ThreadPoolExecutor(len(spaces), initializer=lambda: setattr(own, "space", unclaimed.pop()))
    under_way = deque[Future[R]]()
    try:
        for piece in pieces:
            under_way.append(pool.submit(lambda piece: work(own.space, piece), piece))
            if len(under_way) > 2 * len(spaces):
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        for space in spaces:
            space.words[workspace.STOP] = 1
        pool.shutdown(cancel_futures=True)


class Pace:
    """Cuts a run of numbers into pieces that grow until each takes about SECONDS_A_PIECE."""

    def __init__(self, numbers: range) -> None:
        self._numbers, self._size = numbers, 4

    def __iter__(self) -> Iterator[range]:
        while self._numbers:
            piece, self._numbers = self._numbers[: self._size], self._numbers[self._size :]
            yield piece

    def timed(self, work: Callable[[Workspace, range], R]) -> Callable[[Workspace, range], R]:
        def timed_work(space: Workspace, piece: range) -> R:
            started = time.perf_counter()
            result = work(space, piece)
            fitting = int(len(piece) * SECONDS_A_PIECE / (time.perf_counter() - started + 1e-9))
            self._size = max(1, min(fitting, 16 * len(piece)))
            return result

        return timed_work

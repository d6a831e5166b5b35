"""Runs long jobs in pieces, on several cores. Python sees each piece finish, so Ctrl-C and progress bars work."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from _rulespec.engines.choice import all_cores
from _rulespec.engines.native import workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.workspace import Workspace

T = TypeVar("T")
R = TypeVar("R")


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

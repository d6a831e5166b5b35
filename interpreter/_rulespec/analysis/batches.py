"""Long runs, as batches of numbered games on an executor: this thread, this machine's cores, or a cluster."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

from _rulespec.engines.pacing import Pace, timed
from rulespec.errors import RulespecError
from rulespec.version import __version__

R = TypeVar("R", covariant=True)
SECONDS_A_BATCH = 0.3
# ProcessPoolExecutor refuses more there.
MOST_ON_WINDOWS = 61
# Each worker thread keeps its last job, since preparing one may compile the rules.
_this_thread = threading.local()


class WorkersLostError(RulespecError):
    """The run cannot go on, but the games that had finished still count."""


class Job(Protocol[R]):
    """Games to play. It can be pickled, and what a game gives depends only on the job and the game's number."""

    def prepared(self) -> Callable[[range], R]:
        """Gives what plays a batch, for one thread. It may compile the rules."""


class Workers(NamedTuple):
    """An executor. `check_in` raises if it is out of reach, since it may then never settle its futures."""

    executor: Executor
    count_hint: int
    check_in: Callable[[], None] = lambda: None

    def result_of(self, future: Future[R]) -> R:
        while not future.done():
            self.check_in()
            wait([future], SECONDS_A_BATCH)
        return future.result()


@contextmanager
def processes(count: int) -> Iterator[Workers | None]:
    """Starts worker processes; none for one, since this process will do. Leaving ends them at once."""
    if count == 1:
        yield None
        return
    others = set(multiprocessing.active_children())
    count = min(count, MOST_ON_WINDOWS) if sys.platform == "win32" else count
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_the_parent)
    try:
        yield Workers(pool, count)
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        pool.shutdown(cancel_futures=True)


def _follow_the_parent() -> None:
    """Makes this worker leave Ctrl-C to its parent, and end as soon as that does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def results(job: Job[R], games: int, workers: Workers | None, round_size: int = 0) -> Generator[R, None, None]:
    """Yields each batch's result, in the order of the games. No batch reaches across a multiple of `round_size`."""
    pace = Pace(range(games), SECONDS_A_BATCH, round_size)
    if workers is None:
        play = job.prepared()
        for numbers in pace:
            yield pace.noted(*timed(play, numbers))
        return
    packed = pickle.dumps(job)
    under_way = deque[Future[tuple[R, float]]]()
    try:
        for numbers in pace:
            under_way.append(workers.executor.submit(run_batch, __version__, packed, numbers.start, numbers.stop))
            if len(under_way) > 3 * workers.count_hint:
                yield pace.noted(*workers.result_of(under_way[0]))
                under_way.popleft()
        while under_way:
            yield workers.result_of(under_way[0])[0]
            under_way.popleft()
    except BrokenExecutor:
        raise WorkersLostError("a worker process died; it may have run out of memory, so try fewer --jobs") from None
    finally:
        for future in under_way:
            future.cancel()


def run_batch(version: str, packed: bytes, first: int, stop: int) -> tuple[Any, float]:
    if version != __version__:
        raise RulespecError(f"a worker has rulespec {__version__}, and this is {version}; install the same on both")
    if getattr(_this_thread, "packed", None) != packed:
        _this_thread.play, _this_thread.packed = pickle.loads(packed).prepared(), packed
    return timed(_this_thread.play, range(first, stop))

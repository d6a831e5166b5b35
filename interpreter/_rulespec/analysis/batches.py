"""Long runs, as batches of numbered games on an executor: this thread, this machine's cores, or a cluster."""

import functools
import multiprocessing
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

from rulespec.errors import RulespecError
from rulespec.version import __version__

R = TypeVar("R", covariant=True)
T = TypeVar("T")
SECONDS_A_BATCH = 0.3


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
    ignore_ctrl_c = signal.SIGINT, signal.SIG_IGN
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), signal.signal, ignore_ctrl_c)
    try:
        yield Workers(pool, count)
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        pool.shutdown(cancel_futures=True)


def results(job: Job[R], games: int, workers: Workers | None, round_size: int = 0) -> Generator[R, None, None]:
    """Yields each batch's result, in the order of the games. No batch reaches across a multiple of `round_size`."""
    if workers is None:
        play, pace = job.prepared(), _Pace(games, round_size)
        for numbers in pace:
            yield pace.noted(*_timed(play, numbers))
        return
    packed, pace = pickle.dumps(job), _Pace(games, round_size)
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
    kept = _kept_by_this_thread.__dict__
    if "prepared" not in kept:
        kept["prepared"] = functools.lru_cache(1)(lambda job: pickle.loads(job).prepared())
    return _timed(kept["prepared"](packed), range(first, stop))


_kept_by_this_thread = threading.local()


def _timed(play: Callable[[range], R], numbers: range) -> tuple[R, float]:
    """Plays a batch, and measures how many games it played a second."""
    started = time.perf_counter()
    return play(numbers), len(numbers) / (time.perf_counter() - started + 1e-9)


class _Pace:
    """Cuts the games into batches, which grow until each takes about SECONDS_A_BATCH."""

    def __init__(self, games: int, round_size: int) -> None:
        self._games, self._round_size, self._size = games, round_size or games, 1

    def __iter__(self) -> Iterator[range]:
        first = 0
        while first < self._games:
            stop = min(first + self._size, self._games, (first // self._round_size + 1) * self._round_size)
            yield range(first, stop)
            first = stop

    def noted(self, result: T, games_a_second: float) -> T:
        self._size = max(1, min(int(games_a_second * SECONDS_A_BATCH), 4 * self._size))
        return result

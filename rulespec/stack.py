"""Lets a walk go deeper than Python's stack, without changing the recursion limit, which is the whole process's."""

import functools
import sys
import threading
from collections.abc import Callable
from typing import ParamSpec, TypeVar

# Few enough frames for a thread with a stack of 128 KB, and for Python's usual limit with room to spare.
FRAMES = 300

P = ParamSpec("P")
T = TypeVar("T")


class _Room(threading.local):
    frames = FRAMES
    threads = 0


_room = _Room()


def deep(walk: Callable[P, T]) -> Callable[P, T]:
    """Makes a function go on in a new thread, whose stack is empty, whenever it is called on a deep stack.

    Every cycle of calls that a rule file can make long must pass through such a function. The caller waits, so nothing
    runs side by side; but the function must not take a lock that its caller holds, or rely on a thread's own data.
    """

    @functools.wraps(walk)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            sys._getframe(_room.frames)  # noqa: SLF001
        except ValueError:
            _room.frames = FRAMES
        else:
            _room.threads += 1
            if _room.threads % 16 == 0:
                # These may be the leaves of a wide tree. On the way back up, whole branches go instead.
                _room.frames = FRAMES // 2
            return _in_new_thread(functools.partial(walk, *arguments, **keywords))
        return walk(*arguments, **keywords)

    return call


def _in_new_thread(work: Callable[[], T]) -> T:
    results: list[T] = []
    failures: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)

    # An executor would refuse once the main thread has ended. A daemon does not hold up the exit after Ctrl-C.
    thread = threading.Thread(target=run, name="rulespec-deep", daemon=True)
    thread.start()
    thread.join()
    if failures:
        raise failures.pop()
    return results.pop()

"""Fills the cache from another process, so that nobody waits for the compiler.

A thread would not do: it would hold LLVM's lock, and Python could not exit until it was done.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress


class Background:
    """Starts the process, which ends when this is dropped, or when its input closes because this process has died.

    The work must pickle. If it fails, whoever compiles next learns why.
    """

    def __init__(self, work: Callable[[], object]) -> None:
        self._child = None
        # In a program that was frozen, the executable is that program and not Python.
        if not sys.executable or hasattr(sys, "frozen"):
            return
        with suppress(OSError):
            command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
            # A group of its own keeps Ctrl-C from it. In a session of its own, Linux would ignore a low priority.
            child = self._child = subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, process_group=0
            )
            weakref.finalize(self, _end, child)
            # The work may not fit the pipe, and the child takes a while to start reading. No thread starts at exit.
            with suppress(RuntimeError):
                threading.Thread(target=_send, args=(child, pickle.dumps(work)), daemon=True).start()

    def is_done_within(self, seconds: float) -> bool:
        try:
            if self._child:
                self._child.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return True


def _send(child: subprocess.Popen[bytes], packed: bytes) -> None:
    with suppress(OSError, ValueError):
        while packed and child.stdin:
            packed = packed[child.stdin.write(packed) :]


def _end(child: subprocess.Popen[bytes]) -> None:
    with child:
        child.kill()


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    received = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    received()

"""Another program, talked to through pipes in such a way that nothing it does can block this one."""

import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

MOST_UNREAD = 256
SECONDS_BETWEEN_LOOKS = 0.02
# SIGKILL, which Windows has no name for. There any such number ends a process.
KILL = 9
# A guard's input ends when this process does, even by a signal that leaves it no time to tidy up.
GUARD = f"import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), {KILL})"


class ChildProcess:
    """Runs a program, and reads its output in lines of at most `longest_line`. Raises OSError if it cannot start."""

    def __init__(self, command: Sequence[str], longest_line: int) -> None:
        self._process = _run_apart(command, subprocess.PIPE)
        # A negative number means the whole group, which Windows does not have.
        self._target = self._process.pid if sys.platform == "win32" else -self._process.pid
        self._guard = _run_apart([sys.executable, "-I", "-S", "-c", GUARD, str(self._target)], subprocess.DEVNULL)
        self._unsent = queue.SimpleQueue[bytes]()
        self._unread = queue.Queue[bytes](MOST_UNREAD)
        self._last_complaint = b""
        self._is_ended = False
        self._reader = _start(lambda: self._read_output(longest_line))
        self._listener = _start(self._read_complaints)
        _start(self._write_input)

    def send(self, data: bytes) -> None:
        self._unsent.put(data)

    def receive(self) -> bytes:
        """Takes the next line, or no bytes if none comes within a moment. Raises EOFError once nothing more can."""
        is_silent = self._is_ended or not self._reader.is_alive()
        has_exited = self._process.poll() is not None
        try:
            return self._unread.get(timeout=SECONDS_BETWEEN_LOOKS)
        except queue.Empty:
            if is_silent:
                raise EOFError from None
            if has_exited:
                # Something that it started may hold the pipe open.
                self._kill()
            return b""

    def end(self, patience: float = 0) -> None:
        """Closes its input, and kills it unless it leaves within that many seconds."""
        if self._is_ended:
            return
        self._is_ended = True
        self._unsent.put(b"")
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        finally:
            self._kill()
            with self._guard:
                self._guard.kill()
            self._process.wait()

    def fate(self) -> str:
        """Says why it fell silent."""
        try:
            status = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return "closed its output"
        self._listener.join(1)
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        complaint = self._last_complaint.decode(errors="replace")
        return f"{how}, saying: {complaint}" if complaint else how

    def _kill(self) -> None:
        with suppress(OSError):
            os.kill(self._target, KILL)

    def _write_input(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            for data in iter(self._unsent.get, b""):
                pipe.write(data)
                pipe.flush()

    def _read_output(self, longest_line: int) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while not self._is_ended and (line := pipe.readline(longest_line)):
                while not self._is_ended:
                    with suppress(queue.Full):
                        self._unread.put(line, timeout=SECONDS_BETWEEN_LOOKS)
                        break

    def _read_complaints(self) -> None:
        assert self._process.stderr
        with self._process.stderr as pipe:
            while line := pipe.readline(300):
                # What follows a line of error is usually advice.
                is_advice = self._last_complaint.startswith(b"error") and not line.lower().startswith(b"error")
                if line.strip() and not is_advice:
                    self._last_complaint = line.strip()


def _run_apart(command: Sequence[str], output: int) -> subprocess.Popen[bytes]:
    """Starts a program out of Ctrl-C's reach, and so that whatever it starts can be ended with it."""
    flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=output, stderr=output, start_new_session=True, creationflags=flags
    )


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread

"""Another program, talked to through pipes in such a way that nothing it does can block this one."""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

MOST_UNREAD = 256
SECONDS_BETWEEN_LOOKS = 0.02


class ChildProcess:
    """Runs a program, and reads its output in lines of at most `longest_line`. Raises OSError if it cannot start."""

    def __init__(self, command: Sequence[str], longest_line: int) -> None:
        pipe = subprocess.PIPE
        # In a session of its own, it is out of Ctrl-C's reach, and whatever it starts can be ended with it.
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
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
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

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


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread

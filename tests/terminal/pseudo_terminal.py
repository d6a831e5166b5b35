"""Runs `rulespec` in a real pseudo-terminal, and reads its screen through a terminal emulator."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte

PATIENCE = 60


def find(lines, text):
    """The column and row where the text starts."""
    return next((line.index(text), y) for y, line in enumerate(lines) if text in line)


def cell_position(lines, name):
    """Read from the coordinates that are drawn, as a player would."""
    letters = next(y for y, line in enumerate(lines) if line.split()[:2] == ["a", "b"])
    rows = [y for y, line in enumerate(lines[:letters]) if line[:3].split()[:1] == [name[1:]]]
    return lines[letters].index(name[0]), rows[-1]


def click_at(x, y):
    return f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m"


def hover_at(x, y):
    return f"\x1b[<35;{x + 1};{y + 1}M"


class PseudoTerminal:
    def __init__(self, *arguments, columns=80, rows=24, cwd=None, **variables):
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.written = b""
        self.descriptor, far_end = os.openpty()
        self._set_size(columns, rows)
        inherited = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "rulespec", *map(str, arguments)],
            stdin=far_end,
            stdout=far_end,
            stderr=far_end,
            cwd=cwd,
            env={**inherited, "TERM": "xterm-256color", "PYTHONUTF8": "1", "PROMPT_TOOLKIT_NO_CPR": "1", **variables},
            start_new_session=True,
        )
        os.close(far_end)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.descriptor)

    def _set_size(self, columns, rows):
        fcntl.ioctl(self.descriptor, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    @property
    def lines(self):
        return self.screen.display

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.lines)

    def send(self, text):
        os.write(self.descriptor, text.encode())

    def click(self, cell):
        self.send(click_at(*cell_position(self.lines, cell)))

    def hover(self, cell):
        self.send(hover_at(*cell_position(self.lines, cell)))

    def read(self, seconds):
        """Returns whether anything came."""
        try:
            data = os.read(self.descriptor, 1 << 16) if select.select([self.descriptor], [], [], seconds)[0] else b""
        except OSError:
            return False
        self.written += data
        self.stream.feed(data)
        return bool(data)

    def wait_for(self, text):
        """Returns when it was that the text arrived."""
        arrived = time.monotonic()
        deadline = arrived + PATIENCE
        while text not in self.text:
            select.select([self.descriptor], [], [], 1)
            arrived = time.monotonic()
            is_alive = self.process.poll() is None
            assert (self.read(0) or is_alive) and arrived < deadline, f"no {text!r} on the screen:\n{self.text}"
        return arrived

    def settle(self, seconds=0.3):
        while self.read(seconds):
            pass

    def wait_for_exit(self):
        deadline = time.monotonic() + PATIENCE
        while self.read(0.02) or self.process.poll() is None:
            assert time.monotonic() < deadline, f"it is still running:\n{self.text}"
        self.settle(0)
        return self.process.returncode

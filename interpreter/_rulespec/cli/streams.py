"""The standard streams, made fit for a command whether they are closed, full or redirected."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Any

OUTPUT = "standard output"


class _Results(io.FileIO):
    """Standard output, whose failures name it."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # That is what Windows says when nobody reads a pipe any more.
            is_broken = sys.platform == "win32" and error.errno == errno.EINVAL
            reason = "it is closed" if error.errno == errno.EBADF else error.strerror
            raise OSError(errno.EPIPE if is_broken else error.errno, reason, OUTPUT) from None


class _Notes(io.FileIO):
    """Standard error. A note that cannot be written is no reason to lose the results."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


def prepare() -> None:
    """Makes closed input read as empty, and output fail only as `_Results` does."""
    for number, (name, raw) in enumerate([("stdin", None), ("stdout", _Results), ("stderr", _Notes)]):
        stream = getattr(sys, name)
        if stream is None:
            # Else the next file to be opened would take its number. Output still fails, since this is read-only.
            _point_nowhere(number, os.O_RDONLY if raw is _Results else os.O_RDWR)
            stream = open(number, "w" if raw else "r", encoding="utf-8", closefd=False)  # noqa: SIM115
        elif stream is not getattr(sys, f"__{name}__"):
            continue
        # Windows would take its local code page, which lacks most of the world's letters.
        is_local = sys.platform == "win32" and not stream.isatty() and not os.environ.get("PYTHONIOENCODING")
        encoding = "utf-8" if is_local else stream.encoding
        if raw and not stream.isatty():
            by_line = stream.line_buffering or stream.write_through or raw is _Notes
            stream = io.TextIOWrapper(io.BufferedWriter(raw(number, "w", closefd=False)), line_buffering=by_line)
        stream.reconfigure(encoding=encoding, errors="replace")
        setattr(sys, name, stream)


def abandon_output() -> None:
    """Drops what could not be written, or Python would complain of it again at exit."""
    _point_nowhere(sys.stdout.fileno(), os.O_WRONLY)


def _point_nowhere(number: int, access: int) -> None:
    os.dup2(os.open(os.devnull, access), number)
    os.set_inheritable(number, True)

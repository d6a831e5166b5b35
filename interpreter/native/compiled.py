"""A job's machine code: from the cache if it is there and whole, else compiled now."""

import functools
import hashlib
import os
import struct
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from interpreter.core.folders import write_atomically
from interpreter.native.choice import NativeUnavailableError
from interpreter.native.workspace import Workspace
from rulespec import limits
from rulespec.parsing.parser import cache_folder
from rulespec.program.game import Program
from rulespec.version import __version__

MOST_CACHED = 200
# LLVM would take minutes over more instructions than this, counted in 64-bit words.
LARGEST_JOB = 600_000
_HEADER = struct.Struct("<QQ")


def _machine() -> Any:
    try:
        machine = import_module("interpreter.native.llvm.machine")
        machine.identity()
    except (ImportError, OSError, RuntimeError) as error:
        raise NativeUnavailableError(f"machine code cannot run here: {error}") from None
    return machine


@functools.cache
def _compiler_stamp() -> str:
    """Tells one checkout of the compiler from the next, between releases too."""
    root = Path(__file__).resolve().parents[2]
    files = sorted(path for package in ("rulespec", "interpreter/native") for path in (root / package).rglob("*.py"))
    return " ".join([__version__, *(f"{path.stat().st_size}:{path.stat().st_mtime_ns}" for path in files)])


def _path_for(program: Program, job: str, flags: dict[str, bool]) -> Path:
    options = [(name, field.default) for name, field in program.options.items()]
    key = repr((program.fingerprint, options, job, sorted(flags.items()), _compiler_stamp(), _machine().identity()))
    return cache_folder() / "native" / hashlib.sha256(key.encode()).hexdigest()[:32]


def _sealed(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).digest() + body


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        stored = path.read_bytes()
        body = stored[hashlib.sha256().digest_size :]
        if stored == _sealed(path, body):
            os.utime(path)
            return body
    return None


def _write(path: Path, body: bytes) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(path, _sealed(path, body))
        for old in sorted(path.parent.iterdir(), key=lambda entry: entry.stat().st_mtime)[:-MOST_CACHED]:
            old.unlink()


def write_job(program: Program, job: str, flags: dict[str, bool], has_bit_deposit: bool) -> tuple[str, int, int]:
    """LLVM's text, how many words of workspace it needs, and its size."""
    from interpreter.native.emit.frame import Job
    from interpreter.native.emit.heads import can_move
    from interpreter.native.layout import Layout
    from interpreter.native.llvm.module import Module, TooLarge

    try:
        with limits.room_to_recurse():
            writing = Job(Layout(program), Module(has_bit_deposit, LARGEST_JOB), can_move)
            import_module(f"interpreter.native.jobs.{job}").write(writing, **flags)
    except (TooLarge, RecursionError):
        raise NativeUnavailableError("these rules are too large to compile to machine code") from None
    return writing.module.text(), writing.workspace_words, LARGEST_JOB - writing.module.room


class Compiled:
    """`job` names a module of `jobs`, and the flags go to its `write`. `size` is counted as LARGEST_JOB is."""

    def __init__(self, program: Program, job: str, **flags: bool) -> None:
        machine, path = _machine(), _path_for(program, job, flags)
        body = _read(path)
        if body is None:
            text, words, size = write_job(program, job, flags, machine.has_bit_deposit())
            body = _HEADER.pack(words, size) + machine.compile_object(text)
            _write(path, body)
        self._workspace_words, self.size = _HEADER.unpack_from(body)
        self._loaded = machine.Loaded(body[_HEADER.size :])

    def function(self, name: str, numbers: int) -> Callable[..., int]:
        """Takes a workspace's address, and that many numbers. Valid while this object lives."""
        found: Callable[..., int] = self._loaded.function(name, 1 + numbers)
        return found

    def workspace(self) -> Workspace:
        try:
            return Workspace(self._workspace_words)
        except (OSError, MemoryError, OverflowError):
            raise NativeUnavailableError("there is not enough memory for machine code to work in") from None

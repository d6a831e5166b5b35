"""Keeps machine code on disk. An entry that is damaged, or from another compiler or processor, is made again."""

import functools
import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType

from _rulespec.engines.choice import NativeUnavailableError
from _rulespec.folders import write_atomically
from rulespec.syntax.parser import cache_folder

MOST_CACHED = 200
# Threads that want the same code wait for the first to make it.
_MAKING = threading.Lock()


def this_machine() -> ModuleType:
    """Gives the module that compiles and loads code. Raises NativeUnavailableError where that cannot be done."""
    try:
        machine = import_module("_rulespec.engines.native.llvm.machine")
        machine.identity()
    except ModuleNotFoundError:
        advice = "it has no wheel for some platforms; to build it, run pip install '.[native]' in rulespec's folder"
        raise NativeUnavailableError(f"machine code cannot run here: llvmlite is not installed ({advice})") from None
    except (ImportError, OSError, RuntimeError) as error:
        raise NativeUnavailableError(f"machine code cannot run here: {error}") from None
    return machine


@functools.cache
def compiler_stamp() -> bytes:
    """Digests every source of both packages, so that no move or new file can leave out one that shapes the code."""
    stamp = hashlib.sha256()
    for folder in (*import_module("rulespec").__path__, *import_module("_rulespec").__path__):
        for path in sorted(Path(folder).rglob("[!.]*.*")):
            if path.suffix in (".py", ".lark"):
                stamp.update(path.name.encode() + path.read_bytes())
    return stamp.digest()


def cached(key: object, make: Callable[[], bytes]) -> bytes:
    """Gives the bytes kept under that key, making and keeping them if there are none."""
    whole_key = repr((key, compiler_stamp(), this_machine().identity()))
    path = cache_folder() / "native" / hashlib.sha256(whole_key.encode()).hexdigest()[:32]
    if (body := _read(path)) is None:
        with _MAKING:
            if (body := _read(path)) is None:
                _write(path, body := make())
    return body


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

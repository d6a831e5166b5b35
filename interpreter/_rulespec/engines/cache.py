"""Keeps what is slow to make on disk. An entry that is damaged, or from another release, is made again."""

import functools
import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from _rulespec.folders import write_atomically
from rulespec.syntax.parser import cache_folder

MOST_CACHED = 200
# Threads that want the same thing wait for the first to make it.
_MAKING = threading.RLock()


@functools.cache
def compiler_stamp() -> bytes:
    """Digests every source of both packages, so that no move or new file can leave out one that shapes the code."""
    stamp = hashlib.sha256()
    for folder in (*import_module("rulespec").__path__, *import_module("_rulespec").__path__):
        for inner, _, names in sorted(os.walk(folder)):
            for name in sorted(name for name in names if name.endswith((".py", ".lark")) and name[0] != "."):
                with open(os.path.join(inner, name), "rb", buffering=0) as file:
                    stamp.update(name.encode() + file.read())
    return stamp.digest()


def _path(folder: str, key: object) -> Path:
    return cache_folder() / folder / hashlib.sha256(repr((key, compiler_stamp())).encode()).hexdigest()[:32]


def is_kept(folder: str, key: object) -> bool:
    return _read(_path(folder, key)) is not None


def cached(folder: str, key: object, make: Callable[[], bytes]) -> bytes:
    """Gives the bytes kept under that key, making and keeping them if there are none."""
    path = _path(folder, key)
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

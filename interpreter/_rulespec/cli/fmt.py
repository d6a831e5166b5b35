import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from _rulespec.cli import common
from _rulespec.folders import write_atomically
from rulespec import limits, sources
from rulespec.diagnostics import counted, printable
from rulespec.errors import RulesError, mistake
from rulespec.syntax.formatter import formatted

_ENCODINGS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    meaning = "a rule file, or a folder to search for them"
    parser.add_argument("paths", metavar="FILE_OR_FOLDER", nargs="+", type=Path, help=meaning)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a file would change")


def run(arguments: argparse.Namespace) -> int:
    paths = {os.path.realpath(path): path for given in arguments.paths for path in _rule_files(given)}
    changed = failed = 0
    for path in paths.values():
        try:
            if _format(path, arguments.check):
                changed += 1
                print(printable(f"{'would change' if arguments.check else 'changed'} {path}"), flush=True)
        except RulesError as error:
            failed += 1
            common.show(f"{error}\n")
    summary = f"{counted(len(paths), 'file')}: {changed} {'would change' if arguments.check else 'changed'}"
    print(f"{summary}, {failed} could not be formatted" if failed else summary, file=sys.stderr)
    return int(bool(failed or (changed and arguments.check)))


def _rule_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise mistake(None, f"there is no rule file or folder called `{path}`")
    found = list(_search(path))
    if not found:
        raise mistake(None, f"there is no {sources.SUFFIX} file in `{path}`")
    return found


def _search(folder: Path) -> Iterator[Path]:
    """Finds rule files, but not hidden ones, nor those behind a link to a folder or in a virtual environment."""
    for path in sorted(path for path in folder.iterdir() if not path.name.startswith(".")):
        if path.is_file() and path.name.endswith(sources.SUFFIXES):
            yield path
        elif path.is_dir() and not path.is_symlink() and not os.path.exists(path / "pyvenv.cfg"):
            yield from _search(path)


def _format(path: Path, only_check: bool) -> bool:
    """Formats one file, and says whether it differed from the style."""
    text = formatted(sources.read(path))
    old = path.read_bytes()
    new = _saved_like(old, text, path)
    if len(new) > limits.FILE_BYTES:
        raise mistake(None, f"{path} would be larger than 1 MB, the most that a rule file may be")
    if new != old and not only_check:
        try:
            _rewrite(path, old, new)
        except OSError as error:
            raise mistake(None, f"cannot write {path}: {error.strerror}") from None
    return new != old


def _saved_like(old: bytes, text: str, path: Path) -> bytes:
    """Encodes the text as the old bytes were, and with the ending of their first line, or refuses to lose any."""
    old_text = sources.decode(old)
    if old_text.partition("\n")[0].endswith("\r"):
        text = text.replace("\n", "\r\n")
    for encoding, mark in ((encoding, mark) for encoding in _ENCODINGS for mark in ("", "\ufeff")):
        with suppress(UnicodeError):
            if (mark + old_text).encode(encoding) == old:
                new = (mark + text).encode(encoding)
                return new if sources.decode(new) == text else text.encode()
    raise mistake(None, f"{path} has bytes that are not text, and they would be lost", "save it in UTF-8")


def _rewrite(path: Path, old: bytes, new: bytes) -> None:
    # Opening it refuses a read-only file, which could otherwise be replaced.
    path.open("r+b").close()
    if path.stat().st_nlink == 1:
        write_atomically(path, new)
        return
    # Replacing it would part it from its other names, so a copy stands by while it is overwritten.
    copy = path.with_name(f".rulespec-{os.getpid()}.old")
    write_atomically(copy, old)
    try:
        _overwrite(path, new)
    except BaseException:
        _overwrite(path, old)
        copy.unlink()
        raise
    copy.unlink()


def _overwrite(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())

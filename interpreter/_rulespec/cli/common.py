"""The arguments that commands share, and how they report."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from _rulespec.engines.choice import ENGINES, EngineChoice, all_cores
from _rulespec.render.styled.lines import wants_colour
from rulespec.diagnostics import Diagnostic, printable
from rulespec.errors import PlayError, RulesError, RulespecError, message_of

if TYPE_CHECKING:
    from _rulespec.model import Rules

T = TypeVar("T")
MOST_SECONDS = 10**7
SO_FAR = "interrupted; these are the results so far"
_HEADINGS = {"error:": "1;31", "warning:": "1;33", "note:": "1;36"}


class UsageError(RulespecError):
    """The arguments make no sense together."""


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.strip().removeprefix("+").isdecimal() or len(text) > 30 or int(text) < least:
            raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from {least} up")
        return int(text)

    return whole_number


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"`{text}` is not NAME=VALUE, like size=9")
    return name.strip(), value.strip()


def add_game(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument("game", metavar="GAME", nargs=nargs, help="a name from `rulespec list`, or a rule file")
    add_settings(parser)


def add_settings(parser: argparse.ArgumentParser) -> None:
    meaning = "set one of the game's options"
    parser.add_argument("--set", metavar="NAME=VALUE", type=_setting, action="append", default=[], help=meaning)


def add_seed(parser: argparse.ArgumentParser, default: int | None = 0) -> None:
    meaning = f"fixes all chance (default: {'a new one each time' if default is None else default})"
    parser.add_argument("--seed", metavar="N", type=at_least(0), default=default, help=meaning)


def add_games(parser: argparse.ArgumentParser) -> None:
    meaning = "how many to play (default: a few seconds' worth)"
    parser.add_argument("--games", metavar="N", type=at_least(1), help=meaning)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="report as JSON")


def add_engine(parser: argparse.ArgumentParser, with_jobs: bool = True) -> None:
    meaning = "plain Python, or machine code (default: auto, which compiles only for a long job)"
    parser.add_argument("--engine", choices=ENGINES, default="auto", help=meaning)
    if with_jobs:
        add_jobs(parser)


def add_jobs(parser: argparse.ArgumentParser, default: int | None = None) -> None:
    meaning = f"how many cores to use (default: {default or 'all'})"
    parser.add_argument("--jobs", metavar="N", type=at_least(1), default=default or all_cores(), help=meaning)


def engine_choice(arguments: argparse.Namespace) -> EngineChoice:
    return EngineChoice(arguments.engine, getattr(arguments, "jobs", 1), note)


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= MOST_SECONDS:
            return float(text)
        if MOST_SECONDS < float(text) < math.inf:
            raise argparse.ArgumentTypeError(f"it can be {MOST_SECONDS:,} seconds at most")
    raise argparse.ArgumentTypeError(f"`{text}` is not a number of seconds above 0, like 0.5")


def load_game(name: str, settings: Iterable[tuple[str, str]], engine: str = "core") -> "Rules":
    from _rulespec.model.rules import load_rules
    from rulespec.sources import SUFFIX, library_names

    if os.path.isfile(name + SUFFIX) and name in library_names():
        show(f"note: `{name}` is the library's game; for the file in this folder, write `{name}{SUFFIX}`")
    return load_rules(name, dict(settings), engine)


def show(text: str) -> None:
    """Prints to standard error, with the headings of diagnostics in colour where that is wanted."""
    for line in text.split("\n"):
        heading, space, rest = printable(line).partition(" ")
        if heading in _HEADINGS and wants_colour(sys.stderr):
            heading = f"\x1b[{_HEADINGS[heading]}m{heading}\x1b[0m"
        print(heading + space + rest, file=sys.stderr)


def note(text: str) -> None:
    show(f"note: {text}")


def show_error(error: RulespecError, as_json: bool = False) -> None:
    show(message_of(error))
    if as_json:
        print_error_json(error)


def print_error_json(error: RulespecError) -> None:
    print_json({"ok": False, **error_fields(error)})


def error_fields(error: RulespecError) -> dict[str, Any]:
    diagnostics = error.diagnostics if isinstance(error, RulesError) else [Diagnostic(str(error))]
    steps = {"steps": error.steps} if isinstance(error, PlayError) else {}
    return {"errors": [diagnostic_fields(diagnostic) for diagnostic in diagnostics], **steps}


def diagnostic_fields(diagnostic: Diagnostic) -> dict[str, Any]:
    return {key: getattr(diagnostic, key) for key in ("message", "file", "line", "column", "hint")}


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


def print_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2))


def check_page_path(path: Path) -> None:
    """Checks, before any long work, that a page can go there and would not take the place of a rule file."""
    if not path.parent.is_dir():
        raise RulespecError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and (path.is_dir() or (path.suffix.lower() not in (".html", ".htm") and path.stat().st_size)):
        raise RulespecError(f"{path} is there already and is not a web page, so it stays; choose another name")


def write_page(path: Path, page: str) -> None:
    from _rulespec.folders import write_atomically

    try:
        write_atomically(path, page)
    except OSError as error:
        raise RulespecError(f"cannot write {path}: {error.strerror}") from None
    note(f"wrote {path}")


def until_interrupted(items: Iterable[T], total: int, unit: str) -> tuple[list[T], bool]:
    """Collects items, showing progress, and tells whether Ctrl-C cut them short."""
    found: list[T] = []
    try:
        found.extend(with_progress(items, total, unit))
    except KeyboardInterrupt:
        note(SO_FAR)
        return found, True
    return found, False


def with_progress(
    items: Iterable[T], total: int | None, unit: str, size: Callable[[T], int] = lambda _: 1
) -> Iterator[T]:
    """Shows a bar on standard error, if that is a terminal and the work takes more than a second."""
    if not sys.stderr.isatty():
        yield from items
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", delay=1, leave=False) as bar:
        for item in items:
            bar.update(size(item))
            yield item

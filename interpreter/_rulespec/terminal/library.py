"""Asks which game to play, when the command names none."""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

from _rulespec.render.columns import aligned
from _rulespec.render.styled.lines import clipped, safe, wants_colour
from _rulespec.session import saves
from _rulespec.terminal.launch import has_screen
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.errors import RulespecError

UNFINISHED_OFFERED = 3


def choose_game(offers_unfinished: bool, plain: bool) -> str | Path | None:
    """Asks for the name of a game, or the path of an unfinished one; None if the user leaves."""
    entries: dict[str | Path, tuple[str, str]] = {}
    for path in saves.unfinished_games()[:UNFINISHED_OFFERED] if offers_unfinished and sys.stdin.isatty() else ():
        with suppress(RulespecError, OSError):
            entries[path] = "resume", saves.describe_unfinished(path)
    for name in sources.library_names():
        with suppress(RulespecError):
            spec = read_spec(sources.find_game(name))
            entries[name] = name, f"{spec.title}: {spec.about}" if spec.about else spec.title
    if not has_screen(plain):
        return _ask_by_line(entries)
    from _rulespec.terminal.screen.chooser import Chooser

    number = Chooser(list(entries.values()), wants_colour(sys.stdout)).application.run()
    return None if number is None else list(entries)[number]


def _ask_by_line(entries: dict[str | Path, tuple[str, str]]) -> str | Path | None:
    for line in aligned((f"{number:>2}", *entry) for number, entry in enumerate(entries.values(), 1)):
        print(clipped(safe(line), shutil.get_terminal_size().columns - 1))
    numbered = {str(number): choice for number, choice in enumerate(entries, 1)}
    named = {label: choice for choice, (label, _) in reversed(entries.items())}
    try:
        answer = input("Which game? Give its number or name: ").strip()
    except EOFError:
        answer = ""
    print()
    return None if answer in ("", "quit") else (numbered | named).get(answer, answer)

"""Command lines, as this platform's users write them."""

import os
import re
import shlex
import sys
from pathlib import Path


def split(line: str) -> list[str]:
    """Splits a command line into words, without their quotes. Raises ValueError if a quote is left open."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        # A backslash belongs to a path there, and so does an apostrophe, unless it opens a word.
        lexer.escape, lexer.quotes = "", "\"'" if re.search(r"(^|\s)'", line) else '"'
    return list(lexer)


def quoted(word: str | os.PathLike[str]) -> str:
    """Writes a word or a path so that it can be pasted into a shell as one argument."""
    word = os.fspath(word)
    if sys.platform == "win32":
        # Only double quotes are known to both cmd and PowerShell. Backslashes before one would escape it.
        escaped = re.sub(r'(\\*)("|\Z)', lambda found: found[1] * 2 + found[2].replace('"', r"\""), word)
        return word if re.fullmatch(r"[\w:./\\-]+", word) else f'"{escaped}"'
    if not word.isprintable():
        # Such as a name that is not UTF-8, which could not be printed as it is.
        return "$'" + re.sub(rb"[^\w./-]", lambda found: b"\\%03o" % ord(found[0]), os.fsencode(word)).decode() + "'"
    return shlex.quote(word)


def quoted_path(path: Path) -> str:
    """Quotes a path, with `~` for the home folder where a shell knows that."""
    home = Path(os.path.expanduser("~"))
    if os.name == "posix" and home != home.parent and path.is_relative_to(home):
        return f"~/{quoted(path.relative_to(home))}"
    return quoted(path)

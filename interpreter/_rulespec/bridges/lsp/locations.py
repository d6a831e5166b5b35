"""Between an editor's places and a source's. A source has its accents joined to their letters; an editor may not."""

import bisect
import os
import re
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from lsprotocol.types import Position, Range

from rulespec.diagnostics import Source, Span

BYTES_A_UNIT = {"utf-8": 1, "utf-16": 2, "utf-32": 4}


def path_of(uri: str) -> Path | None:
    """Finds the file that a URI means, if it means one. It undoes `Path.as_uri`, and reads editors' spellings too."""
    with suppress(ValueError, OSError, RuntimeError):
        parts = urlsplit(uri)
        name = os.fsdecode(unquote_to_bytes(parts.path))
        if parts.netloc.lower() not in ("", "localhost"):
            name = f"//{parts.netloc}{name}"
        elif sys.platform == "win32":
            name = re.sub("^/(?=[A-Za-z]:)", "", name)
        # Resolving fails for a name that no file can have.
        if parts.scheme == "file" and Path(name).resolve():
            return Path(name)
    return None


class Places:
    """Converts between offsets in a source and positions in an editor.

    `text` is as the editor has it, and `encoding` is what its columns count.
    """

    def __init__(self, text: str, encoding: str) -> None:
        self._lines, self._encoding = re.split(r"\r\n|\r|\n", text), encoding
        self.line_end = next(iter(re.findall(r"\r\n|\r|\n", text)), "\n")

    def offset(self, source: Source, position: Position) -> int:
        if position.line >= len(self._lines):
            return len(source.text)
        line, units = self._lines[position.line], 0
        typed = next(
            (i for i, c in enumerate(line) if (units := units + self._units(c)) > position.character), len(line)
        )
        start = sum(len(earlier) + 1 for earlier in source.text.split("\n")[: position.line])
        return min(start + self._tidied_length(position.line, typed), len(source.text))

    def range(self, span: Span) -> Range:
        return Range(self._position(span), self._position(Span(span.source, span.end, span.end)))

    def whole(self) -> Range:
        return Range(Position(0, 0), Position(len(self._lines) - 1, self._units(self._lines[-1])))

    def _position(self, span: Span) -> Position:
        number = min(span.line, len(self._lines)) - 1
        line = self._lines[number]
        typed = bisect.bisect_left(range(len(line)), span.column, key=lambda at: self._tidied_length(number, at + 1))
        return Position(number, self._units(line[:typed]))

    def _tidied_length(self, number: int, typed: int) -> int:
        """Counts the characters that a source has for the first so many of a line."""
        text = self._lines[number][:typed]
        return len(unicodedata.normalize("NFC", text if number else text.lstrip("\ufeff")))

    def _units(self, text: str) -> int:
        codec = "utf-8" if self._encoding == "utf-8" else f"{self._encoding}-le"
        return len(text.encode(codec, "surrogatepass")) // BYTES_A_UNIT[self._encoding]

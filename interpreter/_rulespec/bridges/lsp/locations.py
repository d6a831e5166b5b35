"""Between an editor's places and a source's. A source has its accents joined to their letters; an editor may not."""

import re
import unicodedata

from lsprotocol.types import Position, Range

from rulespec.diagnostics import Source, Span

BYTES_A_UNIT = {"utf-8": 1, "utf-16": 2, "utf-32": 4}


class Places:
    """Converts between offsets in a source and positions in an editor.

    `text` is as the editor has it, and `encoding` is what its columns count.
    """

    def __init__(self, text: str, encoding: str) -> None:
        self._lines, self._encoding = re.split(r"\r\n|\r|\n", text), encoding

    def offset(self, source: Source, position: Position) -> int:
        if position.line >= len(self._lines):
            return len(source.text)
        line, units = self._lines[position.line], 0
        typed = next(
            (i for i, c in enumerate(line) if (units := units + self._units(c)) > position.character), len(line)
        )
        start = sum(len(earlier) + 1 for earlier in source.text.split("\n")[: position.line])
        return min(start + _tidied_length(line[:typed]), len(source.text))

    def range(self, span: Span) -> Range:
        return Range(self._position(span), self._position(Span(span.source, span.end, span.end)))

    def whole(self) -> Range:
        return Range(Position(0, 0), Position(len(self._lines) - 1, self._units(self._lines[-1])))

    def _position(self, span: Span) -> Position:
        number = min(span.line, len(self._lines)) - 1
        line, typed = self._lines[number], span.column - 1
        while typed < len(line) and _tidied_length(line[: typed + 1]) < span.column:
            typed += 1
        return Position(number, self._units(line[:typed]))

    def _units(self, text: str) -> int:
        codec = "utf-8" if self._encoding == "utf-8" else f"{self._encoding}-le"
        return len(text.encode(codec, "surrogatepass")) // BYTES_A_UNIT[self._encoding]


def _tidied_length(text: str) -> int:
    return len(unicodedata.normalize("NFC", text.lstrip("\ufeff")))

"""Places in rule files, what is wrong at them, and how that is drawn."""

import heapq
from bisect import bisect
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from pathlib import Path
from unicodedata import bidirectional, category

import attrs

QUOTED_WIDTH = 160
# Comparing two words closely is slow, so only so many of the likeliest are.
WORDS_COMPARED = 200
# A word with one of these in front looks alike, and means the opposite.
NEGATIONS = ("un", "non", "non_", "not", "not_", "no_", "in", "dis", "anti")
# The Unicode categories that can steer a terminal, and the classes that can reorder a line.
STEERING = ("Cc", "Cs", "Zl", "Zp")
OVERRIDES = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


@attrs.frozen(eq=False, repr=False)
class Source:
    name: str
    text: str
    path: Path | None = None

    @cached_property
    def line_starts(self) -> list[int]:
        """Where each line starts, and where one more would."""
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def line(self, number: int) -> str:
        return self.text[self.line_starts[number - 1] : self.line_starts[number] - 1]


@attrs.frozen(repr=False)
class Span:
    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def whole_line(self) -> str:
        return self.source.line(self.line)

    @property
    def documentation(self) -> str:
        """The comment lines directly above."""
        above = (self.source.line(number).strip() for number in range(self.line - 1, 0, -1))
        comments = [line.lstrip("#").strip() for line in takewhile(lambda line: line.startswith("#"), above)]
        return " ".join(reversed(comments))

    def holds(self, other: "Span") -> bool:
        return self.source is other.source and self.start <= other.start and other.end <= self.end

    def to(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)

    def __repr__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


@attrs.frozen(repr=False)
class Diagnostic:
    """One error or warning. `str()` draws it."""

    message: str
    span: Span | None = None
    hint: str = ""
    notes: tuple[tuple[Span, str], ...] = ()
    severity: str = "error"

    @property
    def file(self) -> str | None:
        return self.span.source.name if self.span else None

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None

    @property
    def column(self) -> int | None:
        return self.span.column if self.span else None

    def __str__(self) -> str:
        lines = [f"{self.severity}: {self.message}"]
        if self.span:
            lines += quote(self.span, self.hint)
        elif self.hint:
            lines.append(f"  {self.hint}")
        for span, note in self.notes:
            lines += [f"note: {note}", *quote(span)]
        return "\n".join(map(printable, lines))

    def __repr__(self) -> str:
        return f"<{self.severity} at {self.span}: {self.message}>"


def quote(span: Span, label: str = "") -> list[str]:
    """Draws the place, its line, and carets under the span."""
    line, offset = span.whole_line, span.column - 1
    before, marked = line[:offset], line[offset : offset + span.end - span.start]
    after = line[offset + len(marked) :]
    if len(line) > QUOTED_WIDTH:
        third = QUOTED_WIDTH // 3
        before = before if len(before) <= third else "..." + before[-third:]
        marked, after = marked[:third], shortened(marked[third:] + after, third)
    before, marked, after = (printable(part.replace("\t", "    ")) for part in (before, marked, after))
    margin = " " * max(2, len(str(span.line)))
    carets = " " * width_of(before) + "^" * max(1, width_of(marked))
    return [
        f"{margin}--> {span}",
        f"{margin} |",
        f"{span.line:>{len(margin)}} | {before}{marked}{after}".rstrip(),
        f"{margin} | {carets} {label}".rstrip(),
    ]


def printable(text: str) -> str:
    """Escapes whatever in the text could steer a terminal."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if category(c) in STEERING or bidirectional(c) in OVERRIDES else c for c in text)


def width_of(text: str) -> int:
    """Counts the columns that text takes in a terminal."""
    if text.isascii():
        return len(text)
    # Its tables are slow to load, and most runs never need them.
    from wcwidth import wcwidth

    return sum(max(0, wcwidth(character)) for character in text)


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[:length] + "..."


def closest(word: str, candidates: Iterable[str]) -> str | None:
    import difflib

    folded = {candidate.casefold(): candidate for candidate in candidates if candidate != word}
    word = word[:100].casefold()
    for prefix in NEGATIONS:
        folded.pop(prefix + word, None)
        if word.startswith(prefix):
            folded.pop(word.removeprefix(prefix), None)
    pairs, letters = set(pairwise(word)), sorted(word)
    likeliest = heapq.nlargest(WORDS_COMPARED, folded, lambda other: len(pairs.intersection(pairwise(other))))
    same_letters = [other for other in likeliest if len(word) > 2 and sorted(other) == letters]
    matches = difflib.get_close_matches(word, same_letters or likeliest, 1, 0 if same_letters else 0.7)
    return folded[matches[0]] if matches else None


def did_you_mean(word: str, candidates: Iterable[str], otherwise: str = "") -> str:
    match = closest(word, candidates)
    return f"did you mean `{match}`?" if match else otherwise


def listed(words: Iterable[str], conjunction: str = "and", most: int = 20) -> str:
    items = list(words)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

"""Turns a run of words into lines and blocks."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

import attrs

from rulespec import limits
from rulespec.diagnostics import Source, Span, listed
from rulespec.errors import RulesError, mistake

NEWLINE, INDENT, DEDENT, FINISH = "_NEWLINE", "_INDENT", "_DEDENT", "$END"
CLOSERS = {"(": ")", "[": "]", "{": "}"}
CLOSING = frozenset(CLOSERS.values())
TAB_WIDTHS = (4, 8)


@attrs.define(eq=False, repr=False)
class Word:
    type: str
    text: str
    source: Source
    start: int

    @cached_property
    def span(self) -> Span:
        return Span(self.source, self.start, self.start + len(self.text))

    def marker(self, type: str) -> "Word":
        """Makes a word of no width just behind this one."""
        return Word(type, "", self.source, self.start + len(self.text))


Line = list[Word]


def lines_of(words: Iterable[Word]) -> list[Line]:
    """Splits words into lines. A line goes on inside brackets, but not inside one that is never closed."""
    words = list(words)
    breaks: list[int] = []
    # For each open bracket, how many line breaks came before it. Closing it takes back those that came since.
    opened: list[int] = []
    for index, word in enumerate(words):
        if word.type == NEWLINE:
            breaks.append(index)
        elif word.text in CLOSERS:
            opened.append(len(breaks))
        elif word.text in CLOSING and opened:
            del breaks[opened.pop() :]
    stretches = (words[start:end] for start, end in pairwise([0, *breaks, len(words)]))
    return [line for stretch in stretches if (line := [word for word in stretch if word.type != NEWLINE])]


def check_brackets(line: Line) -> None:
    opened: list[Word] = []
    for word in line:
        if word.type == "STRAY" and word.text[0] in "\"“”„'":
            return
        if word.text in CLOSERS:
            opened.append(word)
            if len(opened) > limits.NESTING:
                raise _too_deep(word)
        elif word.text in CLOSING:
            if not opened:
                raise mistake(word.span, f"this `{word.text}` closes nothing", "remove it, or add its opening bracket")
            opener = opened.pop()
            if CLOSERS[opener.text] != word.text:
                message = f"this `{opener.text}` is closed by a `{word.text}`"
                raise mistake(opener.span, message, f"it needs a `{CLOSERS[opener.text]}`")
    if opened:
        bracket = opened[-1].text
        raise mistake(opened[-1].span, f"this `{bracket}` is never closed", f"add a `{CLOSERS[bracket]}`")


def indentation(line: Line) -> str:
    text, start = line[0].source.text, line[0].start
    margin = text[text.rfind("\n", 0, start) + 1 : start]
    return "".join(c if c == "\t" else " " for c in margin if c not in "\u200b\ufeff\f")


def declarations_of(lines: list[Line]) -> list[list[Line]]:
    """Groups each line at the margin with the deeper lines beneath it."""
    margin = min((len(indentation(line)) for line in lines), default=0)
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or len(indentation(line)) == margin:
            groups.append([])
        groups[-1].append(line)
    return groups


def with_blocks(lines: list[Line]) -> Iterator[Word]:
    """Yields the words of one declaration, with markers for its line ends and blocks."""
    levels = [indentation(lines[0])]
    previous: Line = []
    for line in lines:
        if previous and previous[-1].text == ":":
            if not any(_width(indentation(line), tab) > _width(levels[-1], tab) for tab in TAB_WIDTHS):
                raise _empty_block(previous)
            levels.append(indentation(line))
            if len(levels) > limits.NESTING + 1:
                raise _too_deep(line[0])
            yield previous[-1].marker(INDENT)
        elif previous:
            for _ in range(len(levels) - 1 - _level_of(line, previous, levels)):
                levels.pop()
                yield previous[-1].marker(DEDENT)
        check_brackets(line)
        yield from line
        yield line[-1].marker(NEWLINE)
        previous = line
    if previous[-1].text == ":":
        raise _empty_block(previous)
    for _ in levels[1:]:
        yield previous[-1].marker(DEDENT)


def _width(margin: str, tab: int) -> int:
    return len(margin.expandtabs(tab))


def _level_of(line: Line, previous: Line, levels: list[str]) -> int:
    margin = indentation(line)
    if margin in levels:
        return levels.index(margin)
    fits = {i for i, level in enumerate(levels) for tab in TAB_WIDTHS if _width(level, tab) == _width(margin, tab)}
    if len(fits) == 1:
        return fits.pop()
    if len(set(margin + "".join(levels))) > 1:
        message = "tabs and spaces are mixed, so the indentation of this line is ambiguous"
        raise mistake(line[0].span, message, "indent the whole block with spaces")
    if len(margin) < len(levels[-1]):
        widths = listed((str(len(level)) for level in levels), "or")
        raise mistake(line[0].span, "the indentation of this line matches no block above it", f"indent it by {widths}")
    if previous[0].text in ("move", "rule", "forced", "fallback", "planned", "replace", "extend") and len(levels) == 1:
        span = previous[-1].marker(NEWLINE).span
        raise mistake(span, "a `:` is missing at the end of this line", "add `:` to open the indented block below")
    hint = "line it up with the line above; to go on over several lines, use brackets"
    if any(word.text == ":" for word in previous) and previous[0].text not in ("end", "invariant"):
        hint = "for a block of several statements, move what follows the `:` above to a line of its own"
    raise mistake(line[0].span, "this line is indented, but the line above opens no block", hint)


def _empty_block(line: Line) -> RulesError:
    return mistake(line[-1].span, "nothing is indented under this `:`", "indent the lines that belong to it")


def _too_deep(word: Word) -> RulesError:
    return mistake(word.span, f"this is nested more than {limits.NESTING} deep", "give a part of it a name")

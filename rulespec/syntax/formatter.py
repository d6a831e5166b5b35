"""Lays a rule file out in the one style. Only spaces, blank lines and quotes change: lines break where they did."""

import re
from collections.abc import Iterator

import attrs

from rulespec.diagnostics import Source, Span
from rulespec.errors import RulesError
from rulespec.syntax import indenter
from rulespec.syntax.drafts import NAME, NUMBER, STRING, is_keyword, settle
from rulespec.syntax.indenter import CLOSERS, DEDENT, INDENT, NEWLINE, Line, Word
from rulespec.syntax.parser import declarations_in, parse_file

STEP = "    "
_NO_SPACE_AFTER = {*CLOSERS, ".", ".."}
_NO_SPACE_BEFORE = {*CLOSERS.values(), ".", "..", ",", ":"}


@attrs.frozen
class _Row:
    """The words on one line of the file, as they are to be written."""

    span: Span
    text: str
    depth: int
    is_in_brackets: bool


def formatted(source: Source) -> str:
    """Writes a file in the standard style. Raises RulesError if it does not parse; it need not be a sound game."""
    if errors := parse_file(source)[1]:
        raise RulesError(errors)
    declarations = declarations_in(source)
    rows = [row for lines in declarations for row in _rows_of(lines)]
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(_with_comments(source.text, rows))).strip("\n")
    return text and text + "\n"


def _rows_of(declaration: list[Line]) -> Iterator[_Row]:
    words = list(indenter.with_blocks(declaration))
    settle(words)
    is_links = any(is_keyword(word, "links") for word in words[:2])
    depth, line = 0, Line()
    for word in words:
        if word.type == NEWLINE:
            yield from _rows_in(line, depth, is_links)
            line = []
        elif word.type in (INDENT, DEDENT):
            depth += 1 if word.type == INDENT else -1
        else:
            line.append(word)


def _rows_in(line: Line, depth: int, is_links: bool) -> Iterator[_Row]:
    """Splits a line where the file breaks it.

    A row in brackets is a step deeper than the row that opened them, unless it starts by closing them.
    """
    opened_at: list[int] = []
    first, text = line[0], ""
    for index, word in enumerate(line):
        if index and "\n" in word.span.source.text[line[index - 1].span.end : word.span.start]:
            yield _Row(first.span.to(line[index - 1].span), text, depth, first is not line[0])
            first, text, depth = word, "", opened_at[-1] + (word.text not in CLOSERS.values())
        elif index and _has_space_before(line, index, is_links):
            text += " "
        text += f'"{word.text[1:-1]}"' if word.type == STRING else word.text
        if word.text in CLOSERS:
            opened_at.append(depth)
        elif word.text in CLOSERS.values():
            opened_at.pop()
    yield _Row(first.span.to(line[-1].span), text, depth, first is not line[0])


def _has_space_before(line: Line, index: int, is_links: bool) -> bool:
    previous, word = line[index - 1], line[index]
    if previous.text in _NO_SPACE_AFTER or word.text in _NO_SPACE_BEFORE:
        return False
    if is_links and "-" in (previous.text, word.text):
        return False
    if previous.text == "-":
        return _ends_a_value(line[index - 2])
    if word.text == "(" and is_keyword(line[index - 2], "place"):
        # What follows an owner is a kind, and what follows a kind is its attributes.
        return line[index + 2].text != "="
    return not (word.text in "([" and (_ends_a_value(previous) or previous.text == "position"))


def _ends_a_value(word: Word) -> bool:
    return word.type in (NAME, NUMBER) or word.text in CLOSERS.values()


def _with_comments(text: str, rows: list[_Row]) -> Iterator[str]:
    """Yields the rows with the file's comments put back.

    Outside words, all that a line holds from its first `#` on is a comment.
    """
    blocks: list[_Row] = []
    position = 0
    for row in (*rows, None):
        between = text[position : row.span.start if row else None].split("\n")
        for line in between[bool(position) : -1 if row else None]:
            comment = _comment_in(line)
            yield comment and STEP * _depth_of_comment(line, blocks, row) + comment
        if row:
            position = row.span.end
            comment = _comment_in(row.span.whole_line[row.span.column - 1 + position - row.span.start :])
            yield STEP * row.depth + row.text + (comment and "  " + comment)
            if not row.is_in_brackets:
                blocks[row.depth :] = [row]


def _comment_in(text: str) -> str:
    return "".join(text.partition("#")[1:]).rstrip(" \t")


def _depth_of_comment(line: str, blocks: list[_Row], below: _Row | None) -> int:
    """Indents a comment as the row below, unless it is written as the last line of a block that ends there."""
    if below and below.is_in_brackets:
        return below.depth + (below.text[0] in CLOSERS.values())
    width = _width(line.partition("#")[0])
    within = [row.depth for row in blocks if _width(row.span.whole_line[: row.span.column - 1]) <= width]
    return max([below.depth if below else 0, *within])


def _width(margin: str) -> int:
    return len(margin.expandtabs(len(STEP)))

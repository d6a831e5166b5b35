"""What a file declares, read from its words alone, so that a half-typed file has its names too."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from rulespec.diagnostics import Source, Span
from rulespec.syntax.drafts import STRING
from rulespec.syntax.indenter import CLOSERS, Line, Word
from rulespec.syntax.parser import declarations_in
from rulespec.variants import SEPARATE, SHARED, SINGLE

MODIFIERS = ("replace", "extend", "drop", "added", "forced", "fallback", "planned", "neutral", "clock", "quiet")
BINDERS = ("choose", "given", "roll", "let", "for")
# What the names that are listed in a declaration are called.
LISTED = {"players": "player", "enum": "value", "piece": "attribute"}


class Symbol(NamedTuple):
    """A declared name. `whole` is the declaration, with its block."""

    keyword: str
    name: str
    span: Span
    whole: Span
    members: tuple["Symbol", ...] = ()


class Outline(NamedTuple):
    """What one file declares and names. `files` are the quoted names after `extends` and `include`."""

    declarations: list[list[Line]]
    symbols: list[Symbol]
    files: list[Word]


@functools.lru_cache(maxsize=64)
def outline(source: Source) -> Outline:
    declarations = declarations_in(source)
    pairs = (pair for lines in declarations for pair in zip(lines[0], lines[0][1:], strict=False))
    files = [name for word, name in pairs if word.text in ("extends", "include") and name.type == STRING]
    return Outline(declarations, [symbol for lines in declarations for symbol in _declared(lines)], files)


def _declared(lines: list[Line]) -> Iterator[Symbol]:
    head, whole = lines[0], lines[0][0].span.to(lines[-1][-1].span)
    keyword, *rest = next((head[i:] for i, word in enumerate(head) if word.text not in MODIFIERS), head)
    members = tuple(Symbol(LISTED[keyword.text], w.text, w.span, w.span) for w in _listed(keyword.text, rest))
    if keyword.text in SINGLE:
        yield Symbol(keyword.text, keyword.text, keyword.span, whole, members)
    elif rest and keyword.text in ("game", "example") and rest[0].type == STRING:
        yield Symbol(keyword.text, rest[0].text[1:-1].strip() or keyword.text, rest[0].span, whole)
    elif rest and keyword.text in (*SHARED, *SEPARATE) and rest[0].text.isidentifier() and head[0].text != "drop":
        yield Symbol(keyword.text, rest[0].text, rest[0].span, whole, members)


def _listed(keyword: str, words: Line) -> Iterator[Word]:
    """Yields the words that open an item of the declaration's own list."""
    depth, deepest = 0, int(keyword != "players")
    for index, word in enumerate(words if keyword in LISTED else []):
        before = words[index - 1].text if index else keyword
        opens_a_list = (before == "=" and keyword == "enum") or (keyword, index) == ("players", 0)
        opens_an_item = opens_a_list or before in (",", "(")
        if opens_an_item and depth <= deepest and word.text.isidentifier():
            yield word
        depth += (word.text in CLOSERS) - (word.text in CLOSERS.values())


def locals_at(source: Source, offset: int) -> list[Symbol]:
    """Lists the locals and parameters that can be meant there, the nearest last."""
    lines = next((lines for lines in reversed(outline(source).declarations) if lines[0][0].span.start <= offset), [])
    found = []
    for line in (line for line in lines if line[0].span.start <= offset):
        is_head, is_here = line is lines[0], offset <= line[-1].span.end
        for index, word in enumerate(line[1:], 1):
            before, after = line[index - 1].text, "".join(each.text for each in line[index + 1 : index + 2])
            opens_the_line = index == 1 or line[index - 2].text == ":"
            is_bound = before in BINDERS and (not is_head or index > 2) and (opens_the_line or is_here)
            if word.text.isidentifier() and (is_bound or (before == "{" and after == "in" and is_here)):
                found.append(Symbol("local", word.text, word.span, line[0].span.to(line[-1].span)))
        found += _parameters(line) if is_head else []
    return found


def _parameters(head: Line) -> Iterator[Symbol]:
    words = list(itertools.dropwhile(lambda word: word.text in MODIFIERS, head))
    if [word.text for word in words[2:3]] == ["("] and words[0].text in ("let", "pattern", "rule"):
        for word in words[3:]:
            if word.text == ")":
                return
            if word.text.isidentifier():
                yield Symbol("parameter", word.text, word.span, head[0].span.to(head[-1].span))

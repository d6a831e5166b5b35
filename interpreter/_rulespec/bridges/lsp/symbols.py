"""What a file declares, read from its words alone, so that a half-typed file has its names too."""

import functools
import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rulespec import sheets
from rulespec.diagnostics import Source, Span
from rulespec.errors import RulesError
from rulespec.syntax import tree
from rulespec.syntax.drafts import STRING
from rulespec.syntax.indenter import CLOSERS, Line, Word
from rulespec.syntax.parser import declarations_in, parse_file
from rulespec.variants import SEPARATE, SHARED, SINGLE

MODIFIERS = ("replace", "extend", "drop", "added", "forced", "fallback", "planned", "neutral", "clock", "quiet")
BINDERS = ("choose", "given", "roll", "let", "for")


class Symbol(NamedTuple):
    """A declared name. `whole` is the declaration, with its block."""

    keyword: str
    name: str
    span: Span
    whole: Span
    members: tuple["Symbol", ...] = ()


class Outline(NamedTuple):
    """What one file declares, and the quoted names of its rule `files` and its `sheets`."""

    declarations: list[list[Line]]
    symbols: list[Symbol]
    files: list[Word]
    sheets: list[Word]


@functools.lru_cache(maxsize=64)
def outline(source: Source) -> Outline:
    declarations = declarations_in(source)
    pairs = [pair for lines in declarations for pair in itertools.pairwise(lines[0]) if pair[1].type == STRING]
    named = ([name for word, name in pairs if word.text in leads] for leads in (("extends", "include"), ("from",)))
    return Outline(declarations, [symbol for lines in declarations for symbol in _declared(lines)], *named)


def _declared(lines: list[Line]) -> Iterator[Symbol]:
    head, whole = lines[0], lines[0][0].span.to(lines[-1][-1].span)
    keyword, *rest = next((head[i:] for i, word in enumerate(head) if word.text not in MODIFIERS), head)
    places = [("place", line[0]) for line in lines[1:] if keyword.text == "board"]
    members = tuple(Symbol(sort, w.text, w.span, w.span) for sort, w in (*_listed(keyword.text, rest), *places))
    if keyword.text in SINGLE:
        yield Symbol(keyword.text, keyword.text, keyword.span, whole, members)
    elif rest and keyword.text in ("game", "example") and rest[0].type == STRING:
        yield Symbol(keyword.text, rest[0].text[1:-1].strip() or keyword.text, rest[0].span, whole)
    elif rest and keyword.text in (*SHARED, *SEPARATE) and rest[0].text.isidentifier() and head[0].text != "drop":
        yield Symbol(keyword.text, rest[0].text, rest[0].span, whole, members)


def _listed(keyword: str, words: Line) -> Iterator[tuple[str, Word]]:
    """Yields the words that open an item of the declaration's own lists, and what each declares."""
    # Brackets right after the name hold attributes or fields. Those after a value hold its entries.
    opened, sort = list[str](), "player" if keyword == "players" else ""
    for index, word in enumerate(words):
        before = words[index - 1].text if index else ","
        within = opened[-1] if opened else sort
        if within and before in (",", "(", "=")[: 2 + (not opened)] and word.text.isidentifier():
            yield within, word
        if word.text in CLOSERS:
            is_a_header = index == 1 and keyword in ("piece", "enum", "links")
            opened.append("attribute" if is_a_header else sort if before == "=" and not opened else "")
        elif word.text in CLOSERS.values():
            del opened[-1:]
        elif word.text == "=" and keyword == "enum" and not opened:
            sort = "value"


def sheet_of(symbol: Symbol) -> Iterator[Symbol]:
    """Yields the values and fields that an enum reads from its sheet, if that can be read."""
    with suppress(RulesError):
        for declaration in parse_file(symbol.span.source)[0]:
            enum = declaration.subject if isinstance(declaration, tree.Change) else declaration
            if isinstance(enum, tree.Enum) and enum.sheet and enum.name.span == symbol.span:
                filled = sheets.filled_in(enum, sheets.find_sheet(enum.sheet))
                fields = [entry.name for row in filled.rows[:1] if row for entry in row.entries if entry.name]
                for sort, names in (("value", filled.values), ("attribute", fields)):
                    yield from (Symbol(sort, name.text, name.span, name.span) for name in names)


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
            if after == "in" and line[0].text == "choose":
                is_bound |= all(each.text != "in" for each in line[:index])
            elif before == "choose":
                is_bound &= after in ("", "in")
            is_bound |= is_head and (before, after) in (("from", "="), ("per", "in"))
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

"""What stands at a place in a file, and what could."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile
from typing import NamedTuple

from _rulespec.bridges.lsp.project import Project
from _rulespec.bridges.lsp.symbols import MODIFIERS, Symbol, locals_at, outline
from rulespec import sources
from rulespec.builtins import BUILTINS, EFFECTS, MEMBERS, REDUCERS
from rulespec.builtins.registry import Builtin
from rulespec.diagnostics import Source, Span
from rulespec.errors import RulesError
from rulespec.syntax import indenter
from rulespec.syntax.drafts import STRING, expected_after, template_holes
from rulespec.syntax.indenter import NEWLINE, Line, Word
from rulespec.syntax.parser import holds_statements, words_of
from rulespec.variants import SEPARATE, SHARED

NAMES = (*SHARED, "player", "place", "value", "local", "parameter")
# The word before a name, and the kinds of declaration that the name can then mean.
LEADS = {"do": ("rule",), "turn": ("move",), "after": ("move",), "before": ("end",), ".": ("attribute",)}
MOST_LINES_SHOWN = 12


class Offer(NamedTuple):
    label: str
    kind: str
    detail: str = ""
    documentation: str = ""


def definition(project: Project, offset: int) -> Span | None:
    """Finds where the name at the offset is declared; from a `replace` or an `extend`, what it changes."""
    word, before = _word_at(project.source, offset)
    if word and word.type == STRING:
        named = project.named(word) if word in outline(project.source).files else None
        return Span(named, 0, 0) if named else None
    symbol = _meaning(project, word, before) if word else None
    return symbol.span if symbol else None


def hover(project: Project, offset: int) -> tuple[Span, str] | None:
    """Describes the word at the offset, in Markdown."""
    word, before = _word_at(project.source, offset)
    if word is None:
        return None
    if (effect := EFFECTS.get(word.text)) and _opens_a_statement(project.source, word):
        return word.span, _markdown(effect.form, effect.documentation)
    if symbol := _meaning(project, word, before):
        lines = (symbol.whole.text if symbol.whole != symbol.span else symbol.span.whole_line).strip().split("\n")
        shown = "\n".join([*lines[:MOST_LINES_SHOWN], "    ..."] if len(lines) > MOST_LINES_SHOWN else lines)
        return word.span, _markdown(shown, _as_plain_words(_documentation(symbol)))
    tables = (MEMBERS,) if before[-1:] == ["."] else (BUILTINS, REDUCERS)
    found = [_markdown(table[word.text].form, table[word.text].documentation) for table in tables if word.text in table]
    return (word.span, "\n\n".join(found)) if found else None


def completions(project: Project, offset: int) -> list[Offer]:
    source = project.source
    typed = words_of(Span(source, source.text.rfind("\n", 0, offset) + 1, offset))
    texts = [word.text for word in typed]
    if '"' in texts:
        is_a_file = texts[max(0, texts.index('"') - 1)] == "extends"
        return [Offer(name, "file") for name in sources.library_names()] if is_a_file else []
    if "#" in source.text[typed[-1].span.end if typed else source.text.rfind("\n", 0, offset) + 1 : offset]:
        return []
    if typed and typed[-1].span.end == offset and texts[-1].isidentifier():
        offset = typed.pop().span.start
    keywords, takes_a_name = _expected(source, offset, typed)
    offers = [_keyword_offer(keyword, keywords) for keyword in keywords]
    return [*offers, *_names(project, offset, [word.text for word in typed])] if takes_a_name else offers


def _keyword_offer(keyword: str, expected: list[str]) -> Offer:
    # `move` starts a declaration too. It is the effect where the other effects can stand.
    if keyword in EFFECTS and EFFECTS.keys() <= set(expected):
        return Offer(keyword, "keyword", EFFECTS[keyword].form, EFFECTS[keyword].documentation)
    return Offer(keyword, "keyword")


def _opens_a_statement(source: Source, word: Word) -> bool:
    start = _line_at(source, word.span.end)[0].span.start
    typed = [each for each in words_of(Span(source, start, word.span.start)) if each.type != NEWLINE]
    return EFFECTS.keys() <= set(_expected(source, word.span.start, typed)[0])


def _expected(source: Source, offset: int, typed: Line) -> tuple[list[str], bool]:
    earlier = indenter.declarations_of(indenter.lines_of(words_of(Span(source, 0, offset))))
    is_at_the_margin = not source.text[source.text.rfind("\n", 0, offset) + 1 : offset][:1].isspace()
    if is_at_the_margin or not earlier:
        return expected_after(typed, "declaration")
    if not holds_statements(earlier[-1][0]):
        with suppress(RulesError):
            return expected_after([word for line in earlier[-1] for word in line], "declaration")
    keywords, takes_a_name = expected_after(typed, "statement")
    return keywords if typed else [*keywords, "elif", "else"], takes_a_name


def _names(project: Project, offset: int, before: list[str]) -> Iterator[Offer]:
    kinds = _kinds_after(before, project.source, offset)
    symbols = {symbol.name: symbol for symbol in _in_sight(project, offset) if symbol.keyword in kinds}
    yield from (Offer(name, each.keyword, each.keyword, _documentation(each)) for name, each in symbols.items())
    builtins: dict[str, Builtin] = MEMBERS if kinds == LEADS["."] else REDUCERS | BUILTINS if kinds == NAMES else {}
    for name, builtin in builtins.items():
        if name not in symbols:
            yield Offer(name, "builtin", builtin.form, builtin.documentation)


def _kinds_after(before: list[str], source: Source, offset: int) -> tuple[str, ...]:
    """Says which kinds of name can come next. `before` is the words on the line so far."""
    head = list(dropwhile(MODIFIERS.__contains__, before))
    if len(head) == 2 and head[0] == "look":
        return (head[1],)
    if len(head) == 1 and head[0] in (*SHARED, *SEPARATE) and not Span(source, offset, offset).whole_line[:1].isspace():
        return (head[0],) if head[0] in SEPARATE else SHARED
    lead = next((word for word in reversed(before) if word in ("turn", "after", ":", "(")), "")
    return LEADS.get(lead if before[-1:] == [","] else "".join(before[-1:]), NAMES)


def _in_sight(project: Project, offset: int) -> list[Symbol]:
    return [*project.symbols(), *locals_at(project.source, offset)]


def _meaning(project: Project, word: Word, before: list[str]) -> Symbol | None:
    named = [symbol for symbol in _in_sight(project, word.span.start) if symbol.name == word.text]
    own = next((s for s in named if (s.span.start, s.span.source.text) == (word.span.start, project.source.text)), None)
    if own:
        earlier = [each for each in named[: named.index(own)] if each.keyword == own.keyword]
        return earlier[-1] if earlier and before[:1] in (["replace"], ["extend"]) else own
    kinds = _kinds_after(before, project.source, word.span.start)
    if kinds == NAMES:
        # A move may be named in a call, and an attribute in a `place` or a `shown`.
        kinds = next((k for k in (NAMES, ("attribute",)) if any(s.keyword in k for s in named)), ("move",))
        kinds = () if word.text in BUILTINS and kinds != NAMES else kinds
    fitting = [symbol for symbol in named if symbol.keyword in kinds]
    whole = [symbol for symbol in fitting if not symbol.whole.text.startswith("extend ")]
    return next(reversed(whole or fitting), None)


def _line_at(source: Source, offset: int) -> Line:
    """Finds the words of a line, which may go on over several in brackets."""
    return next((line for lines in outline(source).declarations for line in lines if line[-1].span.end >= offset), [])


def _word_at(source: Source, offset: int) -> tuple[Word | None, list[str]]:
    """Finds the word at the offset, and the words before it on its line."""
    start = source.text.rfind("\n", 0, offset) + 1
    line = [word for word in _line_at(source, offset) if word.span.start >= start and word.type != NEWLINE]
    for text in (word for word in line if word.type == STRING):
        for hole in (hole for hole in template_holes(text.span) if hole.start <= offset <= hole.end):
            line = words_of(hole)
    for index, word in enumerate(line):
        if word.span.start <= offset <= word.span.end and (word.text.isidentifier() or word.type == STRING):
            return word, [each.text for each in line[:index]]
    return None, []


def _documentation(symbol: Symbol) -> str:
    is_alone = symbol.whole != symbol.span or symbol.span.whole_line.strip().startswith(symbol.name)
    return symbol.whole.documentation if is_alone or symbol.keyword == "value" else ""


def _as_plain_words(text: str) -> str:
    """Escapes a comment for Markdown. A file's comments may quote code, but not link to things or fetch them."""
    parts = text.split("`") if text.count("`") % 2 == 0 else [text.replace("`", "'")]
    escapes = str.maketrans({sign: f"\\{sign}" for sign in "\\<>[]*_#"})
    return "`".join(part if index % 2 else part.translate(escapes) for index, part in enumerate(parts))


def _markdown(code: str, documentation: str) -> str:
    fence = "`" * max(3, code.count("`") + 1)
    return f"{fence}rulespec\n{code}\n{fence}\n{documentation}".strip()

"""Runs the Lark grammar over a file, one declaration at a time."""

import functools
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import cast

import platformdirs
from lark import Lark, Token, UnexpectedToken
from lark.parsers.lalr_analysis import Shift
from lark.parsers.lalr_interactive_parser import InteractiveParser

from rulespec import limits
from rulespec.diagnostics import Diagnostic, Source, Span, printable
from rulespec.errors import RulesError, mistake
from rulespec.syntax import indenter, tree
from rulespec.syntax.builder import Builder
from rulespec.syntax.errors import LINE_END, QUOTED, text_in_braces, too_long_a_chain, unexpected
from rulespec.syntax.habits import VALUE, WORD
from rulespec.syntax.indenter import FINISH, NEWLINE, Line, Word
from rulespec.version import LANGUAGE_VERSION

WORDS_BETWEEN_CHECKS = 4096
NAMELESS = ("setup", "play", "position", "score", "hint", "teams")
# When one of these cannot be parsed, the rest of the game can still be checked without false alarms.
SELF_CONTAINED = ("let", "pattern", "rule", "move", "before", "end", "invariant", "example", *NAMELESS)
_LANGUAGE_LINE = re.compile(r"(?:\s++|#.*+)*+language[^\S\n]+0*([0-9]+)")
TEMPLATE_PART = re.compile(r"\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[^{}]+|.")


def cache_folder() -> Path:
    return platformdirs.user_cache_path("rulespec", appauthor=False)


@functools.cache
def grammar() -> Lark:
    try:
        cache_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        # Lark can take only a name that is UTF-8.
        cache: str | bool = str(cache_folder() / "grammar-{}.{}".format(*sys.version_info)).encode().decode()
    except (OSError, UnicodeError):
        cache = False
    return Lark(
        Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"),
        start=["declaration", "statement", "expression", "hole", "stray"],
        parser="lalr",
        lexer="basic",
        keep_all_tokens=True,
        maybe_placeholders=False,
        transformer=Builder(),
        cache=cache,
    )


@functools.cache
def _lexicon() -> tuple[re.Pattern[str], dict[str, str]]:
    """Gives a pattern for the grammar's next word, and the type of each keyword and sign."""
    terminals = {terminal.name: terminal.pattern for terminal in grammar().terminals}
    fixed = {pattern.value: name for name, pattern in terminals.items() if pattern.type == "str"}
    signs = "|".join(map(re.escape, sorted((text for text in fixed if not text.isalpha()), key=len, reverse=True)))
    ignored = "|".join(terminals[name].value for name in grammar().lexer_conf.ignore)
    named = "|".join(f"(?P<{name}>{terminals[name].value})" for name in ("NAME", "NUMBER", "STRING", NEWLINE))
    # A `„` that is never closed takes the rest of its line, or that would be searched again from each later one.
    return re.compile(f"{ignored}|{named}|(?P<STRAY>{signs}|„.*|.)"), fixed


def words_of(span: Span) -> list[Word]:
    # Lark's own lexer takes four times as long, and a file is split into words before it can be refused.
    (pattern, fixed), source = _lexicon(), span.source
    return [
        Word(fixed.get(text := match[0], kind), text, source, match.start())
        for match in pattern.finditer(source.text, span.start, span.end)
        if (kind := match.lastgroup)
    ]


def declarations_in(source: Source) -> list[list[Line]]:
    """Splits a file into declarations, each as its lines of words."""
    return indenter.declarations_of(indenter.lines_of(words_of(Span(source, 0, len(source.text)))))


def parse_file(source: Source) -> tuple[list[tree.Declaration], list[Diagnostic]]:
    """Gives the declarations and the syntax errors. Raises if those leave too little to check."""
    _refuse_newer_language(source)
    declarations: list[tree.Declaration] = []
    errors: list[Diagnostic] = []
    checkable = True
    for lines in declarations_in(source):
        try:
            declarations.append(cast(tree.Declaration, _parse(indenter.with_blocks(lines), "declaration")))
        except RulesError as error:
            errors += [*error.diagnostics, *_later_errors(lines, error.diagnostics[0])]
            stand_in = _stand_in(lines)
            checkable &= stand_in is not None
            declarations += [stand_in] if stand_in else []
        if len(errors) >= limits.ERRORS:
            raise RulesError(errors[: limits.ERRORS])
    if not checkable:
        raise RulesError(errors)
    return declarations, errors


def parse_expression(span: Span, start: str = "expression") -> tree.Expression:
    words = [word for word in words_of(span) if word.type != NEWLINE]
    if not words:
        raise mistake(span, "expected a value here")
    indenter.check_brackets(words)
    return cast(tree.Expression, _parse(words, start))


def parse_template(text: tree.Text) -> list[str | tree.Expression]:
    """Splits a text into its plain parts and its `{expressions}`."""
    parts: list[str | tree.Expression] = []
    source, offset = text.span.source, text.span.start + 1
    for match in TEMPLATE_PART.finditer(text.span.text[1:-1]):
        if match[1] is not None:
            if quote := re.match("[^#]*?(['‘“„])", match[1]):
                raise text_in_braces(Span(source, *(offset + match.start(1) + at for at in quote.span(1))))
            parts.append(parse_expression(Span(source, offset + match.start(1), offset + match.end(1)), "hole"))
        elif match[0] in "{}":
            span = Span(source, offset + match.start(), offset + match.end())
            hint = f"a value goes between `{{` and `}}`; for the character itself, write `{match[0] * 2}`"
            raise mistake(span, f"this `{match[0]}` has no partner", hint)
        else:
            parts.append(match[0][0] if match[0] in ("{{", "}}") else printable(match[0]))
    return parts


def free_unless_expected(word: Word, parser: InteractiveParser) -> None:
    """Makes a keyword a name wherever the keyword could not stand."""
    if word.type != "NAME" and word.text.isidentifier() and not _fits(word, parser):
        word.type = "NAME"


def _fits(word: Word, parser: InteractiveParser) -> bool:
    """Tells whether a word can come next. The table alone has all that may follow a name anywhere, not just here."""
    table, stack = parser.parser_state.parse_conf.states, list(parser.parser_state.state_stack)
    while step := table[stack[-1]].get(word.type):
        if step[0] is Shift:
            return True
        del stack[len(stack) - len(step[1].expansion) :]
        stack.append(table[stack[-1]][step[1].origin.name][1])
    return False


def _parse(words: Iterable[Word], start: str) -> tree.Node:
    parser = grammar().parse_interactive(start=start)
    fed: list[Word] = []
    try:
        for word in words:
            free_unless_expected(word, parser)
            parser.feed_token(cast(Token, word))
            fed.append(word)
            if len(fed) % WORDS_BETWEEN_CHECKS == 0:
                _refuse_long_chain(parser.parser_state.value_stack, word)
        parsed: tree.Node = parser.feed_token(cast(Token, word := word.marker(FINISH)))
    except UnexpectedToken:
        raise unexpected(word, fed, _expected_after(fed, start)) from None
    return parsed


def _refuse_long_chain(unfinished: list[object], word: Word) -> None:
    """Stops at a chain that is far too long, without reading to its end. The checker finds those that are just so."""
    # A link that groups to the right waits as four parts at most, and a bracket or a block as a few dozen.
    length = (len(unfinished) - 40 * limits.NESTING) // 4
    if length > limits.CHAIN:
        raise too_long_a_chain(word.span)
    for part in unfinished:
        length = 0
        while isinstance(part, tree.Operation | tree.Member) and length <= limits.CHAIN:
            part, length = (
                part.subject if isinstance(part, tree.Member) else next(iter(part.operands), None),
                length + 1,
            )
        if length > limits.CHAIN:
            raise too_long_a_chain(word.span)


def _expected_after(fed: list[Word], start: str) -> set[str]:
    # The parser that failed may have reduced past the point of interest, so this one starts again.
    parser = grammar().parse_interactive(start=start)
    for word in fed:
        parser.feed_token(cast(Token, word))
    phrases = {"NAME": WORD, "NUMBER": VALUE, "STRING": QUOTED, NEWLINE: LINE_END}
    spellings = {terminal.name: terminal.pattern.value for terminal in grammar().terminals} | phrases
    return {spellings.get(name, LINE_END) for name in parser.accepts()}


def _later_errors(lines: list[Line], first: Diagnostic) -> list[Diagnostic]:
    """Mistakes in the simple statements below a declaration's first mistake."""
    errors: list[Diagnostic] = []
    for line in lines[1:]:
        is_simple = line[-1].text != ":" and line[0].text not in ("else", "elif")
        if first.span and line[0].span.start > first.span.end and is_simple and holds_statements(lines[0]):
            try:
                _parse(indenter.with_blocks([line]), "statement")
            except RulesError as error:
                errors += error.diagnostics
            if len(errors) >= limits.ERRORS:
                break
    return errors


def holds_statements(head: Line) -> bool:
    return any(word.text in ("move", "rule", "setup", "play", "before", "position", "example") for word in head[:4])


def _stand_in(lines: list[Line]) -> tree.Declaration | None:
    """Guesses what a declaration that cannot be parsed was going to declare, if that is all it can have held."""
    head = lines[0]
    change = head[0].text if head[0].text in ("replace", "extend", "added") else ""
    words = [word for word in head[bool(change) :] if word.text not in ("forced", "fallback", "planned")]
    swallowed_more = any(word.source.text[word.start - 1] == "\n" for line in lines for word in line[1:])
    if len(words) < 2 or words[0].text not in SELF_CONTAINED or swallowed_more:
        return None
    keyword, span = words[0].text, head[0].span.to(head[-1].span)
    name = words[0] if keyword in NAMELESS else words[1]
    if keyword != "example" and not name.text.isidentifier():
        return None
    declaration = tree.Declaration(span, keyword, tree.Name(name.span, name.text))
    return tree.Change(span, change, declaration.name, declaration) if change else declaration


def _refuse_newer_language(source: Source) -> None:
    match = _LANGUAGE_LINE.match(source.text)
    if match and match[1] != str(LANGUAGE_VERSION):
        span = Span(source, *match.span(1))
        if match[1] == "0":
            raise mistake(span, "the language's versions start at 1")
        message = f"this file needs a newer version of the language; this rulespec knows version {LANGUAGE_VERSION}"
        raise mistake(span, message, "upgrade rulespec to read it")

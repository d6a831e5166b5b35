"""What the parser makes of words that need not be a whole declaration, for the formatter and for editors."""

from contextlib import suppress
from typing import cast

from lark import Token, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from rulespec.diagnostics import Span
from rulespec.errors import RulesError
from rulespec.syntax.indenter import Word
from rulespec.syntax.parser import TEMPLATE_PART, free_unless_expected, grammar

NAME, NUMBER, STRING = "NAME", "NUMBER", "STRING"


def is_keyword(word: Word, *spellings: str) -> bool:
    """Says whether a settled word is a keyword: any, or one of those given."""
    return word.type != NAME and word.text.isidentifier() and (not spellings or word.text in spellings)


def settle(words: list[Word], start: str = "declaration") -> InteractiveParser | None:
    """Makes a name of each keyword that cannot stand where it is, and of every keyword past a mistake.

    Gives the parser as the words leave it, or None after a mistake.
    """
    parser = grammar().parse_interactive(start=start)
    fed = 0
    with suppress(UnexpectedToken, RulesError):
        for word in words:
            free_unless_expected(word, parser)
            parser.feed_token(cast(Token, word))
            fed += 1
        return parser
    for word in filter(is_keyword, words[fed:]):
        word.type = NAME
    return None


def expected_after(words: list[Word], start: str) -> tuple[list[str], bool]:
    """Gives the keywords that may come next, and whether a name may. After a mistake, any name may."""
    parser = settle(words, start)
    accepted = parser.accepts() if parser else {NAME}
    spellings = (terminal.pattern.value for terminal in grammar().terminals if terminal.name in accepted)
    return sorted(filter(str.isidentifier, spellings)), NAME in accepted


def template_holes(text: Span) -> list[Span]:
    """Finds what stands between braces in a quoted text."""
    matches = (match for match in TEMPLATE_PART.finditer(text.text) if match[1] is not None)
    return [Span(text.source, text.start + match.start(1), text.start + match.end(1)) for match in matches]

"""Colours for rule text, wherever Pygments is used. The TextMate grammar is made from the same rules.

No word is reserved, so a keyword is known by its place: it opens a line, or it follows a value. A rule for a keyword
takes the spaces behind it too, so that the next word is not seen to follow a value.
"""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Comment, Error, Keyword, Name, Number, Operator, Punctuation, String, Whitespace, _TokenType

from rulespec.builtins import BUILTINS, REDUCERS
from rulespec.syntax.builder import MANNERS
from rulespec.syntax.errors import STATEMENT_FORMS

# A pattern that Python and Oniguruma read alike, then a token for each of its groups.
Rule = tuple[str, tuple[_TokenType, ...]]

_LETTER = r"[\w\u0300-\u036f\u0900-\u0eff]"
_NAME = rf"[^\W\d]{_LETTER}*"
_GAP = r"[^\S\n]"


def _any_of(phrases: Iterable[str]) -> str:
    return f"(?:{'|'.join(phrases)})(?!{_LETTER})"


def _keywords(phrases: str) -> str:
    """Makes a pattern for any of the phrases. In a phrase, `_` stands for spaces."""
    return _any_of(phrase.replace("_", f"{_GAP}+") for phrase in phrases.split())


_MODIFIERS = f"(?:{_keywords('replace extend drop added forced fallback planned neutral clock quiet secret')}{_GAP}*)"
_NAMED = _keywords("option enum links zone piece var let pattern rule move before end invariant")
_UNNAMED = _keywords(
    "language game about group include example players board_hex board score payoff teams hint setup play position "
    "shade fence panel names"
)
_LOOK = _keywords("look called marked picture told sorted lined")
_MANNERED = [f"{manner}_{keyword}" for manner, keywords in MANNERS.items() for keyword in keywords]
_STATEMENT = _keywords(" ".join(["place_my", "new_step", *_MANNERED, *STATEMENT_FORMS, "draw"]))
_OPERATOR = _keywords("and or not_in in is_not is of as if else for where unless")
_CLAUSE = _keywords(
    "extends seating facing by holds per_player_sorted_by per_player_called per_player_per per_player per letters "
    "shown blank written when before after at_end at from to wins loses called marked picture told sorted_by quiet "
    "over together face_down unseen"
)
# These of a board can follow each other with no value between.
_TRAIT = _keywords("wrapping endless stacking pieces lined with without along")
_AFTER_A_VALUE = rf'(?:(?<={_LETTER})|(?<=[)\]}}"“”]))'
_NOT_A_VALUE = rf"(?!{_GAP}*[=!<>|&+*/%.,)\]}}])"

LINE_RULES: list[Rule] = [
    (
        f"^(drop{_GAP}+{_keywords('look called marked picture told sorted lined')})({_GAP}*)",
        (Keyword.Declaration, Whitespace),
    ),
    (f"^(look)({_GAP}+)({_keywords('board')})", (Keyword.Declaration, Whitespace, Keyword.Declaration)),
    (
        f"^(look)({_GAP}+)({_NAME})({_GAP}*)((?:{_NAME})?)",
        (Keyword.Declaration, Whitespace, Name, Whitespace, Name.Function),
    ),
    (f"^({_MODIFIERS}*{_NAMED})({_GAP}*)((?:{_NAME})?)", (Keyword.Declaration, Whitespace, Name.Function)),
    (f"^({_MODIFIERS}*{_UNNAMED}|{_MODIFIERS}+)({_GAP}*)", (Keyword.Declaration, Whitespace)),
    (f"(?:^|(?<=:))({_GAP}*)({_STATEMENT}){_NOT_A_VALUE}({_GAP}*)", (Whitespace, Keyword, Whitespace)),
    (f"^({_GAP}*)({_OPERATOR})({_GAP}*)", (Whitespace, Operator.Word, Whitespace)),
]
EXPRESSION_RULES: list[Rule] = [
    (r"(#.*)", (Comment.Single,)),
    (r'("[^"\n]*"|[“„][^"“”\n]*["“”])', (String.Double,)),
    (f"{_AFTER_A_VALUE}({_GAP}*)({_OPERATOR})({_GAP}*)", (Whitespace, Operator.Word, Whitespace)),
    (f"{_AFTER_A_VALUE}({_GAP}*)({_TRAIT}(?:{_GAP}+{_TRAIT})*)({_GAP}*)", (Whitespace, Keyword, Whitespace)),
    (f"{_AFTER_A_VALUE}({_GAP}*)({_CLAUSE})({_GAP}*)", (Whitespace, Keyword, Whitespace)),
    (f"({_keywords('not')})({_GAP}*)", (Operator.Word, Whitespace)),
    (r"(->|\.\.|[=!<>]=|[-+*/%|&<>=])", (Operator,)),
    (rf"(\.)({_NAME})", (Punctuation, Name.Attribute)),
    (r"([()\[\]{},:.])", (Punctuation,)),
    (r"([0-9]+)", (Number.Integer,)),
    (f"([a-z][0-9]+)(?!{_LETTER})", (Name.Constant,)),
    (f"({_any_of(sorted({*BUILTINS, *REDUCERS, 'inherited'}))})", (Name.Builtin,)),
    (f"({_NAME})", (Name,)),
    (rf"(\n|(?:{_GAP}|[\u200b\ufeff])+)", (Whitespace,)),
    (r"(„.*|.)", (Error,)),
]


class RulespecLexer(RegexLexer):
    """Rule files, and parts of them."""

    name = "rulespec"
    aliases = ("rulespec", "game")
    filenames = ("*.game",)
    tokens: ClassVar = {
        state: [(pattern, bygroups(*kinds)) for pattern, kinds in rules]
        for state, rules in (("root", LINE_RULES + EXPRESSION_RULES), ("expression", EXPRESSION_RULES))
    }


def tokens_of(text: str, is_expression: bool = False) -> Iterator[tuple[int, _TokenType, str]]:
    """Yields each token with its offset. Unlike `get_tokens`, this leaves the text exactly as it is."""
    return iter(RulespecLexer().get_tokens_unprocessed(text, ("expression" if is_expression else "root",)))

"""Rule text in the terminal's colours."""

from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from _rulespec.render import palette
from _rulespec.render.styled.lines import Line
from rulespec.highlighting import tokens_of

STYLES = {
    Comment: palette.FAINT,
    Keyword: "fg:#af5fd7 bold",
    Operator.Word: "fg:#af5fd7",
    Name.Builtin: "fg:#0087d7",
    Name.Function: palette.STRONG,
    Name.Constant: "fg:#d78700",
    Number: "fg:#d78700",
    String: "fg:#00af5f",
}


def coloured(text: str, is_expression: bool = False) -> Line:
    tokens = tokens_of(text, is_expression)
    return [
        (next((style for kind, style in STYLES.items() if is_token_subtype(token, kind)), ""), word)
        for _, token, word in tokens
    ]

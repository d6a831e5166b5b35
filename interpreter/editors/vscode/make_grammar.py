"""Writes the TextMate grammar beside this file, from the rules of the Pygments lexer."""

import json
from pathlib import Path

from rulespec.highlighting import EXPRESSION_RULES, LINE_RULES

GRAMMAR = Path(__file__).with_name("rulespec.tmLanguage.json")
SCOPES = {
    "Token.Comment.Single": "comment.line.number-sign",
    "Token.Error": "invalid.illegal",
    "Token.Keyword": "keyword.control",
    "Token.Keyword.Declaration": "storage.type",
    "Token.Literal.Number.Integer": "constant.numeric",
    "Token.Literal.String.Double": "string.quoted.double",
    "Token.Name": "variable.other",
    "Token.Name.Attribute": "variable.other.property",
    "Token.Name.Builtin": "support.function",
    "Token.Name.Constant": "constant.other",
    "Token.Name.Function": "entity.name.function",
    "Token.Operator": "keyword.operator",
    "Token.Operator.Word": "keyword.control.operator",
    "Token.Punctuation": "punctuation",
}


def grammar_text():
    def captures(tokens):
        scopes = {str(group): SCOPES.get(str(token)) for group, token in enumerate(tokens, 1)}
        return {group: {"name": f"{scope}.rulespec"} for group, scope in scopes.items() if scope}

    patterns = [{"match": match, "captures": captures(tokens)} for match, tokens in LINE_RULES + EXPRESSION_RULES]
    grammar = {"name": "rulespec", "scopeName": "source.rulespec", "fileTypes": ["game"], "patterns": patterns}
    return json.dumps(grammar, indent=2) + "\n"


if __name__ == "__main__":
    GRAMMAR.write_text(grammar_text(), encoding="utf-8")

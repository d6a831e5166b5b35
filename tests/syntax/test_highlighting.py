"""The Pygments lexer and the TextMate grammar stay in step with the Lark grammar."""

import json
import re
import runpy

import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Error, Keyword, Operator

from _rulespec.terminal.messages import message_lines
from rulespec.highlighting import RulespecLexer, tokens_of
from rulespec.syntax.drafts import is_keyword
from rulespec.syntax.parser import grammar
from tests.syntax.corpus import ROOT, settled_words, texts

MAKER = runpy.run_path(ROOT / "interpreter" / "editors" / "vscode" / "make_grammar.py")


def keywords_by_pygments(text):
    return {
        offset + word.start()
        for offset, token, phrase in tokens_of(text)
        for word in re.finditer(r"\w+", phrase)
        if token in Keyword or token in Operator.Word
    }


def test_pygments_finds_it_by_the_name_that_the_docs_use():
    assert type(get_lexer_by_name("game")) is type(get_lexer_for_filename("x.game")) is RulespecLexer


def test_exactly_the_parsers_keywords_are_coloured_as_keywords():
    met = set()
    for text in texts():
        keywords = {word.span.start: word.text for word in settled_words(text) if is_keyword(word)}
        # The parser takes the kind of declaration after `drop` as a name.
        dropped = {match.end() for match in re.finditer(r"(?m)^drop +", text)}
        # So it does the `together` of a turn, which may also be the name of a move.
        together = {match.start(1) for match in re.finditer(r"(?m)(?:^|:) *turn [\w, ]*\w +(together)\b", text)}
        wrong = (keywords.keys() | dropped | together) ^ keywords_by_pygments(text)
        assert not [text[max(0, at - 30) : at + 15] for at in wrong]
        assert not [word for _, token, word in tokens_of(text) if token is Error]
        met |= set(keywords.values())
    every = {terminal.pattern.value for terminal in grammar().terminals if terminal.pattern.value.isidentifier()}
    assert met == every, "each keyword must be used in games/, tests/builtins/rules/ or the docs"


def test_the_textmate_grammar_is_the_one_that_its_maker_writes():
    assert MAKER["GRAMMAR"].read_text(encoding="utf-8") == MAKER["grammar_text"]()


def test_oniguruma_reads_the_textmate_grammar_as_pygments_does():
    oniguruma = pytest.importorskip("onigurumacffi")
    rules = json.loads(MAKER["GRAMMAR"].read_text(encoding="utf-8"))["patterns"]
    patterns = oniguruma.compile_regset(*(rule["match"] for rule in rules))

    def scopes(line):
        position = 0
        while position < len(line):
            index, match = patterns.search(line, position)
            yield from ((capture["name"], match[int(group)]) for group, capture in rules[index]["captures"].items())
            position = match.end()

    for text in texts():
        theirs = [pair for line in text.splitlines(keepends=True) for pair in scopes(line) if pair[1]]
        ours = [(MAKER["SCOPES"].get(str(token)), word) for _, token, word in tokens_of(text)]
        assert theirs == [(f"{scope}.rulespec", word) for scope, word in ours if scope and word]


def test_the_repl_colours_a_quoted_rule():
    (line,) = message_lines("12 | move jump: choose to in empty", "", None)
    styles = {word: style for style, word in line}
    assert styles["move"] == styles["choose"] != styles["empty"] != styles["to"]

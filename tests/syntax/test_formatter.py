"""The style, and what formatting never changes."""

import random
import re

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulespec.diagnostics import Span
from rulespec.errors import RulesError
from rulespec.sources import from_text
from rulespec.syntax.formatter import formatted
from rulespec.syntax.parser import parse_file
from tests.fuzz.effort import examples
from tests.fuzz.mutations import mutated
from tests.fuzz.programs import Program
from tests.syntax.corpus import LIBRARY_FILES, parses, settled_words, texts

chances = st.integers(0, 2**32).map(random.Random)
_TEXT_OR_COMMENT = re.compile(r'"[^"\n]*"|[“„][^"“”\n]*["“”]|(#.*)')


def tidy(text):
    return formatted(from_text(text, "<text>"))


def meaning(text):
    """The syntax trees with no places in them, and each declaration's documentation."""

    def plain(node):
        if isinstance(node, tuple):
            return [plain(part) for part in node]
        if attrs.has(type(node)):
            parts = attrs.astuple(node, recurse=False)
            return [type(node).__name__, *(plain(part) for part in parts if not isinstance(part, Span))]
        return node

    return [(plain(each), each.span.documentation) for each in parse_file(from_text(text, "<text>"))[0]]


def comments(text):
    return [found.rstrip() for found in _TEXT_OR_COMMENT.findall(from_text(text, "<text>").text) if found]


def some_rules(chance):
    if chance.random() < 0.3:
        return Program(chance, depth=1).text
    paragraphs = chance.choice(texts()).split("\n\n")
    start = chance.randrange(len(paragraphs))
    part = "\n\n".join(paragraphs[start : start + 4])
    return part if parses(part) else "\n\n".join(paragraphs)


def respaced(text, chance, breaks):
    """Other spaces around the same words. With `breaks`, also new comments, and new lines within brackets."""
    step, pieces, position, depth = chance.choice(["\t", " ", "  ", " " * 8]), [], 0, 0
    for word in settled_words(text):
        gap = text[position : word.span.start]
        if "\n" in gap or not position:
            above, newline, margin = gap.rpartition("\n")
            gap = above + (chance.choice(["", " \t"]) + newline if newline else "") + margin.replace("    ", step)
        else:
            can_touch = not gap or {word.text, pieces[-1]} & set("(),[]{}+*|&")
            gap = chance.choice([" ", "  ", "\t", "\u00a0", *[""] * 3 * bool(can_touch)])
        if breaks and (depth or "\n" in gap) and chance.random() < 0.2:
            gap = chance.choice(["\n", "\n\n\n\n", ' # a "remark\n', "\n      #: (💥\n", "\n#\n\n"]) + gap
        depth += (word.text in "([{") - (word.text in ")]}")
        pieces += [gap, word.text]
        position = word.span.end
    return "".join(pieces) + text[position:]


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("", ""),
        ("\n\n  # alone  ", "# alone\n"),
        ("game   “Olá”\n\n\n\nboard 3   by 3", 'game "Olá"\n\nboard 3 by 3\n'),
        ("let f ( a,b )=- a*( b- -1 )+[ 1 ,2 ] [ 1 ]", "let f(a, b) = -a * (b - -1) + [1, 2][1]\n"),
        ("let s={ c in 1 .. 3 where not(c . row>1) }", "let s = {c in 1..3 where not (c.row > 1)}\n"),
        ("links road=a1 - b1,b1->c1", "links road = a1-b1, b1 -> c1\n"),
        ("setup :\n\tplace(me)pawn (n=1)at(a1)", "setup:\n    place (me) pawn(n = 1) at (a1)\n"),
        ("let a = move (1) - in - 1", "let a = move(1) - in - 1\n"),
        ('rule r:say "a  #  {1+1}"#why', 'rule r: say "a  #  {1+1}"  #why\n'),
        ("enum E = (\na,\n        # b\n  b,\n    )", "enum E = (\n    a,\n    # b\n    b,\n)\n"),
        (
            "play:\n# first\n  turn\n  # last\n# next\nrule r",
            "play:\n    # first\n    turn\n    # last\n# next\nrule r\n",
        ),
    ],
)
def test_the_style(written, wanted):
    assert tidy(written) == wanted


def test_the_library_is_in_the_style():
    assert [path.name for path in LIBRARY_FILES if tidy(text := path.read_text("utf-8")) != text] == []


@examples(60)
@given(chances)
def test_spacing_makes_no_difference(chance):
    text = tidy(some_rules(chance))
    assert tidy(respaced(text, chance, breaks=False)) == text


@pytest.mark.slow
@examples(150)
@given(chances)
def test_meaning_and_comments_are_kept_and_a_second_run_changes_nothing(chance):
    text = respaced(tidy(some_rules(chance)), chance, breaks=True)
    text = mutated(text, chance) if chance.random() < 0.5 else text
    if not parses(text):
        with pytest.raises(RulesError):
            tidy(text)
        return
    result = tidy(text)
    assert meaning(result) == meaning(text)
    assert comments(result) == comments(text)
    assert tidy(result) == result

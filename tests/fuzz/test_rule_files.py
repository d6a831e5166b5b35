"""Any text at all, offered as a rule file, ends in a diagnostic or in a game that plays."""

import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from hypothesis import given, note
from hypothesis import strategies as st
from lark import Lark

import rulespec
from rulespec import sources
from rulespec.builtins.registry import BUILTINS, MEMBERS, REDUCERS
from tests.builtins.test_rules import FOLDER
from tests.fuzz.effort import examples
from tests.fuzz.mutations import mutated
from tests.fuzz.trial import INTERNALS, allowing, try_rules
from tests.strategies import seeds

TABLE = """game "Fuzz"
players red, blue
board 3 by 3
links road = a1-b1 -> b2
zone deck holds 3
zone hand holds 2 per player
enum Suit = clubs as "c", hearts
piece stone(value = 1, aim = north) letters "xo"
neutral piece wall
option size = 2
var tally = 0
var ko = nothing in board
var purse per player = 1
let same(it) = it
rule tidy(it): remove stone
setup: place my stone at a1 | deck1
fallback move wait
"""
# Something of every type, constant and not.
ATOMS = [
    *["0", "1", "-1", "2", "64", "9223372036854775807", "size", "tally", "purse", "true", "(tally == 0)", "nothing"],
    *["a1", "b2", "ko", "deck1", "hand1", "red", "me", "a1.owner", "clubs", "Suit", "players", "{}", "{1, 2}"],
    *["(1..3)", "(tally..2)", "board", "mine", "stone", "deck", "hand", "hand(blue)", "kind(wall)", "a1.kind"],
    *["{stone, wall}", "north", "adjacent", "forward", "a1.aim", "road", "slide(north, empty)"],
    *["[]", "[1, tally]", "[a1, ko]", "[north, east]", "[{}, mine]", "[nothing]", "{nothing}", "wait"],
]
OPERATORS = ["+", "-", "*", "/", "%", "|", "&", "..", "==", "!=", "<", "in", "not in", "is", "of", "as", "and", "or"]
STATEMENTS = [
    *['say "{ ? }"'] * 6,
    *["require ?", "choose it in ?", "given it in ?\n    choose to in ?", "roll it in ?", "next ?", "retire ?"],
    *['let it = ?\n    set it = ?\n    say "{it}"', 'for it in ? by ?: say "{it}"', "as ?: set purse = 2"],
    *["set tally = ?", "set ko = ?", "set a1.aim = ?", "set (?).value = 3", "do tidy(?)", "remove ?", "shuffle ?"],
    *["place (?) stone at ?", "place wall in ?", "move ? -> ?", "swap ?, ?", "deal ? from ? to ?", "show ? to ?"],
    *["convert ? to ?", "hide ?\n    shuffle ?", 'choose it in ? written "{ ? }"', "let it = ?\n    place it at b1"],
    *['let it = ?\n    remove b1\n    choose to in board\n    say "{it}"', "may: choose it in ?"],
]
DECLARATIONS = [
    *["var extra = ?", "var extra per player = (?) in (?)", "option extra = (?) in (?)", "score = ?", "hint = ?"],
    *["end done when turns > 1: ? wins", "end done when ?", "invariant holds: change(?) == before(?)"],
    *['piece king(rank = (?)) shown "{rank}"\nextend setup: place king at c3', 'example "it": expect ?'],
    *["replace board ? by 3", "replace board 3 by 3 without ?", "replace zone deck holds ?"],
    *["replace let same(it) = ? when ?", "replace players red, blue seating ?"],
]


def expression(chance, depth):
    """Well formed, of whatever types."""

    def part():
        return expression(chance, depth - 1)

    if depth <= 0 or chance.random() < 0.3:
        return chance.choice(ATOMS)
    builtin = chance.choice([entry for entry in BUILTINS.values() if entry.parameters])
    forms = [
        lambda: f"({part()} {chance.choice(OPERATORS)} {part()})",
        lambda: f"({part()} {chance.choice(OPERATORS)} {part()})",
        lambda: f"{builtin.name}({', '.join(part() for _ in builtin.parameters)})",
        lambda: f"{builtin.name}({', '.join(part() for _ in builtin.parameters)})",
        lambda: f"{chance.choice(list(REDUCERS))}({chance.choice(['it', part()])} for it in {part()})",
        lambda: f"({part()} if {chance.choice(['true', 'tally > 0'])} else {part()})",
        lambda: f"({part()}).{chance.choice([*MEMBERS, 'value'])}",
        lambda: chance.choice([" { ? } ", " { ?, ? } ", "[?, ?]", "(?)[?]", "same(?)", " { it in ? where ? } "]),
    ]
    return re.sub(r"\?", lambda _: part(), chance.choice(forms)())


def mixed_types(chance):
    form = chance.choice([f"move go:\n    {statement}" for statement in STATEMENTS] + DECLARATIONS)
    return re.sub(r"\?", lambda _: expression(chance, chance.choice([0, 0, 1, 1, 2])), form)


@examples(400)
@given(seeds)
def test_well_formed_rules_of_any_types(seed):
    text = mixed_types(random.Random(seed))
    note(text)
    try_rules(TABLE + text)


@cache
def grammar():
    """Each rule's expansions, shortest first, and each keyword's text."""
    text = (Path(rulespec.__file__).parent / "syntax" / "grammar.lark").read_text(encoding="utf-8")
    lark, rules = Lark(text, start="declaration", parser="lalr"), defaultdict(list)
    for rule in sorted(lark.rules, key=lambda rule: len(rule.expansion)):
        rules[rule.origin.name].append([symbol.name for symbol in rule.expansion])
    return rules, {terminal.name: terminal.pattern.value for terminal in lark.terminals}


def derived(symbol, chance, depth):
    rules, keywords = grammar()
    if symbol in ("expression", "range", "disjunction") and chance.random() < 0.8:
        return [expression(chance, 0)]
    if symbol in rules:
        operator_level = len(rules[symbol][0]) == 1 and len(rules[symbol]) < 4 and chance.random() < 0.7
        expansion = rules[symbol][0] if depth < 0 or operator_level else chance.choice(rules[symbol])
        return [word for part in expansion for word in derived(part, chance, depth - 1)] if depth > -30 else ["a1"]
    samples = {
        "NAME": ["it", "extra", "tally", "stone", "red", "wait", "tidy", "same", "road", "Suit", "a1", "b1", "move"],
        "NUMBER": ["0", "1", "3"],
        "STRING": ['"hex"', '"{tally}"', '"ab"', '""', '"-"', '"wait"'],
    }
    return [
        symbol
        if symbol.startswith(("_NEWLINE", "_INDENT", "_DEDENT"))
        else chance.choice(samples.get(symbol) or [keywords[symbol]])
    ]


def laid_out(words):
    lines, level = [[]], 0
    for word in words:
        level += (word == "_INDENT") - (word == "_DEDENT")
        if word == "_NEWLINE":
            lines.append([])
        elif word not in ("_INDENT", "_DEDENT"):
            lines[-1].append(word if lines[-1] else "    " * level + word)
    return "\n".join(map(" ".join, lines))


@examples(300)
@given(seeds)
def test_declarations_drawn_from_the_grammar(seed):
    chance = random.Random(seed)
    start = chance.choice(["declaration", "definition", "definition", "routine", "routine"])
    text = chance.choice(["", "", "replace ", "extend "]) * (start != "declaration")
    text += laid_out(derived(start, chance, 12))
    note(text)
    try_rules(TABLE + text)


@cache
def samples():
    paths = [*sorted(sources.LIBRARY.glob("*.game")), *sorted(FOLDER.glob("[!v]*.game"))]
    return [re.sub(r"(?m)^ *#.*\n", "", path.read_text(encoding="utf-8")) for path in paths]


@examples(80)
@given(seeds)
def test_games_with_a_few_slips(seed):
    chance = random.Random(seed)
    text = mutated(chance.choice(samples()), chance, [*BUILTINS, *ATOMS])
    note(text)
    try_rules(text)


# A message quotes its input, and Hypothesis draws words from the parser's own source.
texts = st.text().filter(lambda text: not INTERNALS.search(text))


@examples(100)
@given(texts, st.sampled_from(["", TABLE, TABLE + 'move go: say "', TABLE + "score = "]))
def test_any_text(text, start):
    try_rules(start + text)


@examples(50)
@given(st.binary(), st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", TABLE.encode()]))
def test_any_bytes(tmp_path, data, start):
    (tmp_path / "any.game").write_bytes(start + data)
    with allowing(rulespec.RulesError, "a diagnostic"):
        assert rulespec.load(tmp_path / "any.game").title == "Fuzz"

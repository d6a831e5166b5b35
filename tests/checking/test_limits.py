"""Each limit holds at its value, and is refused just past it."""

import pytest

import rulespec
from rulespec import limits
from rulespec.checking import names as name_table
from rulespec.checking.context import Checker
from rulespec.lowering import expressions as lowering
from rulespec.program import evaluator
from rulespec.syntax import parser
from tests.tiny import TABLE, after, listed, one_move

HEAD = 'game "Large"\nmove wait\n'
ONE = HEAD + "players red\n"
WAIT = TABLE.format(players="red") + "move wait\n"


def names(stem, count):
    return [f"{stem}_{number}" for number in range(count)]


def nested_blocks(depth):
    return "move go:\n" + "".join(" " * level + "if n == 0:\n" for level in range(1, depth)) + " " * depth + "set n = 1"


def nested_lists(depth, form):
    return "".join(f"let f_{k + 1} = {form.format(k)}\n" for k in range(depth))


SIZES = {
    "players": (8, lambda k: HEAD + "players " + ", ".join(names("seat", k))),
    "width": (26, lambda k: ONE + f"board {k} by 26"),
    "height": (26, lambda k: ONE + f"board hex 26 by {k}"),
    "kinds": (64, lambda k: ONE + "".join(f"piece {name}\n" for name in names("kind", k))),
    "enum": (256, lambda k: ONE + "enum Many = " + ", ".join(names("value", k))),
    "extended enum": (256, lambda k: ONE + "enum Many = one\nextend enum Many = " + ", ".join(names("value", k - 1))),
    "zone": (1024, lambda k: ONE + f"zone deck holds {k}"),
    "cells": (4096, lambda k: HEAD + f"players aa, bb, cc, dd\nboard {k - 4088} by 1\nzone hand holds 1022 per player"),
    "brackets": (100, lambda k: WAIT + "score = " + "(" * k + "n" + ")" * k),
    "calls": (100, lambda k: WAIT + "score = " + "abs(" * k + "n" + ")" * k),
    "operators": (1500, lambda k: WAIT + "score = n" + " + n" * k),
    "lists in lists": (100, lambda k: WAIT + "let f_0 = n\n" + nested_lists(k, "[f_{0}]") + f"score = count(f_{k})"),
    "blocks": (100, lambda k: WAIT + nested_blocks(k)),
}


@pytest.mark.parametrize("what", SIZES)
def test_a_size(what):
    most, source = SIZES[what]
    state = rulespec.loads(source(most)).start()
    state = state.play(state.moves()[-1])
    assert state.game.position(state.text()).scores == state.scores
    with pytest.raises(rulespec.RulesError) as caught:
        rulespec.loads(source(most + 1))
    assert f"{most:,}" in caught.value.diagnostics[0].message + caught.value.diagnostics[0].hint


def test_a_file_of_one_megabyte(tmp_path):
    path = tmp_path / "large.game"
    path.write_text((ONE + "#").ljust(2**20, "x"))
    assert rulespec.load(path).title == "Large"
    path.write_text((ONE + "#").ljust(2**20 + 1, "x"))
    with pytest.raises(rulespec.RulesError, match="1 MB"):
        rulespec.load(path)


@pytest.mark.parametrize("link", ['game "Link" extends "{}"', 'include "{}"'])
def test_a_chain_of_32_files(tmp_path, link):
    def load(length):
        is_game = link.startswith("game")
        texts = [link.format(f"file{number + 1}") for number in range(length - 1)] + [ONE if is_game else ""]
        for number, text in enumerate(texts):
            (tmp_path / f"file{number}.game").write_text(text if number or is_game else ONE + text)
        return rulespec.load(tmp_path / "file0.game")

    assert load(32).players == ("red",)
    with pytest.raises(rulespec.RulesError, match="32"):
        load(33)


def test_files_that_each_include_the_next_twice_are_read_once(tmp_path):
    for number in range(30):
        (tmp_path / f"file{number}.game").write_text(f'include "file{number + 1}"\n' * 2)
    (tmp_path / "file30.game").write_text("score = 5")
    (tmp_path / "main.game").write_text(ONE + 'include "file0"')
    assert rulespec.load(tmp_path / "main.game").start().scores == {"red": (5,)}


def test_a_million_rounds_between_two_steps():
    assert after(one_move("for k in 1..1000000: set n = k"), "go").variables["n"] == 1_000_000


@pytest.mark.parametrize(
    "body",
    [
        "for k in 1..1000001: set n = k",
        "set n = sum(k for k in n..9000000000000000000)",
        "set n = count(count(j for j in n..2000) for k in n..2000)",
        "for k in n..9000000000000000000 by -k: set n = k",
        "set n = count({k in n..9000000000000000000 where false})",
        "while true:\n    may: choose c in stone",
    ],
)
def test_more_rounds_are_refused(body):
    with pytest.raises(rulespec.RulesError, match="1,000,000"):
        after(one_move(body), "go")


@pytest.mark.parametrize(
    "body",
    [
        "choose k in 1..9000000000000000000",
        "choose k in 1..9000000000000000000\nrequire k < 0",
        "given k in 1..9000000000000000000\nrequire k < n",
        "choose k in 1..2000\nchoose j in 1..2000",
    ],
)
def test_more_than_a_million_candidates_are_refused(body):
    with pytest.raises(rulespec.RulesError, match="1,000,000"):
        after(one_move(body)).moves()


@pytest.mark.parametrize(
    "layers",
    [
        "let worth = 0\n" + "replace let worth = inherited + 1 when n == 0\n" * 100 + "move go: set n = worth",
        "let worth(k) = k\n" + "replace let worth(k) = inherited + 1 when k == 0\n" * 100 + "move go: set n = worth(n)",
        "rule work\n" + "replace rule work when n == 0:\n do inherited\n set n = n + 1\n" * 100 + "move go: do work",
        "rule work\n" + "extend rule work when n >= 0: set n = n + 1\n" * 100 + "move go: do work",
        "pattern ray = north\n"
        + "replace pattern ray = inherited | slide(east, empty) when n == 0\n" * 100
        + "move go: set n = 97 + count(ray of a1)",
    ],
    ids=["let", "let with a parameter", "rule", "extension", "path pattern"],
)
def test_a_hundred_layers_do_not_double_the_work(layers):
    assert after(layers, "go").variables["n"] == 100


def test_a_hundred_layers_of_a_rule_that_asks():
    rules = "rule ask: choose k in 1..2\n" + "replace rule ask when n == 0:\n do inherited\n require n == 0\n" * 100
    assert listed(after(rules + "move go: do ask")) == "1 2"


DOUBLING = {
    "let": "let f_0 = n\n"
    + "".join(f"let f_{k + 1} = max(f_{k}, f_{k})\n" for k in range(60))
    + "move go: set n = f_60",
    "rule": "rule f_0: set n = 1\n"
    + "".join(f"rule f_{k + 1}:\n do f_{k}\n do f_{k}\n" for k in range(60))
    + "move go: do f_60",
    "list": "let f_0(k) = 1\n"
    + "".join(f"let f_{k + 1}(k) = f_{k}([k, k])\n" for k in range(60))
    + "score = f_60(n) / n"
    "\nmove go\nend done when turns > 0",
}


@pytest.mark.parametrize("what", DOUBLING)
def test_definitions_that_double_sixty_times_end_in_a_message(what):
    with pytest.raises(rulespec.RulesError):
        after(DOUBLING[what], "go")


@pytest.mark.parametrize(
    "body",
    [
        "set n = " + " + ".join(["n", *"1" * 500]),
        "set n = " + " else ".join(f"{k} if n == {500 - k}" for k in range(1, 500)) + " else 500",
        "if n == 1: set n = 0\n" + "elif n == 2: set n = 0\n" * 500 + "else: set n = 500",
        "set n = n + 1\n" * 500,
        "require " + " and ".join(["n == 0"] * 500) + "\nset n = 500",
        "".join(f"let k_{k + 1} = {f'k_{k}' if k else 'n'} + 1\n" for k in range(500)) + "set n = k_500",
        "".join(" " * k + f"for k_{k} in n..n:\n" for k in range(90)) + " " * 90 + "set n = 500",
        "set n = " + "sum(" * 90 + "500" + " for k in n..n)" * 90,
    ],
    ids=["sum", "conditional", "elif", "statements", "and", "locals", "loops", "comprehensions"],
)
def test_a_long_or_deep_rule_plays(body):
    assert after(one_move(body), "go").variables["n"] == 500


def test_a_step_of_many_choices():
    assert listed(after(one_move("choose k in 1..1\n" * 200))) == ":".join("1" * 200)


@pytest.mark.parametrize(
    "text", ["-" * 20_000 + "n", "n" + " + n" * 20_000, "[" * 20_000, "9" * 20_000, "n" + ".row" * 9000]
)
def test_an_endless_expression_is_refused_in_a_short_message(text):
    with pytest.raises(rulespec.RulesError) as caught:
        rulespec.loads(f"{WAIT}score = {text}")
    assert len(str(caught.value)) < 2000


def test_a_list_of_a_million_items():
    rules = WAIT + "let f_0 = 1\n" + nested_lists(7, "[" + "f_{0}, " * 10 + "]")
    with pytest.raises(rulespec.RulesError, match="1,000,000 items") as caught:
        rulespec.loads(rules)
    assert caught.value.diagnostics[0].span.text.startswith("[f_6")


@pytest.fixture
def work(monkeypatch):
    """Counts the calls of a function, given as its owner and its name."""

    def count(owner, name):
        calls, function = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: calls.append(None) or function(*arguments))
        return calls

    return count


def branching(depth, arguments=("k * 2", "k * 2 + 1"), rule=False):
    one, other = arguments
    if rule:
        layers = (f"rule f_{k + 1}(k):\n do f_{k}({one})\n do f_{k}({other})\n" for k in range(depth))
        return f"{WAIT}rule f_0(k): set n = k\n{''.join(layers)}move go: do f_{depth}(1)"
    layers = (f"let f_{k + 1}(k) = f_{k}({one}) + f_{k}({other})\n" for k in range(depth))
    return f"{WAIT}let f_0(k) = k + n\n{''.join(layers)}score = f_{depth}(1)"


@pytest.mark.parametrize("rule", [False, True])
def test_rules_that_will_grow_too_large_are_refused_before_they_have(monkeypatch, work, rule):
    monkeypatch.setattr("rulespec.checking.context.SIZE_TO_LOOK_AHEAD", 500)
    checked = work(Checker, "descend")
    with pytest.raises(rulespec.RulesError, match="500,000 expressions"):
        rulespec.loads(branching(16, rule=rule))
    assert len(checked) < 1000


def test_rules_that_stay_within_the_size_are_not_refused_early(monkeypatch, work):
    checked = work(Checker, "descend")
    rulespec.loads(branching(7))
    monkeypatch.setattr("rulespec.checking.context.SIZE_TO_LOOK_AHEAD", 100)
    monkeypatch.setattr(limits, "EXPANDED_SIZE", len(checked) + 20)
    rulespec.loads(branching(7))


def test_calls_that_repeat_their_constants_are_shared(monkeypatch):
    monkeypatch.setattr("rulespec.checking.context.SIZE_TO_LOOK_AHEAD", 100)
    assert rulespec.loads(branching(30, ("k", "k + 1"))).players == ("red",)


@pytest.mark.parametrize("chain", ["n" + " + n" * 20_000, "- " * 40_000 + "n"], ids=["left", "right"])
def test_an_endless_chain_is_not_parsed_to_its_end(work, chain):
    parsed = work(parser, "free_unless_expected")
    with pytest.raises(rulespec.RulesError, match="1,500"):
        rulespec.loads(f"{WAIT}score = {chain}")
    assert len(parsed) < 15_000


@pytest.mark.parametrize("form", ["let a_{0} = b_{0}\n", "b_{0}, "], ids=["declarations", "one list"])
def test_checking_stops_at_fifty_errors(work, form):
    looked_up = work(name_table, "unknown")
    text = "".join(form.format(k) for k in range(300))
    with pytest.raises(rulespec.RulesError) as caught:
        rulespec.loads(WAIT + (text if "let" in form else f"score = max({text})"))
    assert len(caught.value.diagnostics) == len(looked_up) == 50


def test_a_constant_of_too_many_rounds_is_refused_before_they_run(work):
    added = work(evaluator, "operate")
    with pytest.raises(rulespec.RulesError, match="1,000,000 rounds"):
        rulespec.loads(WAIT + "option size = sum(k for k in 0..1000000)")
    assert len(added) < 100


def test_a_long_list_is_written_out_once_however_often_it_is_searched(work):
    compared = work(lowering, "equal")
    rules = f"let evens = {list(range(0, 200, 2))}\n" + one_move("if n in evens: set n = n + 99\n" * 20)
    assert after(rules, "go").variables["n"] == 99
    assert len(compared) < 200

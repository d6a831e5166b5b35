"""How a step is written, and how freely it is read."""

import pytest

import rulespec
from tests.tiny import after, listed, one_move


@pytest.mark.parametrize(
    ("sets", "expected"),
    [
        (["a1", "c3"], "a1c3"),
        (["a1", "c3", "{hearts}"], "a1c3hearts"),
        (["c3", "{2}"], "c3:2"),
        (["{2}", "c3"], "2:c3"),
        (["{clubs}", "c3"], "clubs:c3"),
        (["hand2", "c3"], "hand2:c3"),
        (["c3", "hand2"], "c3hand2"),
        (["players"], "red blue"),
        (["-2..-1", "{0}"], "-2:0 -1:0"),
        (["b2", "-1..-1"], "b2:-1"),
        (["west | north | offset(1, 2) | offset(0, -2)"], "north 1,2 0,-2 west"),
        (["b2", "north | offset(-1, 2)"], "b2north b2:-1,2"),
        (["stone"], "hand1 blue.hand1"),
        (["c3", "hand(blue)"], "c3blue.hand1"),
    ],
)
def test_a_step_is_its_choices_in_order(sets, expected):
    body = "\n".join(f"choose x_{index} in {members}" for index, members in enumerate(sets))
    state = after(one_move(body) + "setup:\n    for p in players: place stone in hand(p)")
    assert listed(state) == expected
    assert [state.play(text).steps for text in expected.split()] == [(text,) for text in expected.split()]


def test_written_is_read_before_the_effects_and_names_only_the_first_step():
    rules = """
        setup: place stone(value = 7) at a1
        move go written "{c.value}{suit}":
            choose c in stone
            choose suit in Suit
            remove c
            choose d in {b1, c1}
    """
    assert listed(after(rules)) == "7clubs 7hearts"
    assert listed(after(rules, "7clubs")) == "b1 c1"


def test_only_steps_that_read_alike_get_their_moves_names():
    rules = "move put: choose c in {a1, b1}\nmove take: choose c in {b1, c1}"
    assert listed(after(rules)) == "a1 put:b1 take:b1 c1"
    assert after(rules).play("take b1").steps == ("take:b1",)
    with pytest.raises(rulespec.AmbiguousMoveError, match="put:b1 or take:b1"):
        after(rules).play("b1")


def test_names_that_differ_only_in_case_can_each_be_played():
    state = after("enum Size = big, BIG\n" + one_move("choose size in Size"))
    assert [state.play(text).steps for text in ("big", "BIG")] == [("big",), ("BIG",)]
    with pytest.raises(rulespec.AmbiguousMoveError):
        state.play("Big")


@pytest.fixture(scope="module")
def expansao():
    return rulespec.load("expansao").start()


@pytest.mark.parametrize(
    "text",
    [
        *["A7C5", "a7 c5", "a7,c5", "a7, c5", "a7-c5", "a7 - c5", "a7->c5", "jump a7c5", "jump:a7c5", "JUMP A7-C5"],
        *[" a7c5\r\n", "a7\tc5", "a7\u00a0c5", "a7\u2013c5", "\ufeffa7c5", "\ufeff a7c5", "ａ７ｃ５", "a7c5\u200b"],
    ],
)
def test_a_step_is_read_however_it_is_typed(expansao, text):
    assert expansao.play(text).steps == ("a7c5",)


@pytest.mark.parametrize("text", ["b6", "a7b6", "a7-b6", "clone b6", "clone a7 b6"])
def test_a_given_may_be_typed(expansao, text):
    assert expansao.play(text).steps == ("b6",)


@pytest.mark.parametrize("text", ["g1b6", "a7a4", "d4", "jump b6", "clone a7c5", "pass", "b6 b2", "c5a7"])
def test_an_illegal_step_says_what_is_legal(expansao, text):
    with pytest.raises(rulespec.IllegalMoveError, match=r"red can play|whole step"):
        expansao.play(text)


@pytest.mark.parametrize("text", ["", "  ", "z9", "b66", "hello", "b6$", "b", "\x1b[2J"])
def test_text_that_is_no_step_is_unreadable(expansao, text):
    with pytest.raises(rulespec.UnreadableMoveError, match="red can play") as caught:
        expansao.play(text)
    assert str(caught.value).isprintable()


def test_the_steps_of_a_turn_may_come_together():
    rules = one_move("choose c in rows(1)\nplace stone at c\nchoose k in 1..12\nset n = k\nmay: choose d in rows(3)")
    for text in ("b1 12 a3", "b1:12:a3", "B1, 12, A3"):
        assert after(rules).play(text).steps == ("b1", "12", "a3")
    assert after(rules).play("b1 1").steps == ("b1", "1")


def test_a_number_is_not_cut_in_two():
    with pytest.raises(rulespec.RulespecError, match="12"):
        after(one_move("choose x in 1..2\nchoose y in 1..2")).play("12")


def test_a_decomposed_accent_is_read():
    assert after("move avançar").play("avanc\u0327ar").steps == ("avançar",)


def test_a_long_turn_is_read_in_one_go():
    rules = one_move("set n = 0\nwhile n < 40:\n    given k in 1..2\n    choose d in board\n    set n = n + 1")
    assert len(after(rules).play("go " + "a1 " * 40).steps) == 41

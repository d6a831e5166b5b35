"""`as "x"`, `blank`, and `written` on a choice."""

import pytest

from tests.tiny import after, listed, one_move

SPELT = """
enum Side = (long as "Q", short as "K",)
piece queen(side = long) as "q" shown "{side}"
var rights = Side blank "-"
var ko = nothing in board blank "-"
"""
PICK = SPELT + one_move('choose k in {queen, stone}\nchoose s in Side\nplace queen(side = s) at a1\nsay "{k} {s}"')


def test_steps_and_pieces_use_spellings_and_the_log_uses_names():
    assert listed(after(PICK)) == "stone:Q stone:K q:Q q:K"
    assert after(PICK).moves()[3].choices == {"k": "queen", "s": "short"}
    state = after(PICK, "q:K")
    assert (state.log, state.piece_at("a1").shown) == (("queen short",), "K")
    assert state.piece_at("a1").attributes == {"side": "short"}


@pytest.mark.parametrize("text", ["q:K", "queen short", "Q k"])
def test_input_takes_spellings_and_names(text):
    assert after(PICK).play(text).steps == ("q:K",)


@pytest.mark.parametrize(
    ("typed", "written"),
    [("QK -", "QK -"), ("KQ a1", "QK a1"), ("- nothing", "- -"), ("{short} -", "K -"), ("{} -", "- -")],
)
def test_position_text_runs_one_character_spellings_together(typed, written):
    assert after(PICK).game.position(f"3/3/3 red 0 {typed}").text().startswith(f"3/3/3 red 0 {written} ")


CARDS = "setup:\n for k in [7, 9]: place stone(value = k) in hand\n" + one_move(
    'set n = 1\nchoose card in hand written "#{card.value}"\nchoose to in {a1}\nmove card -> to'
)


def test_a_choice_may_have_its_own_text_in_any_step():
    assert listed(after(CARDS, "go")) == "#7:a1 #9:a1"
    assert after(CARDS, "go").play("hand2 a1").steps == ("go", "#9:a1")


def test_doubled_braces_are_braces():
    assert after('move go: say "{{n}} is {n}"', "go").log == ("{n} is 0",)

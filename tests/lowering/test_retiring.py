"""Players who drop out."""

import pytest

import rulespec
from tests.tiny import after, one_move

THREE = "red, blue, green"
OUT = one_move("choose p in players\nretire p") + "move wait\n"


@pytest.mark.parametrize(
    ("rules", "steps", "player"),
    [
        (OUT, "blue", "green"),
        (OUT, "red wait wait", "blue"),
        (OUT, "blue red", "green"),
        (OUT + "extend move go: next p", "green", "red"),
        (OUT + "setup: retire red", "", "blue"),
        (OUT + "play:\n turn\n retire me\n turn", "wait", "green"),
    ],
)
def test_the_turn_passes_over_them(rules, steps, player):
    assert after(rules, steps, THREE).player == player


@pytest.mark.parametrize(
    ("ending", "results"),
    [
        ("\nscore = 9 if me == blue else 1 if me == red else 0", "win loss loss"),
        ("\nscore = 0", "win loss win"),
        (": draw", "draw loss draw"),
        (": red loses", "loss loss win"),
        (": blue wins", "loss win loss"),
    ],
)
def test_they_lose_unless_an_end_names_them(ending, results):
    assert " ".join(after(f"{OUT}end done when turns == 1{ending}", "blue", THREE).results.values()) == results


def test_the_last_one_playing_wins_by_the_scores():
    assert after(OUT + "end alone when count(playing) == 1", "blue red", THREE).winner == "green"


def test_a_game_that_everybody_has_left_needs_an_end():
    assert after(OUT + "end deserted when none(playing)", "blue red").results == {"red": "loss", "blue": "loss"}
    with pytest.raises(rulespec.PlayError, match="retired"):
        after(OUT, "blue red")


def test_position_text_holds_who_has_retired():
    state = after(OUT + "end left when me not in playing", "green wait", THREE)
    assert "~retired={green}" in state.text()
    assert state.game.position(state.text()) == state

"""`repetitions` and `clock var`."""

import pytest

from tests.tiny import after, tiny

COUNT = "\nscore = repetitions"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("move go", [1, 1, 2, 2, 3]),
        ("move go: next me", [1, 2, 3, 4, 5]),
        ("move go: set n = n + 1", [1, 1, 1, 1, 1]),
        ("clock var ticks = 0\nmove go: set ticks = ticks + 1", [1, 1, 2, 2, 3]),
        ("setup: place stone at a1\nmove go:\n swap a1, b1\n next me", [1, 1, 2, 2, 3]),
        ("setup: place stone at a1\nmove go:\n set a1.value = (a1.value + 1) % 3\n next me", [1, 1, 1, 2, 2]),
        ("move go:\n place stone in hand\n remove hand2", [1, 1, 1, 1, 2]),
        ("move go: roll die in 1..6", [1, 1, 2, 2, 3]),
    ],
)
def test_how_often_a_position_has_stood(rules, expected):
    assert [after(rules + COUNT, "go " * turns).scores["red"][0] for turns in range(5)] == expected


def test_an_end_sees_the_position_that_the_turn_made():
    assert [after("move go\nend again when repetitions == 2", steps).over for steps in ("go", "go go")] == [False, True]


def test_position_text_starts_a_new_history():
    state = after("move go" + COUNT, "go go go go")
    assert tiny("move go" + COUNT).position(state.text()).scores["red"] == (1,)

"""`planned` moves and `prefer`."""

import pytest

from tests.tiny import after, listed, one_move

TWO_STEPS = "choose x in 1..4\nset n = x\nchoose y in x..3\nset n = n + y\n"


def planned(body):
    return "planned " + one_move(body) + "fallback move rest\n"


@pytest.mark.parametrize(
    ("body", "steps", "expected"),
    [
        (TWO_STEPS, "", "1 2 3"),
        (TWO_STEPS + "require n == 4", "", "1 2"),
        (TWO_STEPS + "require n == 4", "1", "3"),
        (TWO_STEPS + "choose z in 5..n", "", "2 3"),
        (TWO_STEPS + "choose z in 5..n", "2", "3"),
        (TWO_STEPS + "require n > 9", "", "rest"),
        (TWO_STEPS + "prefer n", "", "3"),
        (TWO_STEPS + "prefer -n", "", "1"),
        (TWO_STEPS + "prefer y", "", "1 2 3"),
        (TWO_STEPS + "prefer y", "1", "3"),
        (TWO_STEPS + "prefer y\nprefer -x", "", "1"),
        (TWO_STEPS + "prefer n\nrequire n < 5", "", "1 2"),
        ("set n = 1\nmay:\n    set n = 2\n    choose c in stone\nchoose k in 1..2", "go", "1 2"),
        ("set n = 1\nmay: prefer 1", "go", "yes"),
        ("given k in 1..3\nchoose x in k..3\nprefer x % 2", "", "1 3"),
    ],
)
def test_only_steps_toward_a_best_whole_turn_are_offered(body, steps, expected):
    assert listed(after(planned(body), steps)) == expected


def test_planned_moves_compete_and_others_do_not():
    assert listed(after("planned move low: prefer 1\nmove plain\nplanned move high: prefer 2")) == "plain high"


def test_a_forced_move_that_cannot_be_finished_forces_nothing():
    assert listed(after("forced planned " + one_move("set n = 1\nchoose c in stone") + "move wait")) == "wait"


def test_can_move_looks_ahead_too():
    rules = planned("set n = 1\nchoose p in {me} - {red}") + "score = 1 if can_move(me) else 0"
    assert after(rules).scores == {"red": (0,), "blue": (1,)}


def test_each_turn_starts_with_no_worth():
    rules = planned("choose x in 1..2\nprefer 5\nchoose y in 1..2")
    assert after(rules, "1 1 2 2") == after(rules)

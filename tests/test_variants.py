"""What `extend` and `replace` do to the steps of a move."""

import pytest

from tests.tiny import after, listed

PICK = 'move go written "#{k}": choose k in 1..2\nmove wait\n'


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("extend move go: require k == 2", "#2 wait"),
        ('extend move go written "{k}{suit}": choose suit in Suit', "1clubs 1hearts 2clubs 2hearts wait"),
        ("extend forced move go: set n = k", "#1 #2"),
        ("replace move go: do inherited", "1 2 wait"),
        ("replace move go:\n choose suit in {clubs}\n do inherited", "clubs:1 clubs:2 wait"),
        ("replace fallback move go: do inherited", "wait"),
        ("move extra\nreplace move go", "go wait extra"),
        (
            "rule ask: choose j in 3..4\nextend rule ask when j == 3: choose m in {5}\nmove more: do ask",
            "#1 #2 wait 3:5 4",
        ),
    ],
)
def test_the_steps_after_a_change(change, expected):
    assert listed(after(PICK + change)) == expected


def test_an_extension_keeps_a_move_forced():
    assert listed(after("move wait\nforced move go\nextend move go: set n = 1")) == "go"


def test_inherited_takes_other_arguments():
    rules = "let worth(k) = k * 10\nreplace let worth(k) = inherited(k + 1) + inherited\nmove go: set n = worth(1)"
    assert after(rules, "go").variables["n"] == 30

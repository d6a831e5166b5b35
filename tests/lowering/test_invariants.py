"""When an invariant is checked, with whom as `me`, and what `before` and `change` give."""

import pytest

from _rulespec.api.game import rules_of
from _rulespec.testing.runner import examine
from tests.tiny import tiny

RULES = """
var purse per player = 0
move earn:
    set purse = purse + 1
    choose c in empty & a1 | empty & b1
    place my stone at c
    set purse = purse + 1
move rest: set n = n + 1
end done when count(stone) + n == 2
score = purse
"""


@pytest.mark.parametrize(
    ("invariant", "holds"),
    [
        ("after earn: change(purse) == 2 and change(purse(opponent)) == 0", True),
        (": change(purse) == 2", False),
        ("after rest: change(purse) == 0 and before(n) == n - 1", True),
        ("after rest, earn: change(n) == 1", False),
        ("after earn: count(change(mine)) == 1 and change(empty) == {} and before(mine) == {}", True),
        (": change(turns) == 1", True),
        (": turns < 2", False),
        ("at end: over and turns == 2 and score(me) == purse", True),
        ("at end: winner != me or purse == 2", True),
        ("at end: me == red", False),
        ("at end: me == blue", False),
        ("at end: winner != nothing", False),
    ],
)
def test_an_invariant(invariant, holds):
    assert (not examine(rules_of(tiny(f"{RULES}invariant claim {invariant}")), games=30).failures) == holds

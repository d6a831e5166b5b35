"""Induction proves a true invariant, and not the false one beside it, which a visit shows to be broken."""

import time

import pytest

from _rulespec.api.game import rules_of
from _rulespec.engines.symbolic.induction import induct
from _rulespec.testing.proof.visiting import visit
from tests.tiny import tiny

COUNT_UP = "move go: set n = n + 1\n"
CASES = {
    "a counter": (COUNT_UP, ": n > 0", ": n < 40"),
    "overflow ends the game, and does not wrap round": ("move go: set n = 2 * n + 1", ": n > 0", f": n < {2**63 - 1}"),
    "division rounds down": ("move go: set n = n - 1", ": n % 4 >= 0", ": n > -9 or (n / 4) * 4 >= n"),
    "an error on one side of an or": (
        "move go:\n    choose k in 0..2\n    set n = k if k == 0 or 6 / k > 4 else 7",
        ": n != 2",
        ": n != 0",
    ),
    "a die": ("move go:\n    roll k in 1..6\n    set n = k", ": n in 1..6", ": n != 6"),
    "a shuffle": (
        "setup:\n    for c in rows(1): place my stone(value = c.column) at c\nmove go: shuffle rows(1)",
        ": change(count(stone)) == 0",
        ": a1.value != 3",
    ),
    "hidden pieces": (
        "setup:\n    place my stone at a1\n    hide a1\nmove go:\n    set n = n + 1\n    if n == 9: reveal a1",
        ": none(face_down - a1)",
        ": a1 in face_down",
    ),
    "a turn of many steps": (
        "move go:\n    set n = 0\n    while n < 12:\n        choose k in 1..2\n        set n = n + k",
        ": n >= 12",
        ": n == 12",
    ),
    "a may": (
        "move go:\n    set n = 1\n    may:\n        choose k in 2..3\n        set n = k",
        ": n in 1..3",
        ": n > 1",
    ),
    "a forced move": (
        COUNT_UP + "forced move back:\n    require n == 7\n    set n = 0",
        " after go: before(n) != 7",
        " after go: n != 7",
    ),
    "a fallback": (
        "move go:\n    require n < 7\n    set n = n + 1\nfallback move wait",
        " after wait: n >= 7",
        " after wait: n > 7",
    ),
    "steps outside a turn": (
        "move go: set n = turns\nplay:\n    while true:\n        choose k in 1..2\n        turn",
        ": change(turns) == 1",
        ": turns < 4 or n < 2",
    ),
    "the end of the play": (
        COUNT_UP + "play:\n    for k in 1..6: turn\n    set n = -n",
        ": change(n) == 1",
        " at end: n >= 0",
    ),
    "an end": (COUNT_UP + "end enough when n == 9: me wins", " at end: n == 9", " at end: winner == blue"),
    "an end as a lemma": (COUNT_UP + "end enough when n >= 9", ": n <= 9", ": n < 9"),
    "every piece is owned": (
        "setup: place blue stone at rows(1)\n"
        "move go:\n    choose c in occupied - mine\n    remove c\nfallback move wait",
        " after go: change(count(theirs)) == -1",
        ": any(occupied)",
    ),
    "a flood": (
        "move go:\n    choose c in empty\n    place my stone at c",
        ": none(flood(orthogonal, mine) of (mine & a1) - mine)",
        ": c3 not in flood(orthogonal, occupied) of a1",
    ),
    "retiring": (COUNT_UP + "move quit:\n    require n == 5\n    retire me", ": change(n) >= 0", ": me in playing"),
    "repetitions": ("move go: set n = 1 - n", ": repetitions > 0", ": repetitions < 4"),
    "a lemma that has no encoding": (
        "var m = 0\nmove go:\n    set m = 3\n    set n = n + 1\ninvariant square: m * m < 50",
        ": m == 3",
        ": n < 40",
    ),
    "a set that a loop may leave empty": (
        "move go:\n    let seen = {}\n    while n < 5:\n        choose c in rows(1)\n"
        "        set n = n + 1\n        set seen = rows(1) - c if n == 1 else {}\n    set n = count(seen)",
        ": n >= 0",
        ": n > 0",
    ),
    "a product with no encoding": ("var m = 2\nmove go:\n    set m = m * m\n    set n = 1", ": n == 1", ": m < 999"),
}


@pytest.mark.parametrize("case", CASES)
def test_only_the_true_invariant_is_proved(case):
    text, right, wrong = CASES[case]
    rules = rules_of(tiny(f"{text}\ninvariant right{right}\ninvariant wrong{wrong}"))
    *_, right, wrong = rules.program.invariants
    deadline = time.monotonic() + 20
    assert visit(rules, [wrong], deadline, lambda _: True, foresight=0)["wrong"].verdict == "broken"
    attempts = induct(rules.program, [right, wrong], deadline)
    assert (attempts["right"].is_proved, attempts["wrong"].is_proved) == (True, False)

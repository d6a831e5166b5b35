"""Machine code meets every error that the plain engine does, also in steps that it does not play."""

import pytest

from _rulespec.api.game import rules_of
from _rulespec.engines.native.playouts import Playouts
from tests.tiny import tiny

HEAD = 'game "Faulty"\nplayers red, blue\nboard 3 by 3\nenum Word = skip, other\nvar n = 0\nend done when turns >= 4\n'
SIMULATE, PERFT, SOLVE = ("simulate", "--games", 1), ("perft", 3), ("solve", "--memory", 1)
# Each goes wrong on the third turn only.
SAID = 'move go: say "{1 / (turns - 2)}"'
ALIKE = 'move go written "{a}{b}":\n choose a in 1..(11 if turns == 2 else 2)\n choose b in {1, 11}'
CASES = {
    "said": (SAID, "division by zero", [SOLVE]),
    "alike": (ALIKE, "both read `111`", [SIMULATE, PERFT]),
    "alike skip": (
        "move go:\n set n = 1\n may: choose w in {other, skip if turns == 2 else other}",
        "both read `skip`",
        [SIMULATE],
    ),
    "written, not picked": (
        'move go:\n choose k in 1..500 written "{k + 0 / (k * turns - 1000)}"',
        "division by zero",
        [SIMULATE],
    ),
    "tried, not picked": (
        "move go:\n choose k in 1..500\n set n = k * turns\n require 0 / (n - 1000) == 0",
        "division by zero",
        [SIMULATE],
    ),
    "written-out loop": (
        "move go:\n for i in 1..(120000 if turns == 2 else 1):\n  for j in 1..8: set n = j",
        "1,000,000 rounds",
        [SIMULATE],
    ),
    "says": ('move go:\n for i in 1..(10001 if turns == 2 else 10000): say "a"', "10,000 `say`s", [SIMULATE]),
}


@pytest.mark.parametrize("case", CASES)
def test_both_engines_stop_with_the_error(run, write, case):
    rules, words, commands = CASES[case]
    name = write(HEAD + rules)
    for command, *flags in commands:
        plain, native = (run(command, name, *flags, "--engine", engine) for engine in ("core", "native"))
        assert (plain.status, native.status, words in plain.err) == (1, 1, True)
        assert native.err.partition("after the steps")[0] == plain.err.partition("after the steps")[0]


def test_an_error_after_the_last_require_waits_until_its_step_is_played():
    state = tiny("move go:\n choose k in 0..1\n set n = k\n require n >= 0\n set n = 1 / n").start()
    assert state.play("1").variables["n"] == 1


def test_machine_code_plays_on_where_texts_are_close_but_differ():
    rules = 'move go written "{a * 1} {b}{c}":\n choose a in {1, 11}\n choose b in {1, 11}\n choose c in {a1, a2, b1}'
    batch = Playouts(rules_of(tiny(rules + "\nend done when turns == 3")).program, 0, 10).batch(range(5))
    assert (batch.games, batch.left) == (5, [])

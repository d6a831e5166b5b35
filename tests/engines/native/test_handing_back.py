"""Where machine code cannot go on, the user gets just what the plain engine gives."""

import pytest

import rulespec
from _rulespec.api.game import rules_of

TABLE = 'game "Faulty"\nplayers red, blue\nboard 3 by 3\npiece stone(value = 0)\nvar n = 0\nend done when turns >= 6\n'
FAULTS = {
    "division by zero": "move go: set n = 1 / (2 - turns)",
    "does not fit 64 bits": "move go: set n = (0 - 9223372036854775807 - 1) / (turns - 3) * 0 + n",
    "no piece on": "move go: set n = cell(turns + 1, 1).value",
    "`nothing`": "move go: swap a1, cell(turns + 1, 1)",
    "places 1 to 2": "move go: set n = [4, 5][turns * 1000000007 + 1]",
    "rounds of loops": "move go:\n    while turns == 2: set n = 1",
    "candidate steps": "move go:\n    choose k in 0..turns * 4611686018427387904\n    set n = k",
    "stuck": "move go: require turns < 2",
    "no step can answer": "move go:\n    if turns == 2: roll k in 1..1\n    require turns < 2",
}


@pytest.mark.parametrize("words", FAULTS)
@pytest.mark.parametrize("command", [("simulate", "--games", 5), ("perft", 6)], ids=lambda command: command[0])
def test_errors_read_the_same(run, write, words, command):
    name = write(TABLE + FAULTS[words])
    plain, native = (run(command[0], name, *command[1:], "--engine", engine) for engine in ("core", "native"))
    assert (native.status, native.out) == (plain.status, plain.out) == (1, "")
    assert words in native.err
    assert native.err.partition("with seed")[0] == plain.err.partition("with seed")[0]


def test_a_step_too_long_for_machine_code_is_still_played(run, write):
    rules = "rule one: choose k in 1..1\nrule ten:\n" + "    do one\n" * 10 + "move go:\n" + "    do ten\n" * 15
    state = rulespec.loads(TABLE + rules, engine="native").start()
    assert state.play(state.moves()[0]).turns == 1
    assert rules_of(state.game).engine.handed_back == 2
    assert run("simulate", write(TABLE + rules), "--games", 3, "--engine", "native", "--json").json["draws"] == 3


def test_counting_deeper_than_machine_code_recurses(run, write):
    name = write('game "Long"\nplayers red\nmove go\nend done when turns == 1000')
    assert run("perft", name, 900, "--engine", "native").out == "1\n"

"""`rulespec perft`"""

import pytest

TWO_STEPS = 'game "G"\nplayers red\nvar n = 0\nmove go:\n choose x in 1..2\n set n = n + x\n choose y in 1..3\n'


@pytest.mark.parametrize(("depth", "count"), [(0, 1), (1, 16), (2, 256), (3, 6460)])
def test_the_count_stands_alone(run, depth, count):
    assert run("perft", "ataxx", depth) == (0, f"{count}\n", "")


def test_depth_is_in_whole_turns(run, write):
    assert run("perft", write(TWO_STEPS), 2, "--divide").out == "1 18\n2 18\n36\n"
    assert run("perft", "mine.game", 2, "--divide", "--json").json == {
        "depth": 2,
        "nodes": 36,
        "divide": {"1": 18, "2": 18},
    }


def test_a_finished_game_has_no_leaves(run, write):
    name = write(TWO_STEPS + "end done when n == 2")
    assert [run("perft", name, depth).out for depth in (1, 2)] == ["6\n", "18\n"]
    assert run("perft", name, 1, "--position", "red 2").out == "0\n"


def test_options_and_a_position(run):
    assert run("perft", "hex", "--set", "size=3", 2, "--position", "x2/3/3 white").out == "56\n"


def test_a_wrong_position_exits_with_1(run):
    status, out, err = run("perft", "hex", 1, "--position", "3/3 white")
    assert (status, out) == (1, "")
    assert "2 rows" in err


def test_an_error_in_the_rules_names_the_steps(run, write):
    result = run("perft", write(TWO_STEPS + " set n = 6 / (n - 2)"), 2, "--json")
    assert (result.status, result.json["errors"][0]["message"]) == (1, "division by zero")
    assert result.json["steps"] == ["2", "1"]

"""What `rulespec test` says that a pass is worth."""

import pytest

pytestmark = pytest.mark.usefixtures("less_effort")


@pytest.mark.parametrize("engine", ["core", "native"])
def test_a_case_that_never_decided_an_invariant_is_named(cli, variant, engine):
    file = variant(
        """
        move cheat: require left > 50
        invariant small: left != 40 or turns == 0 or left < 0
        invariant either: left % 2 == 0 or left % 2 == 1
        invariant unchecked after cheat: left > 0
        """
    )
    flags = ("--games", 50, "--engine", engine, "--set", "heap=5")
    [summary] = cli("test", file, *flags, "--json").json["games"]
    undecided = [(each["name"], each["case"]) for each in summary["undecided"]]
    assert undecided == [("small", "turns == 0"), ("small", "left < 0"), ("unchecked", None)]
    text = cli("test", file, *flags).out
    assert "`small` never held only because `turns == 0`" in text
    assert "`unchecked` was never checked" in text


def test_values_that_were_hardly_tried_are_named(cli, variant):
    file = variant("replace option heap = 7 in 3..40")
    [summary] = cli("test", file, "--games", 90, "--json").json["games"]
    assert 39 in summary["hardly_tried"]["heap"]
    assert 7 not in summary["hardly_tried"]["heap"]
    assert "Hardly tried: heap = " in cli("test", file, "--games", 20).out
    assert "Hardly tried" not in cli("test", file, "--games", 20, "--set", "heap=9").out


def test_a_failure_shows_the_lines_that_ran_and_which_end_came_first(cli, variant):
    file = variant("end slow before empty_heap when left == 0: draw\ninvariant decisive at end: winner != nothing")
    lines = cli("test", file, "--games", 20).out.splitlines()
    assert any("set left = left - n" in line for line in lines)
    assert any("slow" in line and "empty_heap" in line for line in lines)


def test_a_position_that_play_did_not_reach_is_a_warning_and_no_failure(cli, variant):
    file = variant("var eggs = 0 in 0..900\nextend move take: set eggs = eggs + 1")
    run = cli("test", file, "--games", 1000, "--set", "heap=3", "--json")
    [warning] = run.json["warnings"]
    assert (run.status, run.json["failures"], warning["kind"]) == (0, [], "error")
    assert warning["position"].split()[-1] == "900"

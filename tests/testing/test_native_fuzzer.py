"""`rulespec test` and `diff` with machine code."""

from _rulespec.engines.native.emit import expressions
from rulespec.program.operations import Op

# Seven sixes come once in 279,936 games, and nothing in the state shows how near a game came.
LUCKY = """game "Lucky"
players ann
var jackpot = false
move throw:
    let sixes = 0
    for die in 1..7:
        roll pips in 1..6
        if pips == 6: set sixes = sixes + 1
    set jackpot = sixes == 7
end done when turns == 1
invariant no_jackpot: not jackpot
"""


def test_a_rare_failure_is_found_and_replays(run, write):
    name = write("mine", LUCKY)
    assert run("test", name, "--games", 300, "--engine", "core").status == 0
    report = run("test", name, "--games", 3_000_000, "--json")
    [failure] = report.json["failures"]
    assert (report.status, failure["kind"], failure["name"], failure["steps"]) == (
        1,
        "invariant",
        "no_jackpot",
        ["throw"],
    )
    write("again", LUCKY + f'example "found":\n    seed {failure["seed"]}\n    moves "throw"\n    expect not jackpot\n')
    assert "example" in [each["kind"] for each in run("test", "again.game", "--games", 1, "--json").json["failures"]]


def test_games_asked_for_are_shared_between_the_engines(run):
    [summary] = run("test", "tic_tac_toe", "--games", 50_000, "--json").json["games"]
    assert summary["played"] + summary["played_natively"] == 50_000
    assert summary["played_natively"] >= 45_000


def test_a_short_run_does_not_wait_for_the_compiler(run):
    [summary] = run("test", "tic_tac_toe", "--games", 20, "--json").json["games"]
    assert (summary["played"], summary["played_natively"]) == (20, 0)


def test_a_fault_of_the_compiler_breaks_a_law(run, write, monkeypatch):
    monkeypatch.setitem(expressions.DIRECT, Op.DIFFERENCE, lambda mask, other: mask)
    name = write("mine", 'game "Miscompiled" extends "tic_tac_toe"')
    [failure] = run("test", name, "--games", 5, "--engine", "native", "--json").json["failures"]
    assert (failure["kind"], failure["name"]) == ("law", "engines")


def test_diff_measures_with_machine_code(run):
    """The first player wins 737 of 1,260 random games of tic-tac-toe, and the misère rule exchanges the wins."""
    found = run("diff", "misere_tic_tac_toe", "--games", 200_000, "--json").json["random_play"]
    assert found["old"]["games"] == found["new"]["games"] == 200_000
    for side, label in (("old", "cross wins"), ("new", "nought wins")):
        assert abs(found[side][label]["mean"] - 737 / 1260) < 2 * found[side][label]["error"] < 0.005

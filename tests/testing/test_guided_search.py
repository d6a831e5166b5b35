"""`rulespec test` and `diff` with machine code."""

import pytest

from _rulespec.api.game import rules_of
from _rulespec.engines.native.emit import expressions
from _rulespec.engines.native.probe import ProbedRules
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search.effort import SECOND
from _rulespec.testing.search.hunter import Hunter
from rulespec.program.operations import Op
from tests.games.library import load

pytestmark = pytest.mark.usefixtures("less_effort")

# One game in 9 ** 20 opens it. Nothing but the var shows how near a game came.
LOCK = """game "Lock"
players ann
option digits = 20 in 20..20
var right = 0
move dial:
    choose digit in 1..9
    set right = right + 1 if digit == (right * right + 3) % 9 + 1 else 0
end tired when turns == 60
invariant shut: right < digits
"""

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


def test_a_fault_of_the_compiler_breaks_a_law(run, write, monkeypatch, own_cache):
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


def test_a_lock_is_picked_in_the_fewest_steps_however_many_cores_there_are(run, write):
    name = write("lock", LOCK)
    one, two = (run("test", write(f"lock{jobs}", LOCK), "--jobs", jobs, "--json").json for jobs in (1, 2))
    assert run("test", name, "--games", 100, "--engine", "core").status == 0
    assert one["failures"][0]["steps"] == two["failures"][0]["steps"] == [str((n * n + 3) % 9 + 1) for n in range(20)]
    assert one["games"][0] | {"game": "lock2"} == two["games"][0]


def test_machine_code_tries_other_options_than_the_default(run, write):
    text = LOCK.replace("option digits = 20 in 20..20", "option digits = 70 in 20..70")
    [failure] = run("test", write("lock", text), "--json").json["failures"]
    assert (failure["options"], len(failure["steps"])) == ({"digits": 20}, 20)


@pytest.mark.slow
def test_the_search_goes_on_from_an_example(run, write):
    """Nothing hints at the nine digits of the code, so only the example can lead there."""
    text = LOCK.replace("var right = 0", "var right = 0 in 0..99\nvar code = 0").replace(
        "set right = right + 1 if digit == (right * right + 3) % 9 + 1 else 0",
        "set code = (code * 9 + digit) % 1000000007\n    if code == 54481005: set right = 1\n"
        "    if right == 1 and turns == 10 and digit == 5: set right = 20",
    )
    name = write("led", text + 'example "the code":\n    moves "1 2 3 4 5 6 7 8 9"\n    expect right == 1\n')
    [failure] = run("test", name, "--json").json["failures"]
    assert (failure["name"], failure["steps"][:9], failure["steps"][10:]) == ("shut", [*"123456789"], ["5"])


def test_diff_tells_apart_rules_that_random_play_cannot(run, write):
    write("lock", LOCK.replace("invariant shut: right < digits", "end open when right == digits: me wins"))
    name = write("stiff", 'game "Stiff" extends "lock"\nreplace end open when right == digits: me loses')
    found = run("diff", name, "--json").json
    assert (found["same"], found["proved"], len(found["steps"])) == (False, False, 20)


def test_a_small_game_is_tried_whole(run):
    assert "and every other game in machine code" in run("test", "tic_tac_toe").out


@pytest.mark.parametrize("name", ["pocket_cats", "international_draughts", "superko_go", "pig"])
def test_the_games_that_a_hunter_keeps_replay_on_the_plain_engine(name):
    oracle = Oracle(rules_of(load(name)))
    root = oracle.start({}, 0)
    hunter = Hunter(root, [ProbedRules(root.rules.program)], oracle.has_chance(root), seed=1)
    hunter.hunt(SECOND // 20)
    assert not hunter.kernel.news
    milestones = dict(hunter.milestones())
    assert len(milestones) >= 3
    for event, node in milestones.items():
        if event not in oracle.editions.footprints:
            assert not hunter.replayed(node).faults
        assert event in oracle.editions.footprints

import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import rulespec
from _rulespec.folders import state_folder
from _rulespec.testing.laws import round_trips
from tests.testing.conftest import TAKE_AWAY

pytestmark = pytest.mark.usefixtures("less_effort")
BUGS = Path(__file__).parent / "bugs"
NEVER_TWO = "invariant never_two: left != 2\n"


def only_failure(cli, *arguments):
    run = cli("test", *arguments, "--json")
    (failure,) = run.json["failures"]
    assert run.status == 1
    return failure


def test_sound_rules_pass_and_leave_nothing_behind(cli, write):
    run = cli("test", "take_away.game", "--games", 30, "--json")
    assert (run.status, run.err) == (0, "")
    summary = {"game": "take_away", "ok": True, "played": 30, "played_natively": 0}
    summary |= {"unfinished": 0, "repetition": None, "never_ran": [], "guided": 0, "undecided": []}
    summary["hardly_tried"] = {"heap": [*range(3, 13)]}
    assert run.json == {"ok": True, "failures": [], "warnings": [], "games": [summary]}
    assert os.listdir() == ["take_away.game"]


def test_the_fewest_steps_come_before_the_simplest_options(cli, variant):
    failure = only_failure(cli, variant(NEVER_TWO), "--games", 30)
    assert (failure["options"], failure["steps"], failure["line"]) == ({"heap": 3}, ["1"], 2)
    assert failure["values"] == {"me": "ann", "left": "2"}


def test_defaults_are_the_simplest_options(cli, variant):
    failure = only_failure(cli, variant("invariant small: change(left) > -3"), "--games", 30)
    assert (failure["options"], failure["steps"]) == ({"heap": 7}, ["3"])


def test_an_option_that_is_set_stays_fixed(cli, variant):
    file = variant(NEVER_TWO)
    only_failure(cli, file, "--games", 30)
    failure = only_failure(cli, file, "--games", 30, "--set", "heap=11")
    assert (failure["options"], failure["steps"]) == ({"heap": 11}, ["3", "3", "3"])


def test_options_that_do_not_go_together_are_no_failure(cli, variant):
    assert cli("test", variant("option most = 5 in 1..heap\nscore = most"), "--games", 200).status == 0


def test_a_wide_range_is_shrunk_to_the_first_value_that_fails(cli, variant):
    file = variant("option prize = 1 in 0..1000\ninvariant modest: prize < 500 or left < 0")
    assert only_failure(cli, file, "--games", 400)["options"] == {"heap": 7, "prize": 500}


def test_a_range_may_be_as_wide_as_numbers_go(cli, variant):
    file = variant(f"option prize = 1 in {-(2**63) + 1}..{2**63 - 1}\nscore = prize")
    assert cli("test", file, "--games", 30).status == 0


def test_every_broken_invariant_is_named(cli, variant):
    run = cli("test", variant(NEVER_TWO + "invariant small: change(left) > -3"), "--games", 60, "--json")
    assert {(each["name"], len(each["steps"])) for each in run.json["failures"]} == {("never_two", 1), ("small", 1)}


def test_a_seed_gives_the_same_report(cli, write):
    first, second, other = (cli("test", "take_away.game", "--games", 80, "--seed", seed).out for seed in (5, 5, 6))
    assert first == second != other


def test_an_invariant_is_checked_as_the_turn_ends_and_not_after_the_play_runs_on(cli, variant):
    rules = "play:\n    turn\n    set left = 99\n    turn\ninvariant takes: change(left) in -3..-1"
    assert cli("test", variant(rules), "--games", 30).status == 0


def test_an_at_end_invariant_is_checked_for_each_player(cli, variant):
    failure = only_failure(cli, variant("invariant all_win at end: winner == me"), "--games", 30)
    assert (failure["steps"], failure["values"]["me"]) == (["3"], "bob")


def test_invariants_do_not_apply_to_a_position_that_an_example_made_up(cli, variant):
    rules = 'invariant shrinks: left < heap\nexample "huge":\n    set left = 50\n    moves "1"'
    assert cli("test", variant(rules), "--games", 10).status == 0


def test_the_example_to_paste_fails_by_itself_until_the_rules_are_mended(cli, write):
    text, out = (BUGS / "three_sixes.game").read_text(), cli("test", BUGS / "three_sixes.game").out
    block = out[out.index('example "') : out.index("To open it")]
    failures = cli("test", write("pasted", text + block), "--games", 1, "--json").json["failures"]
    assert ("example", ["throw", "throw"]) in [(each["kind"], each["steps"]) for each in failures]
    assert cli("test", write("pasted", text.replace("0..2", "0..99") + block), "--games", 1).status == 0


def test_a_failure_is_tried_first_and_forgotten_once_mended(cli, write):
    text = (BUGS / "long_fuse.game").read_text()
    file = write("fuse", text)
    assert cli("test", file, "--games", 1).status == 0
    assert "It fails after 40 steps" in cli("test", file).out
    assert "It still fails after 40 steps" in cli("test", file, "--games", 1).out
    write("fuse", text.replace("100 /", "100 *"))
    assert cli("test", file, "--games", 1).status == 0
    assert not list((state_folder() / "failures").iterdir())


def test_the_record_opens_from_any_folder(cli, variant):
    path = only_failure(cli, variant(NEVER_TWO), "--games", 30)["record"]
    record = rulespec.Record.from_json(Path(path).read_text())
    assert rulespec.load(record.file).replay(record).variables == {"left": 2}
    command = [sys.executable, "-m", "rulespec", "play", "--resume", path]
    done = subprocess.run(command, cwd=state_folder(), input="", capture_output=True, encoding="utf-8", check=True)
    assert "Left: 2" in done.stdout


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1, "records": [7]}', '{"format": 1, "records": 7}', "\udcff"])
def test_a_damaged_memory_is_passed_over(cli, variant, damage):
    file = variant(NEVER_TWO)
    memory = Path(only_failure(cli, file, "--games", 30)["record"]).with_name("remembered.json")
    memory.write_text(damage, errors="surrogateescape")
    assert only_failure(cli, file, "--games", 30)["steps"] == ["1"]


def test_an_unwritable_state_folder_only_costs_the_record(cli, variant, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", os.path.abspath("take_away.game"))
    assert only_failure(cli, variant(NEVER_TWO), "--games", 30)["record"] is None


def test_a_cycle_is_a_note(cli, variant):
    run = cli("test", variant("move wait"), "--games", 30, "--json")
    assert run.status == 0
    assert run.json["games"][0]["repetition"] == {"options": {"heap": 7}, "seed": 0, "steps": [], "cycle": ["wait"] * 2}


def test_a_game_that_never_ends_fails(cli, variant):
    file = variant("replace move take: set left = left + 1")
    failure = only_failure(cli, file, "--games", 1)
    assert (failure["kind"], failure["name"], failure["steps"]) == ("law", "can_end", [])


def test_a_round_trip_that_fails_is_a_broken_law(cli, write, monkeypatch):
    monkeypatch.setattr(round_trips, "read_position", lambda rules, text, start, is_whole: list(start))
    failure = only_failure(cli, "take_away.game", "--games", 30)
    assert (failure["kind"], failure["name"], failure["steps"]) == ("law", "position_text", ["1"])


def test_a_leak_is_blamed_on_the_require_that_looks(cli):
    failure = only_failure(cli, BUGS / "late_leak.game", "--games", 30)
    assert (BUGS / "late_leak.game").read_text().split("\n")[failure["line"] - 1].strip().startswith("require")


def test_coverage_lists_what_never_ran_by_line(cli, variant):
    rules = """\
        move cheat: require left > 50
        extend move take:
            if left > 50: set left = 0
            else: say "fine"
        end flood when left > 50
        """
    missed = cli("test", variant(rules), "--games", 20, "--json").json["games"][0]["never_ran"]
    assert [(each["kind"], each["line"]) for each in missed] == [("move", 2), ("branch", 4), ("end", 6)]


def test_a_file_that_does_not_load_fails_and_the_next_is_still_tested(cli, variant):
    run = cli("test", variant("score = lfet"), "take_away.game", "--games", 5, "--json")
    assert (run.status, [game["ok"] for game in run.json["games"]]) == (1, [False, True])
    assert [(each["kind"], each["line"]) for each in run.json["failures"]] == [("error", 2)]
    assert "did you mean `left`" in run.err


def test_a_report_holds_no_control_codes(cli, write):
    text = TAKE_AWAY.replace("Take away", "\x1b[2J") + 'invariant no: false # \x1b[2J\nexample "\x1b[2J": expect false'
    run = cli("test", write("noisy", text), "--games", 5)
    assert run.status == 1
    assert "\x1b" not in run.out + run.err


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_watch_runs_again_when_a_parent_is_saved(write, variant):
    command = [sys.executable, "-m", "rulespec", "test", variant(""), "--watch", "--games", "20"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:

        def next_report():
            return "".join(itertools.takewhile(lambda line: "waiting for a change" not in line, process.stdout))

        try:
            assert "Variant: ok" in next_report()
            write("take_away", TAKE_AWAY + "score = lfet")
            assert "did you mean `left`" in next_report()
            write("take_away", TAKE_AWAY + NEVER_TWO)
            assert "`never_two` does not hold" in next_report()
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 130

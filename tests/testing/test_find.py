"""`rulespec find`."""

import io
from pathlib import Path

import pytest

import rulespec
from _rulespec.testing.proof.verdicts import UNKNOWN, Verdict

pytestmark = pytest.mark.usefixtures("less_effort")
QUICKLY = ("--games", 200, "--engine", "core")


def test_the_shortest_game_is_given_with_a_record_and_how_often_random_play_gets_there(cli):
    """Nought wins 363 of 1,260 random games of tic-tac-toe."""
    found = cli("find", "tic_tac_toe", "winner == nought", "--games", 50_000, "--json").json
    state = rulespec.load("tic_tac_toe").replay(rulespec.Record.from_json(Path(found["record"]).read_text("utf-8")))
    assert (found["found"], found["never"], state.winner, len(found["steps"])) == (True, False, "nought", 6)
    assert list(state.steps) == found["steps"]
    assert found["random_play"]["games"] == 50_000
    assert found["random_play"]["found"] / 50_000 == pytest.approx(363 / 1260, abs=0.01)


def test_the_plain_engine_answers_too(cli, write):
    found = cli(
        "find", "take_away.game", "change(left) == -3 and left == 2", "--set", "heap=8", *QUICKLY, "--json"
    ).json
    assert (found["options"], found["steps"]) == ({"heap": 8}, ["3", "3"])
    assert 0 < found["random_play"]["found"] < found["random_play"]["games"] == 200


def test_never_is_said_only_with_a_proof(cli, write, monkeypatch):
    never = cli("find", "take_away.game", "left == 7", *QUICKLY)
    assert (never.status, never.out.split(":")[0]) == (0, "It never holds after a turn, with heap = 7")
    monkeypatch.setattr("_rulespec.testing.find.settle", lambda _, names, *__: {names[0]: Verdict(names[0], UNKNOWN)})
    unsure = cli("find", "take_away.game", "left == 7", *QUICKLY, "--json").json
    assert (unsure["found"], unsure["never"], unsure["steps"], unsure["record"]) == (False, False, [], None)


def test_the_files_own_failures_are_passed_by(cli, variant):
    file = variant("invariant big: left > 5\nextend move take: set left = left + 0 / (left - 4)")
    assert cli("find", file, "left == 0", *QUICKLY, "--json").json["found"]
    assert cli("test", file, "--games", 5, "--json").json["failures"][0]["name"] == "big"


def test_two_conditions_do_not_share_their_machine_code(cli, write):
    for left, games in ((6, 2000), (1, 3593)):
        found = cli("find", "take_away.game", f"left == {left}", "--games", 6000, "--json").json
        assert found["random_play"]["found"] == pytest.approx(games, rel=0.07)


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("lfet > 2", "did you mean `left`?"),
        ("left", "a truth value is needed"),
        ("", "expected a value"),
        ("left > 2\nmove cheat: set left = 0", "<condition>"),
        ("8 / (left - 4) > 9", "this came up after: 3"),
    ],
)
def test_a_wrong_condition_is_refused(cli, write, condition, message):
    run = cli("find", "take_away.game", condition, *QUICKLY)
    assert (run.status, message in run.err, run.out) == (1, True, "")


def test_the_repl_finds_with_its_own_options(cli, write, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO('find\nfind "left == 9"\n'))
    run = cli("play", "take_away.game", "--plain", "--players", "human", "--set", "heap=12")
    assert "write `find CONDITION`" in run.out + run.err
    assert "It holds after 1 step, with heap = 12 (no shorter game does): 3" in run.out


def test_never_says_when_only_the_ends_of_games_were_tried(cli, write):
    assert "is not tried before the end" in cli("find", "take_away.game", "not over", "--games", 10).out

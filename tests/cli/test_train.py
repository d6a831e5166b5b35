"""`rulespec train`. Where a test needs a match to go one way, its result is given, since it is played by the clock."""

import signal
import subprocess
import sys
import zipfile

import pytest

import rulespec
from _rulespec.analysis import training
from _rulespec.api.game import rules_of
from _rulespec.folders import state_folder
from _rulespec.players.learning import store
from _rulespec.players.learning.lessons import Lesson
from _rulespec.players.learning.weights import ONE
from tests.players.test_learning import NIM


@pytest.fixture
def train(run, write, monkeypatch):
    def train_with(share, *flags, text=NIM):
        monkeypatch.setattr(training, "pairs_of_games", lambda *_: [share] * 10)
        return run("train", write(text, "nim.game"), "--time", 0.2, "--jobs", 1, *flags)

    return train_with


def stored():
    return store.find(rules_of(rulespec.load("nim.game")))


def test_weights_that_win_are_kept(train):
    status, out, _ = train(0.75)
    assert (status, stored().fits) == (0, True)
    assert "Against the untrained computer, the new weights took 75.0% (" in out
    assert out.endswith(f"The weights are in {stored().path}\n")


@pytest.mark.parametrize("share", [0.25, 0.5])
def test_weights_that_do_not_win_leave_the_old_ones(train, share):
    assert (train(share).status, stored()) == (0, None)
    train(1)
    before = stored().path.read_bytes()
    report = train(share, "--json").json
    [match] = report["matches"]
    assert (report["kept"], report["started_from"]) == (None, str(stored().path))
    assert (match["against"], match["games"], match["points"], match["won"]) == ("trained", 20, share, False)
    assert stored().path.read_bytes() == before


def test_after_an_edit_it_goes_on_from_the_old_weights(train, monkeypatch):
    train(1)
    old, starts, practise = stored(), [], Lesson.practise
    table = bytes(store.read(old, rules_of(rulespec.load("nim.game"))).table)

    def noting(lesson, *arguments):
        starts.extend([] if starts else [bytes(lesson.weights.table)])
        practise(lesson, *arguments)

    monkeypatch.setattr(Lesson, "practise", noting)
    out = train(1, text=NIM.replace("= 41", "= 43")).out
    assert f"It goes on from the weights of other rules or options, in {old.path}" in out
    assert starts == [table] != [bytes(len(table))]
    assert stored().fits and stored().path != old.path and old.path.exists()
    starts.clear()
    train(1, "--afresh")
    assert starts == [bytes(len(table))]


@pytest.mark.parametrize(("needed", "weight"), [(0.7, ONE), (0.8, 0)])
def test_the_hint_gets_more_weight_if_that_wins_its_bout(train, monkeypatch, needed, weight):
    monkeypatch.setattr(training, "TO_LEAN", needed)
    # Both players have the same hint, so no lead is ever learned.
    assert "more weight on the hint took 75% against less" in train(0.75, text=f"{NIM}hint = heap").out
    assert store.trained(rules_of(rulespec.load("nim.game"))).table[0] == weight


def test_balance_does_not_call_itself_trained_when_only_the_table_is_damaged(train, run):
    def is_trained():
        return run("balance", "nim.game", "--games", 4, "--effort", 10, "--jobs", 1, "--json").json["trained"]

    train(1)
    assert is_trained()
    with zipfile.ZipFile(path := stored().path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {store.TABLE: b"1234"}).items():
            archive.writestr(name, data)
    assert not is_trained()


def test_a_long_training_keeps_what_each_round_wins(train, monkeypatch):
    monkeypatch.setattr(training, "LONGEST_ROUND", 0.06)
    assert [match["against"] for match in train(1, "--json").json["matches"][:2]] == ["untrained", "trained"]


def test_a_narrow_win_in_a_short_match_is_not_enough(run, write, monkeypatch):
    monkeypatch.setattr(training, "pairs_of_games", lambda *_: [1, 0.5, 0.5, 0.5, 0.5])
    out = run("train", write(NIM, "nim.game"), "--time", 0.2, "--jobs", 1).out
    assert ("took 60.0%" in out, stored()) == (True, None)


def test_a_folder_that_cannot_be_used_is_named_before_any_training(train):
    (folder := state_folder() / "weights").parent.mkdir()
    folder.touch()
    assert train(1) == (1, "", f"error: cannot keep weights in {folder}: it is not a folder\n")


def test_an_equilibrium_needs_no_training(run):
    status, out, _ = run("train", "kuhn_poker")
    assert (status, "needs no training" in out) == (0, True)


def test_an_error_in_the_rules_is_reported(run, write):
    status, _, err = run("train", write(NIM + "end odd when heap < 30 and 1 / (heap - heap) == 1"), "--time", 0.2)
    assert (status, "division by zero" in err) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_it_with_a_match_for_what_it_has_learned(write, number):
    command = [
        sys.executable,
        "-m",
        "rulespec",
        "train",
        write(NIM.replace("= 41", "= 99"), "nim.game"),
        "--time",
        "20",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        next(line for line in child.stdout if line.startswith("Learned for tree search"))
        child.send_signal(number)
        out, err = child.communicate(timeout=120)
    assert (child.returncode, err) == (128 + number, "")
    assert "Interrupted." in out and "Against the untrained computer" in out
    assert ("The weights are in" in out) == bool(stored())

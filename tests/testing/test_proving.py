"""`rulespec prove`."""

import _thread
import multiprocessing
import sys
import threading

import pytest
import z3

import rulespec
from _rulespec.testing.proof import settling

SMALL = """game "Small"
players red, blue
option top = 3
var n = 0
move go:
    roll k in 0..1
    set n = n + k
end reached when n == top: me wins
invariant bounded: n <= 3
invariant rises: change(n) >= 0
"""
LARGE = """game "Large"
players red, blue
board 5 by 5
piece stone
move drop:
    choose to in empty
    place my stone at to
end full when none(empty)
invariant one_a_turn: change(count(stone)) == 1
"""


def verdicts(result):
    return {each["name"]: each["verdict"] for each in result.json["invariants"]}


@pytest.fixture
def without_search(monkeypatch):
    monkeypatch.setattr("_rulespec.testing.proof.proving._Search.listen", lambda *_: False)


@pytest.fixture
def without_visits(monkeypatch):
    monkeypatch.setattr(settling, "visit", lambda *_, **__: {})


def test_a_small_game_is_visited(run, write):
    status, out, _ = run("prove", write("mine", SMALL))
    assert (status, out.count("proved in all")) == (0, 2)


def test_the_options_count_and_the_steps_can_be_played(run, write):
    result = run("prove", write("mine", SMALL), "--set", "top=4", "--json")
    assert (result.status, result.json["ok"], verdicts(result)) == (1, False, {"bounded": "broken", "rises": "proved"})
    broken = result.json["invariants"][0]
    state = rulespec.load("mine.game", broken["options"]).start(broken["seed"])
    for step in broken["steps"]:
        state = state.play(step)
    assert (len(broken["steps"]), state.variables["n"]) == (4, 4)


@pytest.mark.usefixtures("without_search", "without_visits")
def test_what_induction_cannot_decide_is_unknown_with_a_position(run, write):
    result = run("prove", write("mine", LARGE + "invariant few: count(stone) < 20"), "--json")
    assert (result.status, verdicts(result)) == (0, {"one_a_turn": "proved", "few": "unknown"})
    position = rulespec.load("mine.game").position(result.json["invariants"][1]["position"])
    assert len(position.moves()) <= 6


@pytest.mark.slow
@pytest.mark.usefixtures("without_visits")
def test_the_search_breaks_one_invariant_after_another(run, write):
    others = set(multiprocessing.active_children())
    result = run(
        "prove", write("mine", LARGE + "invariant few: count(stone) < 3\ninvariant some: count(stone) < 6"), "--json"
    )
    assert [len(each["steps"] or ()) for each in result.json["invariants"]] == [0, 3, 6]
    assert (result.status, set(multiprocessing.active_children())) == (1, others)


@pytest.mark.usefixtures("without_search")
def test_without_z3_states_are_still_visited(run, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    assert run("prove", write("mine", SMALL)).status == 0
    result = run("prove", write("mine", LARGE), "--time", 0.2, "--json")
    assert (result.status, verdicts(result), "'.[proofs]'" in result.err) == (1, {"one_a_turn": "unknown"}, True)


@pytest.mark.usefixtures("without_search")
def test_nothing_is_proved_once_the_time_is_up(run):
    result = run("prove", "expansao", "--time", 0.001, "--json")
    assert (result.status, set(verdicts(result).values())) == (0, {"unknown"})


def test_a_game_that_cannot_be_set_up_proves_nothing(run, write):
    status, out, err = run("prove", write("mine", SMALL + "setup: set n = 1 / n"))
    assert (status, out, "division by zero" in err) == (1, "", True)


def test_a_game_without_invariants_is_told_how_to_get_some(run, write):
    status, out, _ = run("prove", write("mine", SMALL.partition("invariant")[0]))
    assert (status, "--suggest" in out) == (0, True)


@pytest.mark.usefixtures("without_search", "without_visits")
def test_ctrl_c_stops_the_solver(run, write, monkeypatch):
    is_stopped = threading.Event()

    def check_for_ever(_):
        _thread.interrupt_main()
        is_stopped.wait(60)

    monkeypatch.setattr(z3.Solver, "check", check_for_ever)
    monkeypatch.setattr(z3.Context, "interrupt", lambda _: is_stopped.set())
    assert (run("prove", write("mine", LARGE)).status, is_stopped.is_set()) == (130, True)


def test_a_proof_says_when_games_stop_with_an_error(cli, variant):
    text = cli("prove", variant("extend move take: set left = left * (left / left)\ninvariant won at end: false")).out
    assert "proved in all 12 states, but some games stop with an error" in text


def test_an_invariant_that_cannot_be_worked_out_is_unknown_without_a_made_up_position(cli, variant):
    (verdict,) = cli("prove", variant("invariant ratio: 7 / left > 0"), "--json").json["invariants"]
    assert (verdict["verdict"], verdict["position"], "division by zero" in verdict["reason"]) == ("unknown", None, True)

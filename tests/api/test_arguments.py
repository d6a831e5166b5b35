"""An argument of the wrong type is told what is wanted, and what worked in a release goes on working."""

import io
import json

import attrs
import numpy
import pytest

import rulespec

GAME = rulespec.load("tic_tac_toe")
STATE = GAME.start()
VIEW = STATE.view("cross")
SEATS = ["random", "random"]
CALLS = [
    (rulespec.load, {"game": "hex"}, "game options engine"),
    (rulespec.loads, {"text": 'game "Mine" extends "hex"'}, "text options engine"),
    (GAME.start, {}, "seed"),
    (GAME.position, {"text": STATE.text()}, "text seed"),
    (GAME.replay, {}, "record"),
    (lambda **fields: GAME.replay(attrs.evolve(STATE.record(), **fields)), {}, "options seed position steps"),
    (STATE.play, {}, "move"),
    (VIEW.sample, {}, "seed"),
    (rulespec.Computer, {}, "level seconds effort engine"),
    (rulespec.Computer().advice, {"view": VIEW}, "view count"),
    (rulespec.simulate, {"game": GAME, "players": SEATS}, "game players games alternate seconds effort max_turns"),
    (rulespec.play, {"game": GAME}, "game players seed"),
    (rulespec.states, {"game": GAME}, "game max_steps options start"),
    (rulespec.playthroughs, {"game": GAME}, "game max_steps options start"),
    (rulespec.positions, {"game": GAME}, "game options"),
    (STATE.broken_invariants, {}, "move"),
]


class Stranger:
    pass


@pytest.mark.parametrize(("call", "others", "name"), [(*row[:2], name) for row in CALLS for name in row[2].split()])
def test_a_wrong_type_is_told_what_is_wanted(call, others, name):
    with pytest.raises(TypeError, match=rf"\b{name}\b.*, not Stranger"):
        call(**others | {name: Stranger()})


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: rulespec.loads(None), "text of a rule file, as a str, not NoneType"),
        (lambda: rulespec.loads(b""), "not bytes"),
        (lambda: rulespec.load("hex", ["size"]), "options is a dict"),
        (lambda: rulespec.Game("hex"), "rulespec.load"),
        (lambda: GAME.replay("x"), "Record.from_json"),
        (lambda: GAME.start(None), "seed is a whole number"),
    ],
)
def test_likely_mistakes(mistake, words):
    with pytest.raises(TypeError, match=words):
        mistake()


def test_what_a_release_took_or_raised_stays():
    assert VIEW.sample("x") == VIEW.sample(None) == VIEW.sample(0.5) == STATE
    assert rulespec.load("tic_tac_toe", []) == GAME
    with pytest.raises(ValueError, match="games"):
        rulespec.simulate(GAME, SEATS, "3")
    with pytest.raises(rulespec.PositionError):
        STATE.piece_at(None)


def test_numpy_numbers_are_numbers():
    two = numpy.int64(2)
    numbers = {"games": two, "seed": two, "effort": two, "max_turns": two, "seconds": numpy.float32(9)}
    report = json.loads(json.dumps(rulespec.simulate(GAME, SEATS, alternate=numpy.True_, engine="core", **numbers)))
    assert (report["games"], report["seed"], report["unfinished"]) == (2, 2, 2)
    assert VIEW.sample(two) == VIEW.sample(2)
    assert len(rulespec.Computer(effort=two * 10, engine="core").advice(VIEW, two)) == 2


def test_simulate_and_play_take_a_name_or_a_path(write, tmp_path, monkeypatch):
    path = tmp_path / write('game "Mine" extends "tic_tac_toe"')
    assert rulespec.simulate(path, SEATS, 1, engine="core")["game"] == "mine"
    monkeypatch.setattr("sys.stdin", io.StringIO("a1\n"))
    assert rulespec.play("tic_tac_toe", ["human", "human"]).steps == ("a1",)

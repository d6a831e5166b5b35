"""Seating a player from Python."""

import io

import pytest

import rulespec

GAME = rulespec.load("tic_tac_toe")


def first_step(view):
    assert isinstance(view, rulespec.View)
    return view.moves()[0]


def test_it_plays_a_person_in_the_terminal(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("a3\nb3\nc3\n"))
    last = rulespec.play(GAME, ["human", first_step])
    assert (last.steps, last.winner) == (("a3", "a1", "b3", "b1", "c3"), "cross")
    assert "nought (first_step)" in capsys.readouterr().out


@pytest.mark.parametrize(("answer", "reason"), [("z9", "z9"), (None, "answered with NoneType"), ("", "")])
def test_a_wrong_answer_forfeits(answer, reason):
    report = rulespec.simulate(GAME, [lambda view: answer, "random"], 3)
    assert (report["wins"], report["seats"][0]["forfeits"]) == ({"cross": 0, "nought": 3}, 3)
    assert report["forfeits"][0].startswith("cross forfeits: ")
    assert reason in report["forfeits"][0]


def test_what_it_raises_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        rulespec.simulate(GAME, [lambda view: 1 / 0, "random"], 1)


@pytest.mark.parametrize("players", ["ai,random", ["ai"], ["ai", "human"], ["ai", 3]])
def test_wrong_seats_are_refused(players):
    with pytest.raises(ValueError, match="seat"):
        rulespec.simulate(GAME, players)

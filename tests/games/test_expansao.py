"""Expansão and Ataxx in lockstep with python-ataxx, and what the variants change."""

import random

import pytest

from _rulespec.api.game import position_of
from tests.counting import perft
from tests.games.library import load, play_out

RESULTS = {"1-0": "red", "0-1": "blue", "1/2-1/2": None}


@pytest.mark.parametrize(("name", "passing"), [("expansao", "pass"), ("ataxx", "0000")])
def test_lockstep_with_python_ataxx(name, passing):
    ataxx = pytest.importorskip("ataxx")
    for seed in range(10):
        chance, ours, theirs = random.Random(seed), load(name).start(), ataxx.Board()
        while not theirs.gameover():
            moves = {str(move).replace("0000", passing): move for move in theirs.legal_moves()}
            assert sorted(map(str, ours.moves())) == sorted(moves), ours
            step = chance.choice(sorted(moves))
            ours = ours.play(step)
            theirs.makemove(moves[step])
            assert ours.text().split()[:2] == theirs.get_fen().split()[:2]
        assert (ours.over, ours.winner) == (True, RESULTS[theirs.result()])


def test_expansao_has_no_clock():
    state = load("expansao").start()
    for step in ["a7a5", "a1c1", "a5a7", "c1a1"] * 60:
        state = state.play(step)
    assert state == load("expansao").start()


@pytest.mark.parametrize("size", [4, 5])
def test_the_holes_of_the_hexagon_favour_neither_colour(size):
    game = load("hex_expansao", size=size)
    board = game.start().text().split()[0]
    assert perft(position_of(game.position(f"{board} x")), 3) == perft(position_of(game.position(f"{board} o")), 3)


def test_without_jumps_every_move_fills_a_cell():
    for seed in range(10):
        state = play_out(load("jumpless_expansao").start(), random.Random(seed))
        assert sum(score for (score,) in state.scores.values()) == 4 + len(state.steps) - state.steps.count("pass")

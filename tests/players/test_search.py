"""The computer opponent."""

import random

import pytest
from interpreter.players.monte_carlo import search

from tests.language.tiny import after, one_move
from tests.strategies import LIBRARY, library_game, random_play

SEEDS = range(3)


def choice(state, seed, effort=60_000):
    return str(search(state.view(state.player), random.Random(seed), effort))


def played(name, steps):
    state = library_game(name).start()
    for step in steps.split():
        state = state.play(step)
    return state


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("name", "steps", "best"),
    [
        ("tic_tac_toe", "a1 a2 b1 b2", "c1"),
        ("chess", "f2f3 e7e5 g2g4", "d8h4"),
        ("gomoku", "a1 a3 b1 b3 c1 c3 d1 h8", "e1"),
    ],
)
def test_it_takes_a_win_in_one(name, steps, best, seed):
    assert choice(played(name, steps), seed) == best


@pytest.mark.parametrize("seed", SEEDS)
def test_it_blocks_a_win_in_one(seed):
    assert choice(played("tic_tac_toe", "a1 b2 b1"), seed) == "c1"


@pytest.mark.parametrize("seed", SEEDS)
def test_it_plans_across_the_steps_of_a_turn(seed):
    rules = one_move("choose x in 1..5\nset n = x\nchoose y in 1..5\nset n = n * 10 + y")
    assert choice(after(rules + "end won when n == 42: me wins\nend lost when n > 0: me loses"), seed, 20_000) == "4"


GUESS = """
    setup:
        for k in 1..3: place stone(value = k) in board
        hide board
        shuffle board
        {}
    move guess:
        choose c in stone
        set n = c.value
    end right when n == 3: me wins
    end wrong when n > 0: me loses
"""


def test_it_cannot_see_a_face_down_piece():
    states = [after(GUESS.format(""), seed=seed) for seed in range(8)]
    assert len({state.text() for state in states}) > 2
    assert len({choice(state, 1, 5000) for state in states}) == 1


def test_it_remembers_what_it_was_shown():
    for state in (after(GUESS.format("show board to red"), seed=seed) for seed in range(5)):
        assert state.play(choice(state, 1, 5000)).winner == "red"


def test_it_cannot_foresee_a_roll():
    rules = one_move("choose k in 1..6\nroll die in 1..6\nset n = 1 if k == die else 2")
    rules += "end right when n == 1: me wins\nend wrong when n == 2: me loses"
    assert len({choice(after(rules, seed=seed), 1, 5000) for seed in range(8)}) == 1


def test_it_takes_the_better_odds():
    rules = one_move("choose k in 1..3\nroll die in 1..4\nset n = 1 if die <= k else 2")
    assert choice(after(rules + "end right when n == 1: me wins\nend wrong when n == 2: me loses"), 0) == "3"


def test_an_error_that_it_only_imagines_does_not_stop_it():
    rules = one_move("choose k in 0..1\nset n = 1 / k") + "end won when n == 1: me wins"
    assert choice(after(rules), 0, 5000) == "1"


@pytest.mark.parametrize("name", LIBRARY)
def test_it_gives_the_same_legal_step_for_the_same_seed(name):
    state = next(state for state in reversed(random_play(library_game(name), 1, 6)) if not state.over)
    assert choice(state, 5, 3000) == choice(state, 5, 3000) in map(str, state.moves())

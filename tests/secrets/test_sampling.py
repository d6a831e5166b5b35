"""`View.sample` fits all that was seen, evenly, and goes by the view alone."""

from collections import Counter
from itertools import product

import pytest

from tests.games.library import load
from tests.secrets.small import at_random, played, small

TWO_DICE = """
setup:
    secretly roll one in 1..6
    secretly roll two in 1..6
    place die(face = one) at a1 face down
    place die(face = two) at b1 face down
move ask: tell ann "They add up to {a1.face + b1.face}."
"""
# The library's Mastermind has no option for its size: this is the same, with 27 codes.
PEGS = """
setup:
    for c in {a1, b1, c1}:
        secretly roll f in 1..3
        place die(face = f) at c face down
move guess written "{x}{y}{z}":
    choose x in 1..3
    choose y in 1..3
    choose z in 1..3
    let right = (1 if a1.face == x else 0) + (1 if b1.face == y else 0) + (1 if c1.face == z else 0)
    say "{right} right."
"""
ROW = ["a1", "b1", "c1"]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def faces(state, cells):
    return tuple(state.piece_at(cell).attributes["face"] for cell in cells)


def starts_with(game, cells, wanted):
    return next(state for state in map(game.start, range(1000)) if faces(state, cells) == wanted)


def assert_even(view, cells, possible, each=40):
    """Pearson's statistic must be within four standard deviations of what even sampling gives."""
    counts = Counter(faces(view.sample(seed), cells) for seed in range(each * len(possible)))
    assert set(counts) == set(possible)
    freedom = len(possible) - 1
    assert sum((count - each) ** 2 / each for count in counts.values()) < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize(
    ("name", "seed", "steps"),
    [
        slow("hearts", 3, 4),
        slow("hearts", 0, 5),
        slow("hearts", 1, 12),
        slow("hearts", 2, 24),
        slow("hearts", 4, 38),
        ("love_letter", 0, 4),
        slow("love_letter", 1, 8),
        slow("love_letter", 3, 6),
        slow("picnic", 0, 3),
        slow("picnic", 1, 20),
        ("mastermind", 0, 2),
        slow("mastermind", 1, 6),
    ],
)
def test_a_sample_gives_the_view_that_it_came_from(name, seed, steps):
    state = at_random(load(name), seed, steps)
    assert not state.over
    for player in state.game.players:
        view = state.view(player)
        sample = view.sample(seed)
        assert sample.view(player) == view
        assert list(sample.view(player).log) == list(view.log)
        assert sample.view(player).moves() == view.moves()


def test_dice_are_sampled_evenly_among_those_with_the_sum_that_was_told():
    state = starts_with(small(TWO_DICE), ROW[:2], (2, 4)).play("ask")
    assert_even(state.view("ann"), ROW[:2], [(one, 6 - one) for one in range(1, 6)])


def test_whoever_was_not_told_the_sum_imagines_any_dice():
    state = starts_with(small(TWO_DICE), ROW[:2], (2, 4)).play("ask")
    assert_even(state.view("bob"), ROW[:2], list(product(range(1, 7), repeat=2)), each=12)


@pytest.mark.parametrize("guesses", ["111", "111 122"])
def test_codes_are_sampled_evenly_among_those_that_fit_the_answers(guesses):
    def answers(code):
        return [sum(int(digit) == peg for digit, peg in zip(guess, code, strict=True)) for guess in guesses.split()]

    state = played(starts_with(small(PEGS), ROW, (3, 1, 2)), guesses)
    fitting = [code for code in product((1, 2, 3), repeat=3) if answers(code) == answers((3, 1, 2))]
    assert_even(state.view("ann"), ROW, fitting, each=25)


def test_another_players_secret_choice_is_sampled_evenly():
    game = small("move put:\n    secretly choose n in 1..4\n    place die(face = n) at a1 face down")
    assert_even(game.start().play("2").view("bob"), ["a1"], [(n,) for n in range(1, 5)])


def test_games_that_look_alike_give_the_same_samples():
    one, other = (starts_with(small(TWO_DICE), ROW[:2], dice).play("ask").view("ann") for dice in [(2, 4), (5, 1)])
    assert [one.sample(seed).text() for seed in range(12)] == [other.sample(seed).text() for seed in range(12)]


def test_a_sample_does_not_know_the_rolls_to_come():
    game = small("move go:\n    secretly roll f in 1..12\n    set code = f")
    real, imagined = set(), set()
    for start in map(game.start, range(8)):
        real.add(start.play("go").variables["code"])
        imagined.add(start.view("ann").sample(0).play("go").variables["code"])
    assert len(real) > len(imagined) == 1


@pytest.mark.parametrize(("name", "steps"), [("love_letter", 3), ("mastermind", 2), slow("hearts", 8)])
def test_a_sample_of_a_sample_is_a_sample_of_the_game(name, steps):
    state = at_random(load(name), 0, steps)
    view = state.view(state.player)
    imagined = view.sample(1)
    assert imagined.text() != state.text()
    assert imagined.view(state.player).sample(2) == view.sample(2)

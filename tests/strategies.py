"""Hypothesis strategies for games and their states."""

import random
from functools import cache

from hypothesis import strategies as st

import rulespec
from rulespec.sources import library_names

LIBRARY = library_names()
seeds = st.integers(0, 2**64 - 1)


@cache
def library_game(name):
    return rulespec.load(name)


def random_play(game, seed, steps):
    """The start, and the state after each of at most that many random steps."""
    chance, states = random.Random(seed), [game.start(seed)]
    while len(states) <= steps and not states[-1].over:
        states.append(states[-1].play(chance.choice(states[-1].moves())))
    return states


def plays(name, most_steps=80):
    lengths = st.sampled_from([most_steps, most_steps // 2, most_steps // 5, 3])
    return st.builds(lambda seed, steps: random_play(library_game(name), seed, steps), seeds, lengths)


def states(name, most_steps=80):
    return plays(name, most_steps).map(lambda play: play[-1])

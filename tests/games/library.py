"""The shipped games, each compiled once for all the tests."""

from functools import cache
from pathlib import Path

import pytest

import rulespec

ROOT = Path(__file__).resolve().parents[2]
GAMES = ROOT / "games"
VARIANTS = Path(__file__).parent / "variants"
NAMES = sorted(path.stem for path in GAMES.glob("*.game"))
# For a test that is slow on each game: `make test` has time for a few that differ, and `make test-slow` does the rest.
FEW = ("expansao", "pocket_cats", "crazy_eights", "draughts", "hex", "pig")
SWEPT = [pytest.param(name, marks=() if name in FEW else pytest.mark.slow) for name in NAMES]


@cache
def load(name, **options):
    """A game of the library, or a variant that only the tests use."""
    return rulespec.load((GAMES if name in NAMES else VARIANTS) / f"{name}.game", options)


def play_out(state, chance):
    while not state.over:
        state = state.play(chance.choice(state.moves()))
    return state

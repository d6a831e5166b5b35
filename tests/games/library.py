"""The shipped games, each compiled once for all the tests."""

from functools import cache
from pathlib import Path

import rulespec

ROOT = Path(__file__).resolve().parents[2]
GAMES = ROOT / "games"
VARIANTS = Path(__file__).parent / "variants"
NAMES = sorted(path.stem for path in GAMES.glob("*.game"))


@cache
def load(name, **options):
    """A game of the library, or a variant that only the tests use."""
    return rulespec.load((GAMES if name in NAMES else VARIANTS) / f"{name}.game", options)


def play_out(state, chance):
    while not state.over:
        state = state.play(chance.choice(state.moves()))
    return state

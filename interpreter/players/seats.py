"""The kinds of computer seat."""

import random
from collections.abc import Callable

from interpreter.core.moves import Move
from interpreter.core.state import State
from interpreter.players.monte_carlo import search

Seat = Callable[[State, random.Random], Move]


def at_random(state: State, chance: random.Random) -> Move:
    return chance.choice(state.moves())


def by_search(state: State, chance: random.Random) -> Move:
    assert state.player is not None
    return search(state.view(state.player), chance)


COMPUTER_SEATS: dict[str, Seat] = {"ai": by_search, "random": at_random}

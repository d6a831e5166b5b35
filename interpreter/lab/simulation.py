"""Whole games between computer seats."""

import math
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from interpreter.core.game import Game
from interpreter.core.state import State
from interpreter.players.seats import Seat
from rulespec import limits
from rulespec.program.components import ASKED

# A turn can go on for ever too, one step after another.
MOST_STEPS_IN_A_TURN = limits.TURNS


@attrs.define
class Tally:
    """A shared win counts for each who shares it."""

    wins: Counter[str]
    games: int = 0
    draws: int = 0
    unfinished: int = 0
    turns: int = 0
    squared_turns: int = 0
    seconds: float = 0.0

    @classmethod
    def of(cls, game: Game) -> "Tally":
        return cls(Counter(dict.fromkeys(game.players, 0)))

    def add(self, state: State) -> None:
        self.games += 1
        self.wins.update(name for name, result in state.results.items() if result == "win")
        self.draws += "draw" in state.results.values()
        self.unfinished += not state.over
        self.turns += state.turns
        self.squared_turns += state.turns**2

    @property
    def mean_turns(self) -> float:
        return self.turns / self.games if self.games else 0.0

    @property
    def turns_deviation(self) -> float:
        squares = self.squared_turns - self.turns * self.mean_turns
        return math.sqrt(max(0.0, squares) / (self.games - 1)) if self.games > 1 else 0.0


def play_game(game: Game, seats: Sequence[Seat], chance: random.Random, max_turns: int) -> State:
    state = game.start(chance.getrandbits(32))
    turn = steps_in_turn = 0
    while not state.over and turn < max_turns and steps_in_turn < MOST_STEPS_IN_A_TURN:
        state = state.play(seats[state._data[ASKED]](state, chance))
        turn, steps_in_turn = state.turns, steps_in_turn + 1 if state.turns == turn else 0
    return state


def simulate(game: Game, seats: Sequence[Seat], games: int, seed: int, max_turns: int, tally: Tally) -> Iterator[State]:
    """Adds each game to the tally as it finishes. A game's course depends only on the seed and its own number."""
    for number in range(games):
        started = time.perf_counter()
        state = play_game(game, seats, random.Random(f"{seed} {number}"), max_turns)
        tally.seconds += time.perf_counter() - started
        tally.add(state)
        yield state

"""Whole games between computer seats."""

import math
import random
import time
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import attrs

from interpreter.core.game import Game
from interpreter.core.state import State
from interpreter.native.choice import STEPS_WORTH_COMPILING_FOR, EngineChoice
from interpreter.players.seats import Seat, at_random
from rulespec import limits
from rulespec.program.components import ASKED

if TYPE_CHECKING:
    from interpreter.native.playouts import Batch, Playouts

GAMES_TO_JUDGE_BY = 3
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
    engine: str = "core"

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

    def add_batch(self, batch: "Batch") -> None:
        self.games += batch.games
        self.wins.update(dict(zip(self.wins, batch.wins, strict=True)))
        self.draws += batch.draws
        self.unfinished += batch.unfinished
        self.turns += batch.turns
        self.squared_turns += batch.squared_turns

    @property
    def mean_turns(self) -> float:
        return self.turns / self.games if self.games else 0.0

    @property
    def turns_deviation(self) -> float:
        squares = self.squared_turns - self.turns * self.mean_turns
        return math.sqrt(max(0.0, squares) / (self.games - 1)) if self.games > 1 else 0.0


def play_on(state: State, seats: Sequence[Seat], chance: random.Random, max_turns: int) -> State:
    turn, steps_in_turn = state.turns, 0
    while not state.over and turn < max_turns and steps_in_turn < MOST_STEPS_IN_A_TURN:
        state = state.play(seats[state._data[ASKED]](state, chance))
        turn, steps_in_turn = state.turns, steps_in_turn + 1 if state.turns == turn else 0
    return state


@attrs.frozen
class Simulation:
    """A game's course depends only on the seed, its own number, and which engine plays it."""

    game: Game
    seats: Sequence[Seat]
    games: int
    seed: int
    max_turns: int

    def run(self, tally: Tally, choice: EngineChoice) -> Generator[int, None, None]:
        """Adds games to the tally as they finish, and yields how many."""
        playouts = choice.compiled(self._playouts) if self._is_worth_compiling(choice) else None
        tally.engine = "native" if playouts else "core"
        started = time.perf_counter()
        with closing(self._natively(playouts, tally, choice.jobs) if playouts else self._plainly(tally)) as pieces:
            for finished in pieces:
                tally.seconds = time.perf_counter() - started
                yield finished

    def _is_worth_compiling(self, choice: EngineChoice) -> bool:
        if choice.engine == "core" or any(seat is not at_random for seat in self.seats):
            return False
        if choice.engine == "native":
            return True
        steps = 0
        for number in range(min(self.games, GAMES_TO_JUDGE_BY)):
            steps += max(1, len(self._plain_game(number).steps))
            if steps * self.games > STEPS_WORTH_COMPILING_FOR * GAMES_TO_JUDGE_BY:
                return True
        return False

    def _playouts(self) -> "Playouts":
        from interpreter.native.playouts import Playouts

        return Playouts(self.game, self.seed, self.max_turns)

    def _plain_game(self, number: int) -> State:
        chance = random.Random(f"{self.seed} {number}")
        return play_on(self.game.start(chance.getrandbits(32)), self.seats, chance, self.max_turns)

    def _plainly(self, tally: Tally) -> Generator[int, None, None]:
        for number in range(self.games):
            tally.add(self._plain_game(number))
            yield 1

    def _natively(self, playouts: "Playouts", tally: Tally, jobs: int) -> Generator[int, None, None]:
        with closing(playouts.batches(range(self.games), jobs)) as batches:
            for batch in batches:
                tally.add_batch(batch)
                for number in batch.left:
                    *_, state = playouts.replay(number)
                    tally.add(play_on(state, self.seats, random.Random(f"{self.seed} {number}"), self.max_turns))
                yield batch.games + len(batch.left)

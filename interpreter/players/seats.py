"""The kinds of computer seat."""

import random
from collections.abc import Callable

import attrs

from interpreter.core.game import Game
from interpreter.core.move_reader import read_steps
from interpreter.core.moves import Move
from interpreter.core.state import State
from interpreter.core.views import View
from interpreter.native.choice import EngineChoice
from interpreter.players.analysis import Budget
from interpreter.players.thinker import Thinker
from rulespec.errors import AmbiguousMoveError, IllegalMoveError, RulespecError, UnreadableMoveError

Seat = Callable[[State, random.Random], Move]
Player = Callable[[View], Move | str]
LEVELS = ("easy", "medium", "hard")
COMPUTER_SEATS = ("ai", "random", *LEVELS)


class ForfeitError(RulespecError):
    """The seat that was asked for a step cannot go on, and loses the game."""


def at_random(state: State, chance: random.Random) -> Move:
    return chance.choice(state.moves())


def own_seat(player: Player) -> Seat:
    """A user's player sees only its view. What it raises is its own business, and is passed on."""

    def seat(state: State, chance: random.Random) -> Move:
        answer = player(state.view(str(state.player)))
        if not isinstance(answer, Move | str):
            raise ForfeitError(f"{state.player} answered with {type(answer).__name__}, not a move or its text")
        try:
            steps = read_steps(state, str(answer))
        except (AmbiguousMoveError, IllegalMoveError, UnreadableMoveError) as error:
            raise ForfeitError(str(error)) from None
        if len(steps) != 1:
            raise ForfeitError(f"{state.player} answered with {len(steps)} steps, not one")
        return steps[0]

    return seat


@attrs.frozen
class Strength:
    """`seconds` or `effort` a step take the place of the level's own budget."""

    level: str = "hard"
    seconds: float | None = None
    effort: int | None = None

    def of_seat(self, kind: str) -> "Strength":
        """A seat that is named by a level plays at that level."""
        return attrs.evolve(self, level=kind) if kind in LEVELS else self


class Opponent:
    """A seat that searches. Making it may compile the rules; its `thinker` also gives hints."""

    def __init__(self, game: Game, strength: Strength, choice: EngineChoice) -> None:
        self.thinker = Thinker(game, choice)
        self.budget = Budget(strength.seconds, strength.effort or (None if strength.seconds else 100_000))

    def __call__(self, state: State, chance: random.Random, stop: Callable[[], bool] = lambda: False) -> Move:
        view = state.view(str(state.player))
        return self.thinker.analyse(view, self.budget, chance.getrandbits(64), stop=stop).steps[0].move


def computer_seat(kind: str, game: Game, strength: Strength, choice: EngineChoice) -> Seat:
    return at_random if kind == "random" else Opponent(game, strength.of_seat(kind), choice)

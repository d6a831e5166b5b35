"""The kinds of computer seat."""

import random
from collections.abc import Callable, Sequence

import attrs

from _rulespec.engines.choice import EngineChoice
from _rulespec.model.notation.step_reader import read_steps
from _rulespec.model.observation import View
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.model.step import Move
from _rulespec.players.appraisal import Budget
from _rulespec.players.searcher import Searcher
from rulespec.diagnostics import listed
from rulespec.errors import AmbiguousMoveError, IllegalMoveError, RulespecError, UnreadableMoveError

Seat = Callable[[State, random.Random], Move]
Player = Callable[[View], Move | str]
LEVELS = ("easy", "medium", "hard")
COMPUTER_SEATS = ("ai", "random", *LEVELS)
LEVEL_EFFORT = {"easy": 100, "medium": 5000}
EASY_SLIPS = 0.4
USUAL_SECONDS = 1.0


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


def checked_seats(game: Game, players: Sequence[str | Player], kinds: Sequence[str]) -> list[str | Player]:
    """What a user's program gave for the seats."""
    if not isinstance(game, Game):
        raise TypeError(f"this takes a game, as from rulespec.load(...), not {type(game).__name__}")
    if isinstance(players, str) or not isinstance(players, Sequence) or len(players) != len(game.players):
        raise ValueError(f"players is a list with one seat for each of {listed(game.players)}")
    for player in players:
        if not callable(player) and player not in kinds:
            raise ValueError(f"a seat is a function from a view to a move, or {listed(kinds, 'or')}; not {player!r}")
    return list(players)


def name_of(player: str | Player) -> str:
    return player if isinstance(player, str) else getattr(player, "__name__", type(player).__name__)


@attrs.frozen
class Strength:
    """`seconds` and `effort` are for a step. Only `hard` thinks by the clock; the other levels count."""

    level: str = "hard"
    seconds: float | None = None
    effort: int | None = None

    def __attrs_post_init__(self) -> None:
        if self.level not in LEVELS:
            raise ValueError(f"level is {listed(LEVELS, 'or')}, not {self.level!r}")
        if self.seconds is not None and not (isinstance(self.seconds, int | float) and self.seconds > 0):
            raise ValueError(f"seconds is a number above 0, not {self.seconds!r}")
        if self.effort is not None and not (isinstance(self.effort, int) and self.effort > 0):
            raise ValueError(f"effort is a whole number from 1 up, not {self.effort!r}")

    def of_seat(self, kind: str) -> "Strength":
        """A seat that is named by a level plays at that level."""
        return attrs.evolve(self, level=kind) if kind in LEVELS else self

    @property
    def budget(self) -> Budget:
        effort = min(filter(None, [self.effort, LEVEL_EFFORT.get(self.level)]), default=None)
        return Budget(self.seconds or (None if effort else USUAL_SECONDS), effort)

    def slips(self, chance: random.Random) -> bool:
        """Whether to play this step without a thought."""
        return self.level == "easy" and chance.random() < EASY_SLIPS


class Opponent:
    """A seat that searches. Making it may compile the rules."""

    def __init__(self, game: Game, strength: Strength, choice: EngineChoice) -> None:
        self.searcher, self.budget, self._strength = Searcher(game, choice), strength.budget, strength
        self.engine = self.searcher.engine

    def __call__(self, state: State, chance: random.Random) -> Move:
        return self.step(state.view(str(state.player)), chance)

    def step(self, view: View, chance: random.Random) -> Move:
        legal = view.moves()
        if len(legal) == 1 or self._strength.slips(chance):
            return chance.choice(legal)
        return self.searcher.analyse(view, self.budget, chance.getrandbits(64)).steps[0].move


def computer_seat(kind: str, game: Game, strength: Strength, choice: EngineChoice) -> Seat:
    return at_random if kind == "random" else Opponent(game, strength.of_seat(kind), choice)

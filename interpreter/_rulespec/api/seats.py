"""A user's own function, as a seat."""

import random
from collections.abc import Callable, Sequence
from numbers import Integral, Real

from _rulespec.api.game import ENGINE_WANTED, Game, Move, View, rules_of
from _rulespec.arguments import expect, plain, whole
from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Observation, Position, Step
from _rulespec.model.notation.step_reader import read_steps
from _rulespec.players.seats import LEVELS_IN_WORDS, ForfeitError, Strength
from rulespec.diagnostics import listed
from rulespec.errors import AmbiguousMoveError, IllegalMoveError, UnreadableMoveError

Player = Callable[[View], Move | str]


class OwnSeat:
    """Asks a user's player, which sees only its view. What that raises is its own business, and is passed on."""

    def __init__(self, game: Game, player: Player) -> None:
        self._game, self._player = game, player

    def __call__(self, position: Position, chance: random.Random, stop: object = None) -> Step:
        answer = self._player(View(self._game._for(position), Observation.of(position)))
        if not isinstance(answer, Move | str):
            raise ForfeitError(f"{position.player} answered with {type(answer).__name__}, not a move or its text")
        try:
            steps = read_steps(position, str(answer))
        except (AmbiguousMoveError, IllegalMoveError, UnreadableMoveError) as error:
            raise ForfeitError(str(error)) from None
        if len(steps) != 1:
            raise ForfeitError(f"{position.player} answered with {len(steps)} steps, not one")
        return steps[0]


def checked_seats(game: Game, players: Sequence[str | Player], kinds: Sequence[str]) -> list[str | Player]:
    """Checks what a user's program gave for the seats."""
    names = rules_of(game).players
    wanted = f"players is a list with one seat for each of {listed(names)}"
    expect(players, () if isinstance(players, str) else Sequence, wanted)
    if len(players) != len(names):
        raise ValueError(wanted)
    wanted = f"a seat is a function from a view to a move, or {listed(kinds, 'or')}"
    for player in players:
        expect(player, str | Callable, wanted)
        if not callable(player) and player not in kinds:
            raise ValueError(f"{wanted}; not {player!r}")
    return list(players)


def checked_thinking(
    level: str | int, seconds: float | None, effort: int | None, engine: str
) -> tuple[Strength, EngineChoice]:
    """Checks what a user's program gave for how the computer is to think."""
    expect(level, str | Integral, f"level is {LEVELS_IN_WORDS}")
    expect(seconds, Real | None, "seconds is a number above 0")
    expect(engine, str, ENGINE_WANTED)
    effort = None if effort is None else whole(effort, "effort", 1)
    return Strength(str(level), plain(seconds), effort), EngineChoice(engine)


def name_of(player: str | Player) -> str:
    return player if isinstance(player, str) else getattr(player, "__name__", type(player).__name__)

"""`rulespec play`, from Python."""

import random
from collections.abc import Sequence

from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.model.step import Move
from _rulespec.players.seats import Player, checked_seats, name_of, own_seat
from _rulespec.session.computers import Computers, Guest, Stop
from _rulespec.session.saves import SEATS
from _rulespec.session.session import Session, new_seed, usual_seats
from _rulespec.terminal.launch import launch


def play(
    game: Game, players: Sequence[str | Player] | None = None, *, seed: int | None = None, plain: bool = False
) -> State:
    """Opens the game in the terminal, and gives the state that it was left in."""
    seats, guests = [], dict[str, Guest]()
    for player in checked_seats(game, players, SEATS) if players is not None else usual_seats(game):
        name = name_of(player)
        if not isinstance(player, str):
            while name in guests or name in SEATS:
                name += "'"
            guests[name] = _guest(player)
        seats.append(name)
    session = Session(game, seats, new_seed() if seed is None else seed)
    return launch(session, plain, computers=Computers(guests=guests)).session.state


def _guest(player: Player) -> Guest:
    def guest(state: State, chance: random.Random, stop: Stop) -> Move:
        return own_seat(player)(state, chance)

    return guest

"""`rulespec play`, from Python."""

import os
from collections.abc import Sequence

from _rulespec.api.game import Game, State, as_game, rules_of
from _rulespec.api.seats import OwnSeat, Player, checked_seats, name_of
from _rulespec.arguments import whole
from _rulespec.engines.choice import all_cores
from _rulespec.players.seats import Strength
from _rulespec.session.computers import Computers, Guest
from _rulespec.session.saves import SEATS
from _rulespec.session.session import Session, new_seed, usual_seats
from _rulespec.terminal.launch import launch


def play(
    game: Game | str | os.PathLike[str],
    players: Sequence[str | Player] | None = None,
    *,
    seed: int | None = None,
    plain: bool = False,
) -> State:
    """Opens the game in the terminal, and gives the state that it was left in."""
    game, seed = as_game(game), new_seed() if seed is None else whole(seed, "seed")
    rules, seats, guests = rules_of(game), [], dict[str, Guest]()
    for player in checked_seats(game, players, SEATS) if players is not None else usual_seats(rules):
        name = name_of(player)
        if not isinstance(player, str):
            while name in guests or name in SEATS:
                name += "'"
            guests[name] = OwnSeat(game, player)
        seats.append(name)
    session = Session(rules, seats, seed)
    position = launch(session, plain, computers=Computers(Strength(cores=all_cores()), guests=guests)).session.position
    return State(game._for(position), position)

"""`rulespec simulate`, from Python."""

import os
from collections.abc import Sequence
from typing import Any, SupportsInt

from _rulespec.analysis.matches import report
from _rulespec.analysis.simulation import Simulation
from _rulespec.analysis.tallies import Tally
from _rulespec.api.game import Game, as_game
from _rulespec.api.seats import OwnSeat, Player, checked_seats, checked_thinking, name_of
from _rulespec.arguments import expect, plain, whole
from _rulespec.players.seats import COMPUTER_SEATS
from rulespec import limits


def simulate(
    game: Game | str | os.PathLike[str],
    players: Sequence[str | Player],
    games: int = 100,
    *,
    seed: int = 0,
    alternate: bool = False,
    seconds: float | None = None,
    effort: int | None = None,
    max_turns: int = limits.TURNS,
    engine: str = "auto",
) -> dict[str, Any]:
    """Plays the games, and gives what `rulespec simulate --json` prints."""
    game, games, max_turns = as_game(game), whole(games, "games", 1), whole(max_turns, "max_turns", 1)
    players = checked_seats(game, players, COMPUTER_SEATS)
    seats = [player if isinstance(player, str) else OwnSeat(game, player) for player in players]
    strength, choice = checked_thinking("hard", seconds, effort, engine)
    expect(alternate, SupportsInt, "alternate is True or False")
    simulation = Simulation(game._rules, seats, plain(seed), max_turns, strength, bool(alternate), choice)
    tally = Tally.of(game._rules)
    for _ in simulation.run(games, tally):
        pass
    return report(simulation, [name_of(player) for player in players], tally)

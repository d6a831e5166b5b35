"""`rulespec simulate`, from Python."""

from collections.abc import Sequence
from typing import Any

from _rulespec.analysis.matches import report
from _rulespec.analysis.simulation import Simulation
from _rulespec.analysis.tallies import Tally
from _rulespec.api.game import Game
from _rulespec.api.seats import OwnSeat, Player, checked_seats, name_of
from _rulespec.engines.choice import EngineChoice
from _rulespec.players.seats import COMPUTER_SEATS, Strength
from rulespec import limits


def simulate(
    game: Game,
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
    for name, number in (("games", games), ("max_turns", max_turns)):
        if not isinstance(number, int) or number < 1:
            raise ValueError(f"{name} is a whole number from 1 up, not {number!r}")
    players = checked_seats(game, players, COMPUTER_SEATS)
    seats = [player if isinstance(player, str) else OwnSeat(game, player) for player in players]
    strength = Strength("hard", seconds, effort)
    simulation = Simulation(game._rules, seats, seed, max_turns, strength, alternate, EngineChoice(engine))
    tally = Tally.of(game._rules)
    for _ in simulation.run(games, tally):
        pass
    return report(simulation, [name_of(player) for player in players], tally)

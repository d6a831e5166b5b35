"""What a simulation reports, and `rulespec simulate` from Python."""

from collections.abc import Sequence
from typing import Any

from _rulespec.analysis import estimates
from _rulespec.analysis.simulation import Simulation
from _rulespec.analysis.tallies import Tally
from _rulespec.engines.choice import EngineChoice
from _rulespec.model.rules import Game
from _rulespec.players.seats import COMPUTER_SEATS, Player, Strength, checked_seats, name_of, own_seat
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
    seats = [player if isinstance(player, str) else own_seat(player) for player in players]
    simulation = Simulation(
        game, seats, seed, max_turns, Strength("hard", seconds, effort), alternate, EngineChoice(engine)
    )
    tally = Tally.of(game)
    for _ in simulation.run(games, tally):
        pass
    return report(simulation, [name_of(player) for player in players], tally)


def report(simulation: Simulation, names: list[str], tally: Tally) -> dict[str, Any]:
    def interval(count: int) -> list[float]:
        return list(estimates.share(count, tally.games)[1:])

    game = simulation.game
    counts = {field: getattr(tally, field) for field in ("games", "draws", "unfinished", "mean_turns")}
    intervals = {
        "wins": {player: interval(wins) for player, wins in tally.wins.items()},
        "draws": interval(tally.draws),
        "unfinished": interval(tally.unfinished),
        "mean_turns": list(tally.length[1:]),
    }
    return {
        "game": game.name,
        "options": game.options,
        "seed": simulation.seed,
        "players": names,
        "wins": dict(tally.wins),
        **counts,
        "intervals": intervals,
        "seats": [] if simulation.is_random else [_of_seat(tally, *seat) for seat in enumerate(names)],
        "forfeits": tally.forfeits,
        "seconds": tally.seconds,
        "engine": tally.engine,
    }


def _of_seat(tally: Tally, seat: int, name: str) -> dict[str, Any]:
    results = {"wins": "win", "draws": "draw", "losses": "loss", "forfeits": "forfeit"}
    points, *interval = tally.points(seat)
    counts = {key: tally.by_seat[seat, result] for key, result in results.items()}
    return {"seat": name, **counts, "points": points, "interval": interval}

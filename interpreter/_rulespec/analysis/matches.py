"""What a simulation reports."""

from typing import Any

from _rulespec.analysis import estimates
from _rulespec.analysis.simulation import Simulation
from _rulespec.analysis.tallies import Tally


def report(simulation: Simulation, names: list[str], tally: Tally) -> dict[str, Any]:
    def interval(count: int) -> list[float]:
        return list(estimates.share(count, tally.games)[1:])

    rules = simulation.rules
    intervals = {
        "wins": {player: interval(wins) for player, wins in tally.wins.items()},
        "draws": interval(tally.draws),
        "unfinished": interval(tally.unfinished),
        "mean_turns": list(tally.length[1:]),
    }
    return {
        "game": rules.name,
        "options": dict(rules.options),
        "seed": simulation.seed,
        "players": names,
        "wins": dict(tally.wins),
        "games": tally.games,
        "draws": tally.draws,
        "unfinished": tally.unfinished,
        "mean_turns": tally.length.value,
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

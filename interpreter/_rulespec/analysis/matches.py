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
    payoffs = {player: tally.payoff(player) for player in rules.players if rules.program.has_payoff}
    intervals |= {"payoffs": {player: list(it[1:]) for player, it in payoffs.items()}} if payoffs else {}
    return {
        "game": rules.name,
        "options": dict(rules.options),
        "seed": simulation.seed,
        "players": names,
        "wins": dict(tally.wins),
        **({"payoffs": {player: it.value for player, it in payoffs.items()}} if payoffs else {}),
        "games": tally.games,
        "draws": tally.draws,
        "unfinished": tally.unfinished,
        "mean_turns": tally.length.value,
        "intervals": intervals,
        "seats": [] if simulation.is_random else [_of_seat(tally, *seat, bool(payoffs)) for seat in enumerate(names)],
        "forfeits": tally.forfeits,
        "seconds": tally.seconds,
        "engine": tally.engine,
    }


def _of_seat(tally: Tally, seat: int, name: str, has_payoff: bool) -> dict[str, Any]:
    results = {"wins": "win", "draws": "draw", "losses": "loss", "forfeits": "forfeit"}
    points, *interval = tally.points(seat)
    counts = {key: tally.by_seat[seat, result] for key, result in results.items()}
    payoff, *bounds = tally.payoff(seat)
    paid = {"payoff": payoff, "payoff_interval": bounds} if has_payoff else {}
    return {"seat": name, **counts, "points": points, "interval": interval, **paid}

import argparse
from collections.abc import Generator
from contextlib import ExitStack

from _rulespec.analysis import estimates, matches
from _rulespec.analysis.simulation import Simulation
from _rulespec.analysis.tallies import Tally
from _rulespec.bridges.protocols.outside_engine import is_outside_seat, outside_seat
from _rulespec.cli import common, long_runs, seating
from _rulespec.players.seats import COMPUTER_SEATS
from _rulespec.render.columns import aligned
from rulespec import limits
from rulespec.diagnostics import counted, shortened


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    parser.add_argument("--games", metavar="N", type=long_runs.games, default=100, help="how many (default: 100)")
    meaning = "for each player `random` (the default), `ai`, a level, `ugi:COMMAND` or `uai:COMMAND`; as ai,random"
    parser.add_argument("--players", metavar="SEATS", default="random", help=meaning)
    parser.add_argument("--alternate", action="store_true", help="move the seats one place on for each game")
    seating.add_strength(parser)
    long_runs.add_arguments(parser, limits.TURNS)


def run(arguments: argparse.Namespace) -> int:
    rules = common.load_game(arguments.game, arguments.set)
    kinds = seating.read_seats(arguments.players, rules.players, COMPUTER_SEATS)
    has_guests, tally = any(map(is_outside_seat, kinds)), Tally.of(rules)
    if has_guests and arguments.cluster:
        raise common.UsageError("an outside engine plays on this machine only, so it cannot go with --cluster")
    with ExitStack() as stack:
        seats = [
            stack.enter_context(outside_seat(kind, rules, arguments.time)) if is_outside_seat(kind) else kind
            for kind in kinds
        ]
        strength, choice = seating.strength(arguments), common.engine_choice(arguments)
        if any(map(strength.is_trained_for, kinds)):
            seating.note_weights(rules, arguments)
        simulation = Simulation(
            rules, seats, arguments.seed, arguments.max_turns, strength, arguments.alternate, choice
        )

        def pieces() -> Generator[int, None, None]:
            is_shared = not has_guests and arguments.jobs > 1 and simulation.needs_processes(arguments.games)
            with long_runs.workers(arguments, arguments.games if is_shared else 1) as workers:
                yield from simulation.run(arguments.games, tally, workers)

        status = long_runs.follow(pieces(), arguments.games)
    for reason in dict.fromkeys(tally.forfeits):
        common.note(reason)
    if arguments.json:
        common.print_json(matches.report(simulation, kinds, tally))
    else:
        common.print_lines(_lines(simulation, [shortened(kind) for kind in kinds], tally))
    return status


def _lines(simulation: Simulation, kinds: list[str], tally: Tally) -> list[str]:
    if not tally.games:
        return [f"{simulation.rules.title}: no game had finished."]
    players = [
        name if simulation.alternate else f"{name} ({kind})" for name, kind in zip(tally.wins, kinds, strict=True)
    ]
    rows = {f"{player} wins": wins for player, wins in zip(players, tally.wins.values(), strict=True)}
    rows |= {"draws": tally.draws, "unfinished": tally.unfinished}
    table = []
    lines = [f"{simulation.rules.title}: {counted(tally.games, 'game')} in {tally.seconds:.1f} s, with 95% intervals"]
    for label, count in rows.items():
        value, interval = estimates.share(count, tally.games).as_share().split(" ", 1)
        table.append(("", label, f"{count:>{len(str(tally.games))}}  {value:>6} {interval}"))
    has_payoff = simulation.rules.program.has_payoff
    table += (
        ("", f"{it} gets", tally.payoff(name).as_payoff())
        for name, it in zip(tally.wins, players, strict=True)
        if has_payoff
    )
    lines += aligned([*table, ("", "mean turns", tally.length.as_number())])
    for seat, kind in enumerate([] if simulation.is_random else kinds):
        results = {"won": "win", "drew": "draw", "lost": "loss", "forfeited": "forfeit"}
        told = [f"{word} {count}" for word, result in results.items() if (count := tally.by_seat[seat, result])]
        who = kind if kinds.count(kind) == 1 else f"seat {seat + 1} ({kind})"
        took = f"{who} took {tally.points(seat).as_share()} of the possible points"
        took = f"{who} got {tally.payoff(seat).as_payoff()} a game" if has_payoff else took
        lines.append(f"{took}: {', '.join(told)}" if told else took)
    return lines

import argparse
from contextlib import closing

from interpreter.cli import INTERRUPTED, common
from interpreter.lab.simulation import Simulation, Tally
from interpreter.players.seats import COMPUTER_SEATS, computer_seat
from rulespec import limits
from rulespec.diagnostics import counted, printable

MOST_GAMES = 10**15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    parser.add_argument("--games", metavar="N", type=common.at_least(1), default=100, help="how many (default: 100)")
    parser.add_argument("--players", metavar="SEATS", default="random", help="`random` or `ai` for each, as ai,random")
    parser.add_argument(
        "--max-turns",
        metavar="N",
        type=common.at_least(1),
        default=limits.TURNS,
        help=f"a longer game counts as unfinished (default: {limits.TURNS})",
    )
    common.add_strength(parser)
    common.add_seed(parser)
    common.add_engine(parser)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.games > MOST_GAMES:
        raise common.UsageError(f"--games can be {MOST_GAMES:,} at most")
    game = common.load_game(arguments.game, arguments.set)
    kinds = common.read_seats(arguments.players, game.players, COMPUTER_SEATS)
    tally, status = Tally.of(game), 0
    seats = [computer_seat(kind, game, common.strength(arguments), common.engine_choice(arguments)) for kind in kinds]
    simulation = Simulation(game, seats, arguments.games, arguments.seed, arguments.max_turns)
    try:
        with closing(simulation.run(tally, common.engine_choice(arguments))) as pieces:
            for _ in common.with_progress(pieces, arguments.games, "games", size=int):
                pass
    except KeyboardInterrupt:
        common.show("note: interrupted; these are the games that had finished")
        status = INTERRUPTED
    if arguments.json:
        fields = ("games", "wins", "draws", "unfinished", "mean_turns", "seconds", "engine")
        setting = {"game": game.name, "options": game.options, "seed": arguments.seed, "players": kinds}
        common.print_json(setting | {field: getattr(tally, field) for field in fields})
    else:
        print(printable(f"{game.title}: {counted(tally.games, 'game')} in {tally.seconds:.1f} s"))
        _print_table(tally, kinds)
    return status


def _print_table(tally: Tally, kinds: list[str]) -> None:
    rows = {f"{name} ({kind}) wins": wins for (name, wins), kind in zip(tally.wins.items(), kinds, strict=True)}
    rows |= {"draws": tally.draws, "unfinished": tally.unfinished}
    width = max(map(len, rows))
    for label, count in rows.items():
        print(f"  {label:{width}}  {count:>{len(str(tally.games))}}  {count / max(1, tally.games):6.1%}")
    print(f"  {'mean turns':{width}}  {tally.mean_turns:.1f}")

"""Random games in machine code, against the same games as they were written without stacks, edges, maps and tables."""

import statistics

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.engines.native.playouts import Playouts
from tests.benchmarks.timing import rate
from tests.games import workarounds
from tests.games.library import load

MOST_TURNS, ROUNDS, GAMES_TRACED = 300, 4, 20


def measure(game):
    """Gives what measures its games a second, and how many steps a game has."""
    playouts = Playouts(rules_of(game).program, 0, MOST_TURNS, traced=True)
    steps = statistics.mean(len(playouts.trace(number).steps) for number in range(GAMES_TRACED))
    batches = playouts.batches(range(10**15), jobs=1)
    return lambda: rate(lambda: next(batches).games), steps


def main():
    if not workarounds.FOLDER.is_dir():
        print(workarounds.ABSENT)
        return
    print("| Game | Lines | Games a second | Steps a game |\n|---|--:|--:|--:|")
    for name, (old, options) in sorted(workarounds.PAIRS.items()):
        games = load(name, **options), rulespec.load(workarounds.FOLDER / f"{old}.game")
        measures, steps = zip(*map(measure, games), strict=True)
        rates = map(statistics.mean, zip(*([each() for each in measures] for _ in range(ROUNDS)), strict=True))
        columns = ("{:,.0f} ({:,.0f})".format(*pair) for pair in (workarounds.lengths(name), rates, steps))
        print(f"| `{name}` | {' | '.join(columns)} |", flush=True)

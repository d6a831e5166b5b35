"""Random games in machine code, against the same games as they were written without stacks, edges, maps and tables."""

import statistics

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.engines.native.playouts import Playouts
from tests.benchmarks.timing import rate
from tests.games import workarounds
from tests.games.library import load

MOST_TURNS, ROUNDS, SECONDS = 300, 15, 0.1
TWELVE_TILES = """game "Twelve tiles" extends "roads"
replace enum Sort(copies, ways) = cottage(4, n..w), straight(3, ns..ew), bend(4, ne..nw), fork(1, nes..new)
"""
# Where the library's game is longer than its workaround, one of the same size.
ALIKE = {"roads": lambda: rulespec.loads(TWELVE_TILES), "torus_go": lambda: load("torus_go", size=5)}


def measure(game):
    """Gives what measures its games a second."""
    batches = Playouts(rules_of(game).program, 0, MOST_TURNS).batches(range(10**15), jobs=1)
    return lambda: rate(lambda: next(batches).games, SECONDS)


def main():
    if not workarounds.FOLDER.is_dir():
        print(workarounds.ABSENT)
        return
    print("| Game | Lines | Games a second |\n|---|--:|--:|")
    for name, old in sorted(workarounds.PAIRS.items()):
        ours = ALIKE[name]() if name in ALIKE else load(name)
        measures = measure(ours), measure(rulespec.load(workarounds.FOLDER / f"{old}.game"))
        rates = map(statistics.median, zip(*([each() for each in measures] for _ in range(ROUNDS)), strict=True))
        rounded = (float(f"{each:.2g}") for each in rates)
        columns = ("{:,.0f} ({:,.0f})".format(*pair) for pair in (workarounds.lengths(name), rounded))
        print(f"| `{name}` | {' | '.join(columns)} |", flush=True)

"""Machine code against hand-written C, OpenSpiel and the plain engine, on one core."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pyspiel

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.playouts import Playouts
from rulespec import limits
from tests.benchmarks.plain import our_game
from tests.benchmarks.timing import SECONDS_A_ROUND, command, mean_rates, rate
from tests.counting import perft
from tests.games.library import load

BASELINES = Path(__file__).with_name("baselines")
HANDWRITTEN = {
    "ataxx": "ataxx",
    "othello": "othello",
    "connect_four": "connect4",
    "breakthrough": "breakthrough",
    "hex": "hex",
}
IN_LANES = ("ataxx", "othello", "connect_four")
# Thirty-two games in flight, with the instructions of their steps interleaved.
LANES_FLAGS = ("-DWAYS=4", "-fschedule-insns", "-fsched-pressure")
# Where OpenSpiel adds a rule of its own, ours is the variant that has it too.
OPENSPIEL = {
    "othello": "othello",
    "connect_four": "connect_four",
    "breakthrough": "breakthrough",
    "hex": "hex",
    "tic_tac_toe": "tic_tac_toe",
    "gomoku": "gomoku",
    "openspiel_checkers": "checkers",
    "openspiel_morris": "nine_mens_morris",
    "kalah": "mancala",
    "go": "go(board_size=9)",
    "openspiel_go": "go(board_size=9)",
    "chess": "chess",
    "openspiel_pig": "pig",
    "kuhn_poker": "kuhn_poker",
}


def our_rate(game):
    playouts = Playouts(rules_of(game).program, 0, limits.TURNS)

    def measure():
        batches = playouts.batches(range(10**15), jobs=1)
        try:
            return rate(lambda: next(batches).games)
        finally:
            batches.close()

    return measure


def c_rate(program, name):
    return json.loads(subprocess.check_output([program, name, "playouts", str(SECONDS_A_ROUND)]))["playouts_per_second"]


def openspiel_rate(name):
    """A search of one simulation is one call of the evaluator, which plays all its games inside C++."""
    game = pyspiel.load_game(name)
    start, rollouts = game.new_initial_state(), 50 if game.max_game_length() > 100 else 2000
    # The search cannot begin at a chance node, so OpenSpiel is spared the deal.
    while start.is_chance_node():
        start.apply_action(start.legal_actions()[0])
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(rollouts, 0), 2.0, 1, 100, False, 0, False)
    return partial(rate, lambda: bot.mcts_search(start).explore_count * rollouts)


def build(name, folder, *flags):
    """Compiles a baseline for this processor, and gives the program. Where it cannot, says why and gives None."""
    if not shutil.which("cc"):
        print(f"Not compared with {name}.c: there is no C compiler.")
        return None
    program = os.path.join(folder, name)
    arguments = ["cc", "-O3", "-march=native", *flags, BASELINES / f"{name}.c", "-o", program]
    done = subprocess.run(arguments, capture_output=True, text=True)
    if done.returncode:
        reason = next((line for line in done.stderr.splitlines() if "error" in line), done.stderr)
        print(f"Not compared with {name}.c: {reason.rpartition('error')[2].strip(': ')}")
        return None
    return program


def random_games_against(program, names):
    ratios = []
    for name in names:
        ours, theirs = mean_rates(our_rate(load(name)), partial(c_rate, program, HANDWRITTEN[name]))
        ratios.append(ours / theirs)
        print(f"  {name:20} {ours:12,.0f} {theirs:12,.0f} {ratios[-1]:7.2f}")
    print(f"  geometric mean {statistics.geometric_mean(ratios):.2f}")


def ataxx_perft_against(program):
    start, choice = load("ataxx").start(), EngineChoice("native", 1)
    perft(position_of(start), 2, choice)

    def our_perft():
        began = time.process_time()
        return perft(position_of(start), 6, choice) / (time.process_time() - began)

    def their_perft():
        nodes, _, seconds, _ = subprocess.check_output([program, "ataxx", "perft", "6"]).split()
        return int(nodes) / float(seconds)

    ours, theirs = mean_rates(our_perft, their_perft)
    print(f"Ataxx perft 6, million leaves a second: {ours / 1e6:,.0f} against {theirs / 1e6:,.0f}; {ours / theirs:.2f}")


def against_c(folder):
    if program := build("handwritten", folder):
        print("Random games a second, against hand-written C:")
        random_games_against(program, HANDWRITTEN)
        ataxx_perft_against(program)
    if program := build("lanes", folder, *LANES_FLAGS):
        print("Random games a second, against hand-written C that plays 32 at once with AVX-512:")
        random_games_against(program, IN_LANES)


def against_openspiel():
    print("Random games a second, against OpenSpiel's RandomRolloutEvaluator:")
    for name, their_name in OPENSPIEL.items():
        ours, theirs = mean_rates(our_rate(load(name)), openspiel_rate(their_name))
        print(f"  {name:20} {ours:12,.0f} {theirs:12,.0f} {ours / theirs:7.1f}")


def against_the_plain_engine():
    game = rulespec.load("pocket_cats")
    ours, plain = mean_rates(our_rate(game), partial(rate, partial(our_game, game, random.Random(0))))
    print(f"Pocket Cats, games a second: {ours:,.0f} against the plain engine's {plain:,.0f}; {ours / plain:.0f} times")


def compiling(folder):
    print("What `--engine native` adds to a one-game `simulate`, importing LLVM included:")
    for name in ("expansao", "pocket_cats", "chess"):
        run = partial(command, "simulate", name, "--games", 1, "--max-turns", 1, "--engine", cache=folder)
        run("native")
        rounds = []
        for _ in range(5):
            shutil.rmtree(os.path.join(folder, "rulespec", "native"))
            rounds.append([run(engine)[0] for engine in ("native", "native", "core")])
        cold, cached, plain = map(min, zip(*rounds, strict=True))
        print(f"  {name:20} compiling {cold - plain:5.2f} s, from the cache {cached - plain:5.2f} s")


def memory():
    for games in (10_000, 10_000, 10_000_000):
        arguments = ["simulate", "connect_four", "--games", str(games), "--engine", "native", "--jobs", "1"]
        report = (
            "import sys; from _rulespec.cli import main; main(sys.argv[1:]); print(open('/proc/self/status').read())"
        )
        status = subprocess.check_output([sys.executable, "-c", report, *arguments], text=True)
        peak = int(status.partition("VmHWM:")[2].split()[0])
        yield games, peak / 1000


def main():
    with tempfile.TemporaryDirectory() as folder:
        against_c(folder)
        against_openspiel()
        against_the_plain_engine()
        compiling(folder)
    if sys.platform == "linux":
        # The first run is left out: it may have had to compile.
        for games, peak in dict(memory()).items():
            print(f"Peak memory for {games:,} games of Connect Four: {peak:.1f} MB")


if __name__ == "__main__":
    main()

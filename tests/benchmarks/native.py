"""Machine code against hand-written C, Stockfish, OpenSpiel and the plain engine, on one core."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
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
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
CONNECT_FOUR = 'game "Rewritten" extends "connect_four"\nlet ways = north | east | northeast | northwest\n'
DROP, WIN = "replace move drop:\n choose {}\n place my disc at {}\n", "replace end four_in_a_row when {}: me wins\n"
REWRITTEN = {
    "a column, required": DROP.format("n in 1..7\n require any(empty & columns(n))", "first(empty & columns(n))"),
    "a column, filtered": DROP.format("n in {n in 1..7 where any(empty & columns(n))}", "first(empty & columns(n))"),
    "a cell, required": DROP.format("to in empty\n require to.row == 1 or any(occupied & south of to)", "to"),
    "a cell, filtered": DROP.format("to in {c in empty where none(empty & south of c)}", "to"),
    "a slide down": DROP.format("top in empty & edge(north)", "first(top | empty & slide(south, empty) of top)"),
    "lines from each disc": WIN.format("any(any(count(mine & line(d, 1..3) of c) == 3 for d in ways) for c in mine)"),
    "lines from the last": "var latest = a1\nextend move drop:\n set latest = to\n"
    + WIN.format("any(count(flood(d | opposite(d), mine) of latest) >= 4 for d in ways)"),
}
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


def playouts_of(game, in_lanes=True):
    playouts = Playouts(rules_of(game).program, 0, limits.TURNS)
    playouts.expect(10**15)
    playouts.lanes = playouts.lanes if in_lanes else None
    return playouts


def rate_of(playouts):
    with closing(playouts.batches(range(10**15), jobs=1)) as batches:
        return rate(lambda: next(batches).games)


def our_rate(game):
    return partial(rate_of, playouts_of(game))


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


def random_games_against(program, games):
    """`games` has a label, a game and the C's name for it in each row."""
    ratios = []
    for label, game, name in games:
        best, scalar = playouts_of(game), playouts_of(game, in_lanes=False)
        ours, alone, theirs = mean_rates(
            partial(rate_of, best), partial(rate_of, scalar), partial(c_rate, program, name)
        )
        ratios.append((ours / theirs, alone / theirs))
        lanes = f"{best.lanes.width if best.lanes else 1:2} at once; {alone / theirs:.2f} with one"
        print(f"  {label:20} {ours:12,.0f} {theirs:12,.0f} {ours / theirs:6.2f}, {lanes}")
    print("  geometric mean {:.2f}; {:.2f} with one".format(*map(statistics.geometric_mean, zip(*ratios, strict=True))))


def of_the_library(names):
    return [(name, load(name), HANDWRITTEN[name]) for name in names]


def chess_perft_against_stockfish():
    stockfish = shutil.which("stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if not stockfish:
        print("Not compared with Stockfish: it is not installed.")
        return
    game, choice = load("chess"), EngineChoice("native", 1)
    with subprocess.Popen(stockfish, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as peer:

        def their_perft(text, depth):
            began = time.perf_counter()
            peer.stdin.write(f"position fen {text}\ngo perft {depth}\n")
            line = next(line for line in peer.stdout if line.startswith("Nodes searched"))
            return int(line.split()[-1]) / (time.perf_counter() - began)

        def our_perft(state, depth):
            began = time.perf_counter()
            return perft(position_of(state), depth, choice) / (time.perf_counter() - began)

        for label, state, depth in (("the start", game.start(), 6), ("Kiwipete", game.position(KIWIPETE), 5)):
            ours, theirs = mean_rates(partial(our_perft, state, depth), partial(their_perft, state.text(), depth))
            print(f"Chess perft {depth} from {label}, million leaves a second:", end=" ")
            print(f"{ours / 1e6:,.0f} against Stockfish's {theirs / 1e6:,.0f}; {ours / theirs:.2f}")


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
        random_games_against(program, of_the_library(HANDWRITTEN))
        print("Connect Four, written in other ways:")
        rewritten = [(label, rulespec.loads(CONNECT_FOUR + rules), "connect4") for label, rules in REWRITTEN.items()]
        random_games_against(program, rewritten)
        ataxx_perft_against(program)
    if program := build("lanes", folder, *LANES_FLAGS):
        print("Random games a second, against hand-written C that plays 32 at once with AVX-512:")
        random_games_against(program, of_the_library(IN_LANES))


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
        chess_perft_against_stockfish()
        against_openspiel()
        against_the_plain_engine()
        compiling(folder)
    if sys.platform == "linux":
        # The first run is left out: it may have had to compile.
        for games, peak in dict(memory()).items():
            print(f"Peak memory for {games:,} games of Connect Four: {peak:.1f} MB")


if __name__ == "__main__":
    main()

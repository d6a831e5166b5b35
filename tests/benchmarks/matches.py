"""Matches of the computer, trained and not, against a release, other programs and its own levels.

Each game is played on one core, and as many at once as this process has cores. No row named means all of them.
"""

import argparse
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial, reduce
from itertools import pairwise
from pathlib import Path

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.players.seats import NUMBERED_LEVELS
from tests.benchmarks import opponents
from tests.benchmarks.duels import duel, points, score
from tests.benchmarks.opponents import MissingError

TEN = (
    *("connect_four", "othello", "hex", "gomoku", "go"),
    *("breakthrough", "chess", "draughts", "kalah", "nine_mens_morris"),
)
GAMES, RANDOM_STEPS, MAX_TURNS = 100, 2, 300
SECONDS, SECONDS_AGAINST_GNUGO, SECONDS_AGAINST_SOLVER = 0.02, 0.25, 1.0
TRAINING, TRAINING_AGAINST_SOLVER = 120, 300


def in_pairs(name, games):
    """Gives each game's seed, opening and our seat. An opening that an earlier pair had goes on for more steps."""
    game, seen, starts = rulespec.load(name, engine="core"), set(), []
    if len(game.players) != 2:
        raise MissingError("it is not for two players")
    for seed in range((games + 1) // 2):
        state, chance = game.start(seed), random.Random(seed)
        while not state.over and (len(state.steps) < RANDOM_STEPS or state in seen):
            state = state.play(chance.choice(state.moves()))
        seen.add(state)
        starts += [(seed, state.steps, seat) for seat in (0, 1)]
    return starts[:games]


@contextmanager
def state_home(name, training, flags):
    """Gives a folder for XDG_STATE_HOME: empty, or with what so many seconds of `rulespec train` left there."""
    with tempfile.TemporaryDirectory() as fresh:
        if not training:
            yield fresh
            return
        seconds = f"{flags.train or training:g}"
        home = Path(flags.weights or fresh, f"{name}-{seconds}").resolve()
        if not (home / "trained").exists():
            home.mkdir(parents=True, exist_ok=True)
            command = [sys.executable, "-m", "rulespec", "train", name, "--time", seconds]
            done = subprocess.run(command, env=os.environ | {"XDG_STATE_HOME": home}, capture_output=True, text=True)
            if done.returncode:
                raise MissingError(f"`rulespec train` failed: {done.stderr.strip()}")
            (home / "trained").write_text(done.stdout)
        yield str(home)


def play_from(game, starts, us, them):
    return [
        duel(reduce(rulespec.State.play, steps, game.start(seed)), seat, us, them, MAX_TURNS)
        for seed, steps, seat in starts
    ]


def play_on_core(core, home, name, ours, theirs, starts):
    """Plays some of a match's games. It must have a new process to itself."""
    os.sched_setaffinity(0, {core})
    os.environ["XDG_STATE_HOME"] = home
    game = rulespec.load(name)
    opponents.compile_well(game)
    with ours(game) as us, theirs(game) as them:
        return play_from(game, starts, us, them)


def match(name, ours, theirs, starts, training, flags):
    """Plays a match, shared among the cores."""
    cores, spawn = sorted(os.sched_getaffinity(0))[: len(starts)], multiprocessing.get_context("spawn")
    with state_home(name, training, flags) as home, ProcessPoolExecutor(len(cores), spawn) as pool:
        parts = [
            pool.submit(play_on_core, core, home, name, ours, theirs, starts[index :: len(cores)])
            for index, core in enumerate(cores)
        ]
        return [game for part in parts for game in part.result()]


def report(label, played):
    ours = statistics.fmean([each for game in played for each in game.our_seconds] or [0])
    theirs = statistics.fmean([each for game in played for each in game.their_seconds] or [0])
    print(f"  {label:18} {score(played)}; a step {ours:.4f} s, theirs {theirs:.4f} s", flush=True)


@contextmanager
def unless_missing(label):
    try:
        yield
    except MissingError as error:
        print(f"  {label:18} skipped: {error}", flush=True)


def against_release(flags, names=None, training=0):
    seconds, everything = flags.seconds or SECONDS, []
    for name in names or flags.only or TEN:
        with unless_missing(name):
            opponents.released_file(name)
            # UGI keeps some of a step's time back for the answer, so both sides are seated in the same way.
            ours = opponents.computer if rules_of(rulespec.load(name)).program.has_secrets else opponents.ugi
            sides = partial(ours, seconds=seconds), partial(opponents.release, seconds=seconds)
            report(name, played := match(name, *sides, in_pairs(name, flags.games), training, flags))
            everything += played
    if len(everything) > flags.games:
        report(f"mean of {len(everything) // flags.games}", everything)


def at_pocket_cats(flags):
    """Plays whole games, and then games whose first two steps, which pick the clans, are random."""
    name, seconds = "pocket_cats", flags.seconds or SECONDS
    opponents.released_file(name)
    sides = partial(opponents.computer, seconds=seconds), partial(opponents.release, seconds=seconds)
    whole = [(number // 2, (), number % 2) for number in range(flags.games)]
    for label, starts in {"picking clans": whole, "random clans": in_pairs(name, flags.games)}.items():
        report(label, match(name, *sides, starts, TRAINING, flags))


def against_gnugo(flags, level):
    opponents.gnugo_program()
    ours = partial(opponents.computer, seconds=flags.seconds or SECONDS_AGAINST_GNUGO)
    starts = [(seed, (), seed % 2) for seed in range(flags.games)]
    report("go", match("go", ours, partial(opponents.gnugo, level=level), starts, TRAINING, flags))


def against_solver(flags):
    worths = opponents.connect_four_solver()
    ours = partial(opponents.computer, seconds=flags.seconds or SECONDS_AGAINST_SOLVER)
    starts = [(seed, (), 0) for seed in range(flags.games)]
    played = match("connect_four", ours, opponents.solver, starts, TRAINING_AGAINST_SOLVER, flags)
    report("connect_four", played)
    slips = Counter(
        next(at // 2 + 1 for at in range(0, len(steps), 2) if worths(steps[:at])[steps[at][0]] <= 0)
        for steps in (game.steps for game in played if game.result != "win")
    )
    for step, games in sorted(slips.items()):
        print(f"  threw the win away at our step {step} in {games} of the games")


def second_core(flags):
    """Plays two cores against one, a game at a time."""
    seconds, everything = flags.seconds or SECONDS, []
    for name in flags.only or TEN:
        game = rulespec.load(name)
        opponents.compile_well(game)
        with opponents.computer(game, seconds=seconds, jobs=2) as us, opponents.computer(game, seconds=seconds) as them:
            report(name, played := play_from(game, in_pairs(name, flags.games), us, them))
        everything += played
    report("together", everything)


def ladder(flags):
    for lower, higher in pairwise(flags.levels):
        sides, played = [partial(opponents.computer, level=level) for level in (higher, lower)], {}
        for name in flags.only or (*TEN, "expansao", "pocket_cats"):
            with unless_missing(name):
                played[name] = match(name, *sides, in_pairs(name, flags.games), 0, flags)
        figures = ", ".join(f"{name} {points(games).value:.1%}" for name, games in played.items())
        report(f"{higher} over {lower}: {figures}; mean", [game for games in played.values() for game in games])


ROWS = {
    "release": against_release,
    "release_trained": partial(against_release, training=TRAINING),
    "expansao": partial(against_release, names=["expansao"], training=TRAINING),
    "cats": at_pocket_cats,
    "gnugo": partial(against_gnugo, level=1),
    "gnugo10": partial(against_gnugo, level=10),
    "solver": against_solver,
    "cores": second_core,
    "ladder": ladder,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks matches", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    add("--games", type=int, default=GAMES, metavar="N", help="how many games a match has")
    add(
        "--only",
        type=lambda text: text.split(","),
        metavar="GAME,...",
        help="for the rows with several games",
    )
    add("--seconds", type=float, help="the time for a step, in place of the row's own; not for ladder")
    add("--train", type=float, metavar="SECONDS", help="the time for training, in place of the row's own")
    add("--weights", metavar="FOLDER", help="keep weights there, and train only what it lacks")
    add("--levels", type=lambda text: text.split(","), default=NUMBERED_LEVELS, metavar="N,...", help="for ladder")
    flags = parser.parse_intermixed_args(sys.argv[sys.argv.index("matches") + 1 :])
    if unknown := [row for row in flags.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; there are {', '.join(ROWS)}")
    if flags.games < 1:
        parser.error("--games is a number from 1 up")
    for row in flags.rows or ROWS:
        print(row, flush=True)
        with unless_missing(row):
            ROWS[row](flags)

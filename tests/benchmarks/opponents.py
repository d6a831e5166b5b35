"""The sides of a match. Each is a context manager that takes a game, and gives a player with nothing left to compile.

Whatever a side starts inherits the core that its process is pinned to.
"""

import json
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.bridges.protocols.outside_engine import outside_seat
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.compiled import Compiled
from _rulespec.players.picking import searcher_for
from rulespec.syntax.parser import cache_folder
from tests.benchmarks.duels import by_view
from tests.games.library import ROOT

RELEASE = "6411835"
OUR_COLUMNS, GTP_COLUMNS = "abcdefghi", "abcdefghj"


class MissingError(Exception):
    """A match cannot be played here."""


def compile_well(game):
    """Caches the good machine code, so that nothing runs on rough code or compiles beside the clock."""
    Compiled(rules_of(game).program, "steps")
    searcher_for(rules_of(game), EngineChoice("native"))


def warmed(player, game):
    """Gives the player, once it has answered for one step."""
    player(game.start())
    return player


@contextmanager
def computer(game, level="hard", seconds=None, jobs=1):
    player = rulespec.Computer(level, seconds=seconds, engine="native", jobs=jobs)
    warmed(by_view(player.advice), game)
    yield by_view(player)


@contextmanager
def ugi(game, seconds, python=(sys.executable,), file=None):
    """Seats `rulespec ugi`. It forfeits rather than play without machine code."""
    command = shlex.join([*python, "-m", "rulespec", "ugi", file or game.name, "--engine", "native"])
    with outside_seat(f"ugi:{command}", rules_of(game), seconds) as engine:
        yield warmed(lambda state: engine(position_of(state), random).text, game)


@contextmanager
def conversation(*command):
    """Starts a program, and gives a function that sends it a line and reads the next that is not blank."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as child:

        def ask(line):
            print(line, file=child.stdin, flush=True)
            for answer in filter(None, map(str.strip, child.stdout)):
                return answer
            raise EOFError(f"{shlex.join(command)} did not answer {line}")

        yield ask


def released_file(name):
    """Finds the release's own copy of a game. The release is extracted into the cache the first time."""
    folder = cache_folder() / f"release-{RELEASE}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
            try:
                command = ["git", "archive", "--output", f"{draft}/all.tar", "--prefix", "all/", RELEASE]
                subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
            except (OSError, subprocess.CalledProcessError):
                raise MissingError(f"it needs git, and commit {RELEASE} in this clone") from None
            shutil.unpack_archive(f"{draft}/all.tar", draft)
            Path(draft, "all").rename(folder)
    if not (file := folder / "games" / f"{name}.game").exists():
        raise MissingError(f"release {RELEASE} has no such game")
    return file


@contextmanager
def release(game, seconds):
    """Seats the released computer: through UGI, or among secrets through its Python API."""
    file = released_file(game.name)
    folder = file.parents[1]
    # Without -P, this project's `rulespec` in the current folder would come before the release's.
    python = ["env", f"PYTHONPATH={folder}", f"XDG_CACHE_HOME={folder / 'cache'}", sys.executable, "-P"]
    if not rules_of(game).program.has_secrets:
        with ugi(game, seconds, python, str(file)) as player:
            yield player
        return
    with conversation(*python, str(Path(__file__).with_name("released_player.py")), str(file), str(seconds)) as ask:
        yield warmed(lambda state: ask(json.dumps([state.record().seed, state.steps, state.text()])), game)


def gnugo_program():
    if program := shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games"):
        return program
    raise MissingError("GNU Go is not installed")


@contextmanager
def gnugo(game, level):
    """Seats GNU Go over GTP on 9 by 9. It is started afresh for each seed, and never resigns."""
    flags = f"--mode gtp --boardsize 9 --komi 7.5 --level {level} --chinese-rules --capture-all-dead --never-resign"
    seed, ask, known = None, None, 0

    def gtp(line):
        answer = ask(line)
        assert answer.startswith("="), f"GNU Go answered `{line}` with `{answer}`"
        return answer[1:].strip().lower()

    def player(state):
        nonlocal seed, ask, known
        if seed != state.record().seed:
            running.close()
            seed, known = state.record().seed, 0
            # Its seed 0 stands for the time of day.
            ask = running.enter_context(conversation(gnugo_program(), *flags.split(), "--seed", str(seed + 1)))
        for number, step in list(enumerate(state.steps))[known:]:
            gtp(f"play {game.players[number % 2]} {step.translate(str.maketrans(OUR_COLUMNS, GTP_COLUMNS))}")
        known = len(state.steps) + 1
        return gtp(f"genmove {state.player}").translate(str.maketrans(GTP_COLUMNS, OUR_COLUMNS))

    with ExitStack() as running:
        yield player


def connect_four_solver():
    """Gives a function from steps to the worth of each next column: above 0 a win, and the more the sooner.

    The solver is Markus Thill's BitBully, with its book of openings.
    """
    try:
        from bitbully import BitBully, Board
    except ImportError:
        raise MissingError("bitbully is not installed; it is in the `bench` extra") from None
    agent = BitBully("12-ply-dist")

    def worths(steps):
        board = Board([OUR_COLUMNS.index(step[0]) for step in steps])
        return {OUR_COLUMNS[column]: worth for column, worth in agent.score_all_moves(board).items()}

    return worths


@contextmanager
def solver(game):
    """Seats a perfect player of Connect Four, which picks at random among its best steps."""
    worths = connect_four_solver()

    def player(state):
        worth, chance = worths(state.steps), random.Random(f"{state.record().seed} {state.turns}")
        return chance.choice([move for move in state.moves() if worth[str(move)[0]] == max(worth.values())])

    yield player

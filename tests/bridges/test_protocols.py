"""UGI and UAI, over real pipes."""

import os
import random
import select
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from _rulespec.bridges.protocols import outside_engine
from _rulespec.bridges.protocols.server import budget_for
from _rulespec.players.appraisal import Budget

RULESPEC = [sys.executable, "-m", "rulespec"]


class Engine:
    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [*RULESPEC, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, lines, last_word):
        print(lines, file=self.process.stdin, flush=True)
        heard = []
        while not heard or not heard[-1].startswith(last_word):
            heard.append(self.process.stdout.readline().strip())
            assert heard[-1], heard
        return heard


@pytest.fixture
def engine():
    engine = Engine("ugi", "connect_four")
    with engine.process:
        yield engine
    assert engine.process.returncode == 0


def test_a_whole_conversation(engine):
    assert "option name width type spin default 7 min 4 max 19" in engine.ask("ugi", "ugiok")
    assert engine.ask("what is this\nsetoption name width value 4\nuginewgame\nplease isready", "readyok") == [
        "readyok"
    ]
    *_, info, best = engine.ask("position startpos moves a1 b1 a2 b2 a3 b3\ngo nodes 500 simulations 500", "bestmove")
    assert (best, {"nodes", "time", "nps"} <= set(info.split())) == ("bestmove a4", True)
    assert engine.ask("query p1turn", "response") == ["response true"]
    assert engine.ask("position startpos moves a1 b1 a2 b2 a3 b3 a4\nquery result", "response") == ["response p1win"]
    assert "`e1`" in engine.ask("position startpos moves e1\ngo nodes 5", "bestmove none")[0]


def test_isready_and_stop_are_answered_during_a_search(engine):
    assert engine.ask("position startpos\ngo infinite\nisready", "readyok") == ["readyok"]
    assert engine.ask("isready", "readyok") == ["readyok"]
    assert engine.ask("stop", "bestmove")[-1].endswith("1")


@pytest.mark.parametrize(
    ("words", "budget"),
    [
        ("movetime 520", Budget(0.5)),
        ("btime 30600 wtime 10 binc 0 winc 9000", Budget(1.0)),
        ("btime 100 binc 5000", Budget(0.0375)),
        ("movetime 20", Budget(0.015)),
        ("btime -5", Budget(0.001)),
        ("depth 3 wobble", Budget(depth=3)),
    ],
)
def test_the_clock_is_shared_out(words, budget):
    found = budget_for(words.split(), ("btime", "binc"))
    assert (found.seconds, found.depth) == (pytest.approx(budget.seconds), budget.depth)


@pytest.mark.parametrize(("name", "why"), [("pocket_cats", "has secrets"), ("peg_solitaire", "has 1 player")])
def test_games_that_the_protocol_cannot_carry_are_refused(run, name, why):
    status, _, err = run("ugi", name)
    assert (status, why in err) == (1, True)


def test_the_ataxx_packages_client_plays_whole_games_with_passes():
    ataxx = pytest.importorskip("ataxx")
    client = pytest.importorskip("ataxx.uai").Engine([*RULESPEC, "uai"])
    chance, passes = random.Random(0), 0
    try:
        client.uai()
        for number, fen in enumerate(["startpos", "startpos", "x--4/---4/---4/7/7/7/6o x 0 1"]):
            client.uainewgame()
            client.isready()
            board = ataxx.Board(fen)
            while not board.gameover():
                move = chance.choice(board.legal_moves())
                if board.turn == number % 2:
                    client.position(board.get_fen())
                    limit = chance.choice(
                        [{"nodes": 2000}, {"depth": 2}, {"movetime": 25}, {"times": (500, 500, 0, 0)}]
                    )
                    move = ataxx.Move.from_san(client.go(**limit, maxwait=60)[0])
                    assert board.is_legal(move)
                    passes += move == ataxx.Move.null()
                board.makemove(move)
    finally:
        client.quit()
    assert client.name.startswith("rulespec")
    assert passes


@pytest.mark.parametrize(("name", "seat"), [("ataxx", "uai"), ("pig", "ugi"), ("draughts", "ugi")])
def test_an_outside_engine_takes_a_seat(run, name, seat):
    command = shlex.join([*RULESPEC, seat, *[name] * (seat == "ugi"), "--engine", "core"])
    arguments = "--games", 2, "--alternate", "--time", 0.001, "--max-turns", 30, "--json"
    report = run("simulate", name, "--players", f"{seat}:{command},random", *arguments).json
    assert (report["games"], report["forfeits"]) == (2, [])


FAULTY = """import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == "go":
        {}
    elif word in ("ugi", "isready"):
        print("ugiok" if word == "ugi" else "readyok", flush=True)
"""
FAULTS = {
    "pass": "did not answer `go` with `bestmove`",
    "sys.exit(3)": "3",
    "print('bestmove z9', flush=True)": "played an illegal move",
    "print('x' * 100_000, flush=True)": "flooded its output",
}


@pytest.fixture(params=FAULTS)
def faulty(request, tmp_path, monkeypatch):
    monkeypatch.setattr(outside_engine, "SECONDS_OF_GRACE", 1.0)
    (script := Path(tmp_path, "engine.py")).write_text(FAULTY.format(request.param))
    return f"ugi:{shlex.join([sys.executable, str(script)])}", FAULTS[request.param]


def test_a_faulty_engine_forfeits_each_game_of_a_match(run, faulty):
    report = run("simulate", "hex", "--players", f"random,{faulty[0]}", "--games", 2, "--time", 0.01, "--json").json
    assert (report["wins"], report["seats"][1]["forfeits"]) == ({"black": 2, "white": 0}, 2)
    assert faulty[1] in report["forfeits"][1].partition("white forfeits: the engine")[2]


def test_a_faulty_engine_forfeits_to_a_person_and_is_not_saved(run, faulty, monkeypatch, tmp_path):
    (script := tmp_path / "typed").write_text(f"a1\nsave {tmp_path / 'game.json'}\n")
    with script.open() as typed:
        monkeypatch.setattr("sys.stdin", typed)
        status, out, _ = run("play", "tic_tac_toe", "--players", f"human,{faulty[0]}", "--time", 0.01)
    assert (status, faulty[1] in out.partition("nought forfeits the game")[2]) == (1, True)
    assert '"players": ["human", "ai"]' in (tmp_path / "game.json").read_text()


def test_a_missing_engine_is_refused_at_once(run):
    status, _, err = run("simulate", "hex", "--players", "ugi:no-such-engine,random")
    assert (status, "there is no such program" in err) == (2, True)


HOST = """import sys
from _rulespec.bridges.protocols.child_process import ChildProcess
ChildProcess(["sh", "-c", 'exec >"$0"; echo started; sleep 100 & sleep 100', sys.argv[1]], 100)
print("guarded", flush=True)
sys.stdin.read()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_an_engine_that_ignores_its_input_and_its_own_child_end_with_a_killed_host(tmp_path):
    os.mkfifo(pipe := tmp_path / "held by both")
    with (
        subprocess.Popen([sys.executable, "-c", HOST, pipe], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host,
        pipe.open("rb", 0) as held,
    ):
        assert (held.readline(), host.stdout.readline()) == (b"started\n", b"guarded\n")
        host.kill()
        assert select.select([held], [], [], 30)[0] and held.read() == b""

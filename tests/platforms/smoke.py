"""Tries an installed rulespec as a user would, with the standard library alone.

`python smoke.py core native`; or `python smoke.py core` where llvmlite is absent.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

ENGINES = sys.argv[1:]
KILLED_WITH_WORKERS = """
import os
from _rulespec.analysis.batches import processes
with processes(2) as workers:
    print(workers.executor.submit(os.getpid).result(), flush=True)
    input()
"""


def rulespec(*arguments, typed="", status=0):
    command = [sys.executable, "-m", "rulespec", *map(str, arguments)]
    done = subprocess.run(command, input=typed.encode(), capture_output=True, check=False, timeout=900)
    assert done.returncode == status, (arguments, done)
    return (done.stderr if status else done.stdout).decode()


def perft_totals():
    for engine in ENGINES:
        game, depth, total = ("tic_tac_toe", 4, 3024) if engine == "core" else ("ataxx", 4, 155888)
        assert int(rulespec("perft", game, depth, "--engine", engine, "--jobs", 2)) == total


def simulate_on_two_cores():
    for engine in ENGINES:
        players = "easy" if engine == "core" else "random"
        asked = "simulate", "tic_tac_toe", "--games", 6, "--players", players, "--effort", 9, "--engine", engine
        one, two = (json.loads(rulespec(*asked, "--json", "--jobs", jobs)) for jobs in (1, 2))
        assert (two["games"], two["engine"], two["wins"]) == (6, engine, one["wins"]), two


def the_computer_searches():
    assert json.loads(rulespec("solve", "hex", "--set=size=2", "--json", "--engine", ENGINES[-1]))["result"] == "win"


def a_variant_with_a_foreign_name():
    assert "囲碁.game" in rulespec("new", "my 囲碁", "--from", "tic_tac_toe")
    assert "My 囲碁: ok" in rulespec("test", "my 囲碁.game", "--games", 5, "--engine", ENGINES[-1])


def play_save_and_resume():
    rulespec("play", "my 囲碁.game", "--players", "human", "--engine", "core", typed="a1\nb1\na2\nsave 棋譜.json\n")
    assert json.loads(Path("棋譜.json").read_bytes())["steps"] == ["a1", "b1", "a2"]
    assert "cross wins" in rulespec("play", "--resume", "棋譜.json", "--engine", "core", typed="b2\na3\n").lower()


def workers_end_with_their_parent():
    pipe = subprocess.PIPE
    parent = subprocess.Popen([sys.executable, "-c", KILLED_WITH_WORKERS], stdin=pipe, stdout=pipe, stderr=pipe)
    worker = int(parent.stdout.readline())
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, worker)
        parent.kill()
        assert _winapi.WaitForSingleObject(handle, 60_000) == _winapi.WAIT_OBJECT_0
    else:
        parent.kill()
        # The pipe stays open while a worker lives.
        parent.communicate(timeout=60)


def a_missing_compiler_is_explained():
    assert "llvmlite" in rulespec("perft", "tic_tac_toe", 2, "--engine", "native", status=1)
    assert int(rulespec("perft", "tic_tac_toe", 7)) == 148176


print(platform.system(), platform.machine(), platform.python_version(), flush=True)
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(XDG_STATE_HOME=folder, XDG_CACHE_HOME=folder)
    try:
        for check in (
            perft_totals,
            simulate_on_two_cores,
            the_computer_searches,
            a_variant_with_a_foreign_name,
            play_save_and_resume,
            workers_end_with_their_parent,
            *[a_missing_compiler_is_explained] * ("native" not in ENGINES),
        ):
            check()
            print(f"ok: {check.__name__.replace('_', ' ')}", flush=True)
    finally:
        # Windows cannot remove the folder that a process is in.
        os.chdir(Path(folder).parent)
print("all passed")

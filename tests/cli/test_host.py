"""Commands lose nothing and leave nothing behind when they are killed, or their streams or their disk fail."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from _rulespec.analysis import batches
from _rulespec.folders import write_atomically

resource = pytest.importorskip("resource", reason="needs a POSIX system")
UNTIDY = 'game "Mine" extends "tic_tac_toe"\nlet a=1+2+3+4\n'


def in_a_shell(line, **variables):
    command = ["sh", "-c", f'exec "$0" -m rulespec {line}', sys.executable]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, check=False)


@contextmanager
def room_for(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("line", ["--version >&-", "show hex >/dev/full", "--help >/dev/full"])
def test_output_that_cannot_be_written_is_an_error(line):
    if "/dev/full" in line and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    done = in_a_shell(line, PYTHONUNBUFFERED="1")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith("error: cannot write to standard output: ")


def test_closed_input_is_empty():
    done = in_a_shell("play tic_tac_toe --players human <&-")
    assert (done.returncode, done.stderr, "cross to move" in done.stdout) == (0, "", True)


@pytest.mark.parametrize("broken", ["2>&-", "2</dev/null"])
def test_results_outlive_standard_error(broken):
    done = in_a_shell(f"chek --json {broken}")
    assert (done.returncode, json.loads(done.stdout)["ok"]) == (2, False)


def test_workers_end_even_if_their_parent_is_killed():
    script = "import os; from _rulespec.analysis.batches import processes\n"
    script += "with processes(2) as workers: print(workers.executor.submit(os.getpid).result(), flush=True); input()"
    pipe = subprocess.PIPE
    parent = subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe, stderr=pipe)
    worker = int(parent.stdout.readline())
    parent.kill()
    try:
        # The pipes stay open while a worker lives.
        parent.communicate(timeout=60)
    except subprocess.TimeoutExpired:
        os.kill(worker, signal.SIGKILL)
        raise
    assert parent.returncode == -signal.SIGKILL


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(batches, "sys", SimpleNamespace(platform="win32"))
    with batches.processes(128) as workers:
        assert workers.count_hint == 61


@pytest.mark.parametrize("line", ["new fresh", "rules mine.game --html old.html", "fmt mine.game", "fmt linked.game"])
def test_a_failed_write_changes_nothing(run, write, tmp_path, line):
    for name in ("mine.game", "linked.game", "old.html"):
        write(UNTIDY, name)
    os.link("linked.game", "other.game")
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    run("check", "mine.game")
    with room_for(len(UNTIDY) + 1):
        status, _, err = run(*line.split())
    assert (status, "error: cannot write " in err) == (1, True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert run(*line.split()).status == 0


@pytest.mark.parametrize(("umask", "mode"), [(0o077, 0o600), (0o002, 0o664)])
def test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(tmp_path, umask, mode):
    new, old = tmp_path / ("n" * 255), tmp_path / "old"
    old.touch()
    old.chmod(0o646)
    usual = os.umask(umask)
    try:
        write_atomically(new, "text")
        write_atomically(old, "text")
    finally:
        os.umask(usual)
    assert [path.stat().st_mode & 0o777 for path in (new, old)] == [mode, 0o646]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, "text")
        assert (reader.read(), pipe.is_fifo()) == (b"text", True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_need_not_be_utf_8(run, tmp_path, monkeypatch):
    name = os.fsdecode(b"caf\xe9")
    (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / name)
    assert r"rulespec play $'caf\351.game'" in run("new", name, "--from", "tic_tac_toe").out
    assert run("rules", f"{name}.game", "--html", f"{name}.html").status == 0
    assert sorted(os.listdir()) == [f"{name}.game", f"{name}.html"]

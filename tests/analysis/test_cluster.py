"""A real Dask scheduler and workers on loopback, started as the docs say."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path

import pytest

from _rulespec.analysis import cluster
from _rulespec.analysis.batches import WorkersLostError
from _rulespec.cli import common

pytest.importorskip("distributed")
DASK = Path(sys.executable).with_name("dask")
LOOPBACK = "127.0.0.1"


@pytest.fixture
def start(tmp_path):
    """In a folder of its own, so that only the rules that are sent along can be played."""
    with ExitStack() as stack:

        def started(*arguments):
            (folder := tmp_path / "elsewhere").mkdir(exist_ok=True)
            command = [
                DASK,
                *map(str, arguments),
                "--host",
                LOOPBACK,
                "--no-dashboard",
                "--dashboard-address",
                f"{LOOPBACK}:0",
            ]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True)
            stack.callback(lambda: process.poll() is None and (os.killpg(process.pid, signal.SIGKILL), process.wait()))
            return process

        yield started


def start_scheduler(start, tmp_path):
    note = tmp_path / "scheduler.json"
    scheduler = start("scheduler", "--port", 0, "--scheduler-file", note)
    while not (note.exists() and note.read_text().endswith("}")):
        assert scheduler.poll() is None
        time.sleep(0.1)
    return scheduler, json.loads(note.read_text())["address"]


@pytest.mark.slow
def test_the_totals_are_those_of_a_local_run_even_when_a_worker_is_killed(run, write, start, tmp_path, monkeypatch):
    scheduler, address = start_scheduler(start, tmp_path)
    victim, with_progress = start("worker", address), common.with_progress
    write('game "Parent" extends "connect_four"\nreplace option width = 5 in 4..9', "parent.game")
    name = write('game "Mine" extends "parent"')

    def killing(pieces, *more, **settings):
        for number, piece in enumerate(with_progress(pieces, *more, **settings)):
            if number == 3 and victim.poll() is None:
                os.killpg(victim.pid, signal.SIGKILL)
                victim.wait()
                start("worker", address)
            yield piece

    for command in (
        ("balance", name, "--games", 600, "--effort", 300),
        ("simulate", name, "--games", 60, "--players", "ai,easy", "--effort", 300, "--alternate"),
        ("simulate", name, "--games", 100_000),
    ):
        here = run(*command, "--json", "--jobs", 1).json
        with monkeypatch.context() as patch:
            patch.setattr(common, "with_progress", killing)
            there = run(*command, "--json", "--cluster", address).json
        assert here | {"seconds": 0} == there | {"seconds": 0}
    assert victim.returncode == -signal.SIGKILL

    def losing_the_scheduler(pieces, *_, **__):
        yield next(pieces)
        scheduler.terminate()
        yield from pieces

    monkeypatch.setattr(common, "with_progress", losing_the_scheduler)
    result = run("simulate", name, "--games", 10**12, "--json", "--cluster", address)
    assert (result.status, "was lost" in result.err, result.json["games"] > 0) == (1, True, True)


def test_a_batch_that_dask_forgets_as_it_loses_the_scheduler_is_not_waited_for(start, tmp_path, monkeypatch):
    # The oldest Dask that is allowed does not have this class.
    monkeypatch.delattr("distributed.client.ClosedClientError", raising=False)
    scheduler, address = start_scheduler(start, tmp_path)
    start("worker", address)
    with pytest.raises(WorkersLostError, match="was lost"), cluster.cluster(address, print) as workers:
        workers.check_in()
        scheduler.kill()
        workers.result_of(Future())


@pytest.mark.parametrize("address", ["127.0.0.1:abc", "", "127.0.0.1:99999", "smoke://127.0.0.1:1"])
def test_a_mistyped_address_is_refused(run, address):
    status, _, err = run("simulate", "hex", "--cluster", address)
    assert (status, "is not the address of a Dask scheduler" in err) == (1, True)


def test_no_scheduler_is_a_clear_error(run, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as unused:
        unused.bind((LOOPBACK, 0))
        status, _, err = run("simulate", "hex", "--cluster", f"tcp://{LOOPBACK}:{unused.getsockname()[1]}")
    assert (status, "no Dask scheduler answers" in err) == (1, True)

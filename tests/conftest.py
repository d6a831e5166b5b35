import gc
import json
import os
import shutil
import signal
import tempfile
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from _rulespec.cli import main
from _rulespec.testing import runner, unplayed
from _rulespec.testing.mutate import mutation
from _rulespec.testing.search import campaign, fuzzer, searching, shrinker

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    meaning = "load every game on both engines at once, and fail wherever they differ (slow)"
    parser.addoption("--both-engines", action="store_true", help=meaning)


def pytest_configure(config):
    """Compiled code must not fill the developer's own cache. Every process of a run shares this one."""

    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not hasattr(config, "workerinput"):
        folder = os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(prefix="rulespec-cache-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    if config.getoption("--both-engines"):
        from _rulespec.model import rules
        from tests.engines.native.lockstep import Lockstep

        rules.PlainEngine = Lockstep
        rules.AutoEngine = Lockstep


def pytest_collection_finish():
    """What was imported and collected stays to the end, so the garbage collector need not look at it again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def private_state_folder(tmp_path_factory, monkeypatch):
    """Saved games, history and remembered failures must not reach the developer's own."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """For a test that alters the compiler: any file with the same rules would share its machine code."""
    monkeypatch.setattr("_rulespec.engines.cache.cache_folder", lambda: tmp_path / "cache")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys):
    """Runs the command in this process."""

    def run_command(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run_command


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a rule file in the folder where the command runs, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write_file(text, name="mine.game"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return write_file


@pytest.fixture
def less_effort(monkeypatch):
    """A fraction of the default, which keeps the suite quick and leaves users a margin."""
    monkeypatch.setattr(fuzzer, "EFFORT", fuzzer.EFFORT // 4)
    monkeypatch.setattr(campaign, "LONG", campaign.LONG // 6)
    monkeypatch.setattr(campaign, "COMPILING", campaign.COMPILING // 4)
    monkeypatch.setattr(campaign, "MOST_ROUNDS", campaign.MOST_ROUNDS // 4)
    monkeypatch.setattr(runner, "LAWS_EFFORT", runner.LAWS_EFFORT // 4)
    monkeypatch.setattr(unplayed, "EFFORT", unplayed.EFFORT // 8)
    monkeypatch.setattr(shrinker, "EFFORT", shrinker.EFFORT // 6)
    monkeypatch.setattr(runner, "REPETITION_EFFORT", runner.REPETITION_EFFORT // 4)
    monkeypatch.setattr(mutation, "CATCHING_EFFORT", mutation.CATCHING_EFFORT // 10)
    monkeypatch.setattr(searching, "TOUR_EFFORT", searching.TOUR_EFFORT // 4)

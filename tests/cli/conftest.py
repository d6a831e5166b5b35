import json
from typing import NamedTuple

import pytest

from _rulespec.cli import main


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

import io

import pytest

from _rulespec import cli


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Script(io.StringIO):
    """Standard input. A function among its lines is called when the REPL has read up to it."""

    def __init__(self, lines):
        super().__init__()
        self.lines = list(lines)

    def readline(self, size=-1):
        while self.lines and callable(self.lines[0]):
            self.lines.pop(0)()
        return f"{self.lines.pop(0)}\n" if self.lines else ""


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a command with those lines piped in, checks its exit status, and returns all that it printed."""

    def run(command, *lines, status=0):
        monkeypatch.setattr("sys.stdin", Script(lines))
        try:
            actual = cli.main(command.split() if isinstance(command, str) else command)
        except SystemExit as stop:
            actual = stop.code
        printed = "".join(capsys.readouterr())
        assert actual == status, printed
        return printed

    return run

"""Command lines are read, and written to be pasted, as each platform has them."""

import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from _rulespec import shell


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.usefixtures("windows")
@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r'"C:\Program Files\Editor\edit.exe" --wait', [r"C:\Program Files\Editor\edit.exe", "--wait"]),
        (r"C:\Users\O'Brien\edit.exe #1", [r"C:\Users\O'Brien\edit.exe", "#1"]),
        (r"'\\host\my engine.exe' --book=" + '"a b"', [r"\\host\my engine.exe", "--book=a b"]),
    ],
)
def test_windows_keeps_backslashes(line, words):
    assert shell.split(line) == words


@pytest.mark.usefixtures("windows")
def test_windows_gets_double_quotes():
    words = [r"C:\games\囲碁.game", r"C:\my games\a.game", "a&b", "my games\\", 'a"b', ""]
    written = [r"C:\games\囲碁.game", r'"C:\my games\a.game"', '"a&b"', r'"my games\\"', r'"a\"b"', '""']
    assert [shell.quoted(word) for word in words] == written


def test_an_open_quote_is_refused():
    with pytest.raises(ValueError, match="closing quot"):
        shell.split('edit "a b')


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")
def test_a_shell_reads_back_what_is_quoted():
    words = ["a b", "it's", "$HOME", "", "囲碁", os.fsdecode(b"caf\xe9 '1"), "a\x1bb"]
    line = " ".join(map(shell.quoted, words))
    printed = subprocess.check_output(["bash", "-c", f"printf '%s\\n' {line}"])
    assert line.isprintable()
    assert os.fsdecode(printed).split("\n")[:-1] == words

"""`rulespec fmt`, and the files that it writes."""

import errno
import os
from pathlib import Path

import pytest

import rulespec
from tests.test_sources import CLEAN, SAVED, behaviour

MESSY, TIDY = 'game  "É"\nboard 3  by 3', 'game "É"\nboard 3 by 3\n'


def text_of(name):
    return Path(name).read_text("utf-8")


def test_check_names_what_would_change_and_changes_nothing(run, write):
    assert run("fmt", "--check", write(MESSY))[:2] == (1, "would change mine.game\n")
    assert text_of("mine.game") == MESSY
    assert run("fmt", "mine.game")[:2] == (0, "changed mine.game\n")
    assert text_of("mine.game") == TIDY
    written = os.stat("mine.game")
    assert run("fmt", "--check", "mine.game")[:2] == run("fmt", "mine.game")[:2] == (0, "")
    assert os.stat("mine.game").st_ino == written.st_ino


def test_a_folder_is_searched_but_not_what_is_hidden_or_installed(run, write):
    for folder in ("deep/er", ".git", "env"):
        os.makedirs(folder)
    os.symlink("..", "deep/circle")
    write("", "env/pyvenv.cfg")
    names = ["a.game", "deep/er/b.game.txt", ".git/c.game", "env/d.game", "notes.txt"]
    for name in names:
        write(MESSY, name)
    assert run("fmt", ".", "a.game").err == "2 files: 2 changed\n"
    assert [text_of(name) for name in names] == [TIDY, TIDY, MESSY, MESSY, MESSY]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'game  "A"\nlet a = (1', "a.game:2:9"),
        (b"language  2", "newer version"),
        (b"\x89PNG\0\0x", "not a text file"),
        (b"#  \x81\xe9", "not a text file"),
        (b"#" * 2**20 + b"\n", "larger than 1 MB"),
        (b"#" * 2**20, "larger than 1 MB"),
    ],
    ids=range(6),
)
def test_a_broken_file_is_left_alone_and_the_others_are_done(run, write, content, words):
    Path("a.game").write_bytes(content)
    status, _, err = run("fmt", "a.game", write(MESSY))
    assert (status, Path("a.game").read_bytes(), text_of("mine.game")) == (1, content, TIDY)
    assert words in err


def test_a_path_that_holds_nothing_to_format_is_an_error(run, write):
    for path, words in (("absent", "no rule file or folder called `absent`"), (".", "no .game file in `.`")):
        status, _, err = run("fmt", path)
        assert status == 1
        assert words in err


@pytest.mark.parametrize("how", SAVED)
def test_a_file_means_the_same_however_it_was_saved(run, tmp_path, how):
    path = tmp_path / "saved.game"
    path.write_bytes(SAVED[how])
    assert (run("fmt", path).status, run("fmt", "--check", path).status) == (0, 0)
    assert behaviour(rulespec.load(path)) == behaviour(rulespec.loads(CLEAN))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_encoding_and_the_line_ends_are_kept(run, tmp_path, encoding, ending):
    path = tmp_path / "saved.game"
    path.write_bytes(MESSY.replace("\n", ending).encode(encoding))
    run("fmt", path)
    assert path.read_bytes() == TIDY.replace("\n", ending).encode(encoding)


def test_permissions_and_links_are_kept(run, write):
    os.chmod(write(MESSY), 0o640)
    os.symlink("mine.game", "soft.game")
    os.link(write(MESSY, "one.game"), "other.game")
    assert run("fmt", "soft.game", "one.game").status == 0
    assert (os.readlink("soft.game"), os.stat("mine.game").st_mode & 0o777) == ("mine.game", 0o640)
    assert {name: text_of(name) for name in os.listdir()} == dict.fromkeys(
        ["mine.game", "soft.game", "one.game", "other.game"], TIDY
    )


def test_a_full_disk_loses_nothing(run, write, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    status, _, err = run("fmt", write(MESSY))
    assert (status, text_of("mine.game"), os.listdir()) == (1, MESSY, ["mine.game"])
    assert "cannot write mine.game: No space left" in err

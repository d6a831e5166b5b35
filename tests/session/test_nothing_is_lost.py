import errno
import io
import json
import os
import sys
from pathlib import Path

import pytest

import rulespec
from _rulespec.folders import state_folder
from _rulespec.session import autosave, saves

RULES = 'game "Mine"\nplayers p, q\noption last = 6\nmove a\nmove b\nend done when turns == last: draw\n'
PLAY = "play mine.game --players human"


@pytest.fixture(autouse=True)
def mine(scratch_folder):
    Path("mine.game").write_text(RULES)


def kept(folder):
    return sorted("".join(json.loads(path.read_text())["steps"]) for path in (state_folder() / folder).glob("*"))


def edit(old, new):
    return lambda: Path("mine.game").write_text(RULES.replace(old, new))


@pytest.mark.parametrize(
    ("lines", "unfinished", "past"),
    [
        (["undo all"], ["aab"], []),
        (["undo all", "b"], ["aab", "b"], []),
        (["undo 2", "b"], ["ab"], ["aab"]),
        (["undo", "b", "a"], ["aaba"], []),
        (["new", "b"], ["aab", "b"], []),
        (["new", "b", "resume", "a", "resume", "b"], ["aaba", "bb"], []),
        (["set last=3"], ["aab"], ["aab"]),
        (["set last=1", "undo"], ["aab"], []),
        (["undo", "set last=2"], ["aab"], []),
        (["a", "a", "a"], [], ["aabaaa"]),
        (["a", "a", "a", "undo"], ["aabaaa"], []),
        ([edit("== last", "== 3"), "undo", "redo"], ["aab"], []),
        ([edit("== last", "== 2"), "board"], ["aab"], []),
        ([edit("move b", "move c"), "c"], ["aab", "aac"], []),
        ([edit("move b", "move c"), "undo", edit("", ""), "a"], ["aaba"], []),
        ([edit("move b", "move b: set"), "a"], ["aaba"], []),
    ],
)
def test_the_steps_of_a_resumed_game_outlive_every_command(run, lines, unfinished, past):
    run(PLAY, "a", "a", "b")
    run(PLAY, "resume", *lines, "quit")
    assert (kept("unfinished"), kept("past")) == (unfinished, past)


def test_undone_steps_can_be_redone_after_resuming(run):
    run(PLAY, "a", "a", "b", "undo 2")
    printed = run(PLAY, "resume", "redo all", "undo all")
    assert "(mine, 1 step," in printed and "Redid 2 steps" in printed
    assert "(mine, 3 steps," in run(PLAY)


def test_a_game_that_another_terminal_has_played_on_in_stays(run):
    def other_terminal():
        [path] = saves.unfinished_games()
        path.write_text(path.read_text().replace('["a"]', '["a", "b", "b"]'))

    run(PLAY, "a")
    run(PLAY, "resume", other_terminal, "a")
    assert kept("unfinished") == ["aa", "abb"]


def test_the_oldest_unfinished_games_move_to_the_past_ones(run, monkeypatch):
    monkeypatch.setattr(autosave, "UNFINISHED_KEPT", 2)
    run(PLAY, "a", "new", "b", "new", "a", "a")
    assert len(kept("past")) == 1 and sorted(kept("past") + kept("unfinished")) == ["a", "aa", "b"]


def test_saving_over_another_game_keeps_a_copy(run):
    assert "is kept in" not in run(PLAY, "a", "save g.json", "a", "save g.json")
    assert "The game that was there is kept in" in run(PLAY, "b", "save g.json")
    assert kept("past") == ["aa"] and json.loads(Path("g.json").read_text())["steps"] == ["b"]


def test_a_full_disk_spoils_nothing_and_saving_goes_on_once_there_is_room(run):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as disk:
        lines = "a", "save g.json", lambda: disk.setattr(os, "fsync", full), "b", "b", "save g.json", disk.undo, "a"
        printed = run(PLAY, *lines)
    assert printed.count("is not being kept") == 1 and "cannot write g.json: No space" in printed
    assert kept("unfinished") == ["abba"] and json.loads(Path("g.json").read_text())["steps"] == ["a"]


def test_a_game_over_the_limit_is_neither_read_nor_written(run, monkeypatch):
    run(PLAY, "a", "save g.json")
    Path("large.json").write_text(Path("g.json").read_text().replace("{", "{" + " " * 17_000_000, 1))
    assert "too large: a saved game may have 16 MB" in run("replay large.json", status=1)
    monkeypatch.setattr(saves, "LARGEST_FILE", Path("g.json").stat().st_size)
    assert "too large to save" in run("play --resume g.json", "a", "save g.json")
    assert "q to move" in run("play --resume g.json")


def test_a_saved_game_that_went_through_a_word_processor_opens(run):
    run(PLAY, "a", "save g.json")
    Path("g.json").write_text(Path("g.json").read_text().replace('"seed"', "“seed”"), "utf-8")
    assert "q to move" in run("play --resume g.json")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_game_is_played_and_resumed_where_names_are_not_utf8(run, monkeypatch):
    folder = Path(os.fsdecode(b"caf\xe9"))
    folder.mkdir()
    monkeypatch.chdir(folder)
    Path(name := os.fsdecode(b"\xff.game")).write_text(RULES)
    printed = run(f"play {name} --players human", "a", "save", "rules") + run(f"play {name}", "resume", "b")
    assert "error" not in printed and "q plays b" in printed
    assert "q to move" in run(["play", "--resume", os.fsdecode(b"\xff.json")])


def test_rules_from_text_are_kept_whatever_their_title(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a\nsave\n"))
    rulespec.play(rulespec.loads(RULES.replace("Mine", "A: b/c?")), ["human", "human"], plain=True)
    assert kept("unfinished") == ["a"] and len(list(Path().glob("*.json"))) == 1

import json
from pathlib import Path

import pytest

import rulespec
from _rulespec.folders import state_folder
from _rulespec.session.saves import unfinished_games

TWO = "play expansao --players human --seed 7"


def test_a_saved_game_is_a_record_with_its_seats(run):
    run(f"{TWO} --set size=5", "b4", "b2", "save")
    text = Path("expansao.json").read_text()
    game = rulespec.load("expansao", {"size": 5})
    assert game.replay(rulespec.Record.from_json(text)) == game.start(7).play("b4").play("b2")
    assert json.loads(text)["players"] == ["human", "human"]
    run("play --resume expansao.json", "d2", "save again.json")
    run("play hex", "load again.json", "save third.json")
    assert json.loads(Path("third.json").read_text()) == json.loads(text) | {"steps": ["b4", "b2", "d2"]}


def test_save_never_overwrites_another_kind_of_file(run):
    Path("notes.txt").write_text("mine")
    printed = run(TWO, "save notes.txt", "save no/such/folder.json", "save", "save")
    assert "is not a saved game" in printed and "cannot write no/such/folder.json" in printed
    assert Path("notes.txt").read_text() == "mine" and "expansao-2.json" in printed


def test_a_bare_record_opens_with_you_to_move(run):
    Path("bare.json").write_text(rulespec.load("expansao").start().play("b6").record().to_json())
    assert run("play --resume bare.json").endswith("blue (you) 2\nblue to move\n")


def test_a_game_outside_the_library_is_found_again_even_after_moving(run, monkeypatch):
    Path("old").mkdir()
    run("new old/mine")
    run("play old/mine.game --players human", "a1", "save old/game.json")
    assert "blue to move" in run("play --resume old/game.json")
    Path("old").rename("new")
    assert "blue to move" in run("play --resume new/game.json")
    Path("new/mine.game").rename("other.game")
    assert "mine.game is gone" in run("play --resume new/game.json", status=1)
    assert "blue to move" in run("play other.game --resume new/game.json")


def test_changed_rules_replay_what_is_legal_and_leave_the_file(run):
    run("new mine --from expansao")
    run("play mine.game --players human", "b6", "a1c3", "c6", "save game.json")
    files = [Path("game.json"), *unfinished_games()]
    before = [file.read_bytes() for file in files]
    Path("mine.game").write_text('game "Mine" extends "expansao"\nreplace pattern far = ring(3)\n')
    for file in files:
        printed = run(["play", "--resume", str(file)], "b2")
        assert "The rules have changed" in printed and "Replayed 1 of 3 steps. Step 2, `a1c3`" in printed
    assert [file.read_bytes() for file in files] == before


@pytest.mark.parametrize("command", ["play --resume", "replay"])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:40], "damaged"),
        (lambda text: "", "not a record"),
        (lambda text: text.replace('"format": 1', '"format": 99'), "newer rulespec"),
        (lambda text: text.replace('"human"', "[]"), "its `players` must be"),
        (lambda text: text.replace('"expansao"', '"no\\u0000such"'), "no such game"),
        (lambda text: text.replace('"size": 7', '"size": 99'), "size"),
    ],
)
def test_a_damaged_file_gets_a_clear_message(run, command, damage, message):
    run(TWO, "b6", "save game.json")
    Path("game.json").write_text(damage(Path("game.json").read_text()))
    assert message in run(f"{command} game.json", status=1)


def test_a_failed_load_keeps_the_game(run):
    printed = run(TWO, "b6", "load missing.json", "b2")
    assert "cannot read missing.json" in printed and "blue plays b2" in printed


def test_an_unfinished_game_is_kept_until_it_is_finished(run):
    run("play tic_tac_toe --players human", "a1", "a2", "b1")
    run("play tic_tac_toe --players random,human")
    assert len(unfinished_games()) == 1
    assert "unfinished game (tic_tac_toe, 3 steps" in run("play tic_tac_toe", "resume", "b2")
    assert len(unfinished_games()) == 1
    assert "unfinished" not in run("play hex")
    assert "Game over" in run("play tic_tac_toe", "resume", "c1")
    assert unfinished_games() == []


def test_a_state_folder_that_cannot_be_written_does_not_stop_the_game(run):
    state_folder().write_text("in the way")
    printed = run(TWO, "b6", "b2")
    assert printed.count("is not being kept") == 1 and "blue plays b2" in printed


def test_replay_steps_forward_and_back(run):
    run(TWO, "b6", "b2", "c6", "save game.json")
    printed = run("replay game.json", "", "next 2", "back", "back all", "b7")
    assert [line[5] for line in printed.split("\n") if line.startswith("Step ")] == list("01320")
    assert "no such command" in printed
    whole = run("replay game.json")
    assert "red plays b6 (clone)\nblue plays b2 (clone)\nred plays c6 (clone)" in whole and "Step 3 of 3" in whole

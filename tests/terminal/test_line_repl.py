import json
import random
from pathlib import Path

import pytest

import rulespec
from _rulespec.model.position import Position
from _rulespec.terminal.commands import enter
from _rulespec.terminal.line_repl import LineRepl
from rulespec.sources import library_names
from tests.games.library import SWEPT
from tests.terminal.driver import session_of

TWO = "play expansao --players human"


def steps_in(file):
    return json.loads(Path(file).read_text())["steps"]


def test_the_board_marks_the_last_move_and_what_it_changed(run):
    printed = run([*TWO.split(), "--set", "size=4", "--position", "x3/4/3o/o3 x"], "a4c3")
    assert printed.endswith(
        "red plays a4c3 (jump)\n\n"
        "4 (·) ·  ·  ·\n3  ·  · (x) ·\n2  ·  ·  ·  x*\n1  o  ·  ·  ·\n   a  b  c  d\n"
        " x  red 2\n o  blue 1\nblue to move\n"
    )


def test_an_illegal_move_says_what_is_legal_and_the_game_goes_on(run):
    printed = run(TWO, "a7a4", "udno", "", "# a comment", "b6")
    assert "from a7, red can play a6, b6, b7, a7a5" in printed
    assert "did you mean `undo`?" in printed
    assert printed.count("error:") == 2 and printed.endswith("blue to move\n")


def test_a_lone_pass_is_played_for_you(run):
    printed = run([*TWO.split(), "--set", "size=4", "--position", "xoo1/ooo1/ooo1/4 x"])
    assert "red has no choice but to pass." in printed and printed.endswith("blue to move\n")


def test_a_lone_roll_is_not(run):
    assert "no choice" not in run("play pig --players human")


def test_a_seed_fixes_the_whole_sitting(run):
    command = "play expansao --seed 5 --players human,random", "b6", "f2", "new", "b6", "f2"
    assert run(*command).split("You have")[0] == run(*command).split("You have")[0]


def test_the_computer_finds_the_win_and_so_does_hint(run):
    printed = run("play tic_tac_toe --players human", "a1", "a2", "b1", "b2", "hint")
    assert "Hint: c1" in printed


def test_undo_to_the_start_and_redo_to_the_end_give_equal_states(capsys):
    session, chance = session_of("pocket_cats", "human,random"), random.Random(1)
    repl, seen = LineRepl(session), []
    while not session.position.over:
        if session.position.player == "first":
            seen.append(session.position)
        session.play(chance.choice(session.position.legal_steps()))
    end = session.position
    for state in reversed(seen):
        enter(repl, "undo")
        assert session.position == state
    assert session.position == Position.start(session.rules, 1)
    for state in [*seen[1:], end]:
        enter(repl, "redo")
        assert session.position == state
    enter(repl, "undo all")
    enter(repl, "undo")
    enter(repl, "redo all")
    assert session.position == end
    assert capsys.readouterr().out.count("error: there is nothing to undo") == 1


def test_a_refused_swap_cannot_be_used_to_peek(run):
    run("play pocket_cats --set mode=beginner --players human", "a1 e4", "save game.json")
    assert steps_in("game.json") == ["a1"]


def test_a_turn_of_an_open_game_is_played_whole_or_not_at_all(run):
    position = "8/8/8/2w5/8/2w5/1b6/8 black"
    run(["play", "draughts", "--players", "human", "--position", position], "b2 d4 f6", "save a", "b2 d4 b6", "save b")
    assert (steps_in("a"), steps_in("b")) == ([], ["b2d4", "b6"])


def test_a_move_may_be_named_like_a_command(run):
    Path("g.game").write_text('game "G"\nplayers solo\nmove undo\nmove wait\nend done when turns > 5: draw')
    printed = run("play g.game", "undo", "/undo")
    assert "solo plays undo" in printed and "Undid 1 step." in printed


def test_pocket_cats_tiles_are_legible_and_its_ending_is_told(run):
    state, chance = rulespec.load("pocket_cats", {"mode": "beginner"}).start(4), random.Random(4)
    while not state.over:
        state = state.play(chance.choice(state.moves()))
    printed = run("play pocket_cats --set mode=beginner --seed 4 --players human", *state.steps)
    assert all(text in printed for text in ("★CHIEF", "← dog →", "↖     ↗", "second", *state.log))
    assert "first 0/0" not in printed.partition("first plays")[2][:4000]


@pytest.mark.parametrize("name", SWEPT)
def test_every_library_game_is_played_and_explained(run, name):
    state, chance = rulespec.load(name).start(1), random.Random(1)
    for _ in range(2):
        state = state.play(chance.choice(state.moves()))
    printed = run(f"play {name} --seed 1 --players human", "rules", "moves", "why a1a1", *state.steps, "save g")
    assert steps_in("g") == list(state.steps) and "error" not in printed


def test_no_text_can_steer_the_terminal(run):
    Path("g.game").write_text(
        '# \x1b[2J\ngame "G"\nplayers solo\n# \x1b]0;x\x07\nmove wait\nend done when turns > 5: draw'
    )
    assert "\x1b" not in run("play g.game", "help", "rules", "\x1b[2J", "why \x1b[1m", "eval \x1b", "example \x1b")
    assert "\x1b" not in run("show g.game")


def test_rules_that_fail_in_play_name_their_line_and_the_status_is_one(run):
    Path("g.game").write_text('game "G"\nplayers solo\nvar n = 0\nmove go: set n = 1 / n\nmove stay\nend e when n > 5')
    assert "g.game:4" in run("play g.game", "go", status=1)


def test_with_no_game_the_library_is_offered(run):
    printed = run("play", "hex")
    assert all(name in printed for name in library_names()) and printed.endswith("black to move\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("--players human,robot", "not a kind of seat"), ("--resume x --seed 1", "--resume takes none")],
)
def test_wrong_usage(run, arguments, message):
    assert message in run(f"play expansao {arguments}", status=2)

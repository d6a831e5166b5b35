"""Playing on edges, corners, links and stacks, and picking sets."""

from pathlib import Path

from _rulespec.model.scene import Mark
from tests.render.test_places import MAP
from tests.terminal.driver import DOWN, ENTER, RIGHT, TAB, playing, session_of
from tests.terminal.pseudo_terminal import click_at


def session(board, choice):
    head = f'game "G"\nplayers red, blue\npiece stone letters "xo"\n{board}\n'
    move = f"move put:\n    choose {choice}\n    place my stone at to\nend long when turns == 9: draw\n"
    Path("g.game").write_text(head + move, encoding="utf-8")
    return session_of("./g.game")


def click(board, *names):
    for name in names:
        box = board.sheet.canvas.places[board.screen.session.rules.topology.find(name, "")]
        board.press(click_at(box.x + box.width // 2, box.y))


def steps(board):
    return [str(step) for step in board.state.steps]


def test_quoridor_fits_and_a_wall_is_built_by_keys_or_by_mouse():
    with playing(session_of("quoridor")) as board:
        assert not {*"▲▼◀▶"} & {*board.text}
        board.press(TAB + RIGHT + DOWN + ENTER + ENTER)
        click(board, "e4se")
        board.click_text("upright")
        assert steps(board) == ["a8h", "e3v"]
        assert "█" * 7 in board.text


def test_backgammon_fits_with_its_towers():
    with playing(session_of("backgammon")) as board:
        assert not {*"▲▼◀▶"} & {*board.text}
        assert (board.text.count("●") >= 15, board.text.count("○")) == (True, 16)
        assert "18  bar 19" in board.text


def test_the_cursor_spells_out_a_stack_and_a_preview_adds_to_it():
    with playing(session("board 2 by 2 stacking", "to in {a1} if turns < 4 else {b1}")) as board:
        click(board, "a1", "a1", "a1")
        assert "×4" in board.text and "a1 → blue stone on red stone on blue stone on red stone" in board.text
        click(board, "a1")
        assert "a1: blue stone on red stone on blue stone on red stone" in board.text


def test_a_link_is_picked_anywhere_along_it():
    with playing(session(MAP, "to in edges & empty")) as board:
        twin = board.screen.session.rules.topology.cells["port-old_town-2"]
        canvas = board.sheet.canvas
        far = [box for it, box in canvas.reaches if canvas.target_at(box.x, box.y) == it == twin][-1]
        assert not canvas.places[twin].holds(far.x, far.y)
        board.press(click_at(far.x, far.y))
        assert steps(board) == ["port-old_town-2"]


def test_a_set_is_picked_in_any_order_and_ended_early():
    with playing(session("board 3 by 3", "0..3 to in empty")) as board:
        click(board, "c3", "b2", "c3", "a1", "a1")
        click(board, "c1")
        board.click_text("Done")
        board.click_text("none")
        click(board, "c3", "a3", "b3")
        assert steps(board) == ["a1,b2", "c1", "none", "a3,b3,c3"]


def test_the_line_repl_knows_an_edge_by_either_name_and_spells_out_stacks(run):
    assert "b1n" in run("play dots_and_boxes --players human --engine core", "moves b2s")
    assert "From the top: a1 F/f" in run("play tak --players human --engine core", "a1", "e5", "b1", "b2", "b1<")


def test_why_names_an_edge_and_not_the_cell_that_its_name_begins_with(run):
    assert "cannot be b3s" in run("play dots_and_boxes --players human --engine core", "b3s", "why b3s")


def test_a_cell_is_marked_when_only_its_height_or_its_var_changes():
    effects = "\n    place red stone at a1\n    set heat(b2) = 1"
    board = "board 3 by 3 stacking 9 pieces\nvar heat per board = 0\nsetup: place red stone at a1"
    played = session(board, "to in empty" + effects)
    played.play(played.position.legal_steps()[-1])
    changed = [cell for cell, mark in played.last_turn_marks().items() if mark is Mark.CHANGED]
    assert sorted(played.rules.topology.names[cell] for cell in changed) == ["a1", "b2"]

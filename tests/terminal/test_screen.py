import threading
from pathlib import Path

import pytest

from _rulespec.api.game import rules_of
from _rulespec.players.searcher import Searcher
from rulespec.sources import find_game
from tests.terminal.driver import BACK_TAB, DOWN, ENTER, LEFT, PAGE_DOWN, RIGHT, SPACE, TAB, UP, playing, session_of
from tests.terminal.pseudo_terminal import cell_position

SIMPLE = """game "Simple"
players red, blue
board 3 by 3
piece stone(size = 1) {look}
setup: place red stone at a1
{moves}
end full when none(empty): draw
"""
DROP = "move drop:\n    choose to in empty\n    place my stone at to"


def simple(look='letters "xo"', moves=DROP):
    Path("simple.game").write_text(SIMPLE.format(look=look, moves=moves), encoding="utf-8")
    return session_of("./simple.game")


@pytest.mark.parametrize("colour", [True, False])
def test_a_selected_stone_lights_its_clones_and_jumps_differently(colour):
    with playing(session_of("expansao"), colour=colour) as board:
        board.click("a7")
        drawn = {cell: board.at(cell) for cell in rules_of(board.state.game).topology.cells}
        assert {cell for cell in drawn if drawn[cell] == "+"} == {"a6", "b6", "b7"}
        assert {cell for cell in drawn if drawn[cell] == "^"} == {"a5", "b5", "c5", "c6", "c7"}
        assert "+  clone" in board.text and "^  jump" in board.text
        board.escape()
        assert board.at("b6") == "·"
        assert board.state.steps == ()


def test_tab_walks_the_49_cells_and_comes_round():
    with playing(session_of("expansao")) as board:
        board.press(TAB)
        assert board.at("a7", 2) == "[ ● ]"
        board.press(TAB * 48)
        assert board.at("g1", 2) == "[ ● ]"
        board.press(TAB + BACK_TAB + UP + LEFT + LEFT + DOWN + RIGHT)
        assert board.at("f1", 2) == "[ · ]"


def test_a_step_is_previewed_and_then_marked():
    with playing(session_of("expansao", position="x6/7/7/3o3/7/7/o6 x")) as board:
        board.click("a7")
        board.hover("c5")
        assert "a7c5: d4 c5 → red stone; a7 → empty; red +1; blue -1" in board.text
        assert board.at("d4", 2) == "  ● !"
        assert board.state.steps == ()
        board.click("c5")
        board.hover("g7")
        assert [board.at(cell, 2) for cell in ("a7", "c5", "d4")] == ["( · )", "( ● )", "  ● *"]


def test_a_clone_picked_by_its_destination_alone_asks_again():
    with playing(session_of("expansao")) as board:
        board.click("b6")
        assert board.state.steps == ()
        board.click("b6")
        assert board.state.steps == ("b6",)


def test_no_preview_tells_a_face_down_tile_or_a_roll():
    with playing(session_of("pocket_cats", mode="beginner")) as board:
        board.hover("a1")
        assert "a1: what it brings is not known until you play it" in board.text
        assert board.at("a1") == "░"
    with playing(session_of("pig")) as board:
        assert "roll: what it brings is not known" in board.text


def test_a_choice_after_the_cells_is_a_menu():
    with playing(session_of("chess", position="7k/P7/8/8/8/8/8/K7 w - - 0 1")) as board:
        board.click("a7")
        board.click("a8")
        board.click_text("rook")
        assert board.state.steps == ("a7a8r",)


def test_two_moves_to_one_cell_are_told_apart_in_a_menu():
    moves = f"{DROP}\n# Twice the size.\nmove heap:\n    choose to in empty\n    place my stone(size = 2) at to"
    with playing(simple(moves=moves)) as board:
        board.click("b2")
        assert "Twice the size." in board.text
        board.click_text("heap:b2")
        assert board.state.piece_at("b2").attributes == {"size": 2}


def test_skip_is_in_the_menu_beside_the_cells():
    with playing(simple(moves=f"{DROP}\n    may:\n        choose gone in mine\n        remove gone")) as board:
        board.click("b2")
        board.click_text("skip")
        assert board.state.steps == ("b2", "skip")


def test_private_cards_wait_behind_a_hand_over():
    with playing(session_of("crazy_eights")) as board:
        ann, bob = ([board.state.view(p).piece_at(f"hand{n}").shown for n in range(1, 8)] for p in ("ann", "bob"))

        def shown():
            return {card for card in ann + bob if f" {card} " in board.text.partition("Pick")[0][:-1].replace("│", " ")}

        assert "Hand the keyboard to Ann" in board.text and not shown()
        board.press(ENTER)
        assert shown() == set(ann)
        board.enter(str(board.state.moves()[0]))
        assert "Hand the keyboard to Bob" in board.text and "┌" not in board.text
        board.press(SPACE)
        assert shown() >= set(bob) and len(shown() & set(ann)) == 1


def test_tiles_that_nobody_has_seen_need_no_hand_over():
    with playing(session_of("pocket_cats", mode="beginner")) as board:
        board.enter("a1 a2")
        assert "Second to move" in board.text


def test_the_screen_answers_while_the_computer_thinks(monkeypatch):
    may_answer = threading.Event()
    monkeypatch.setattr(Searcher, "search", lambda *_: may_answer.wait(60) and [])
    with playing(session_of("expansao", "human,ai")) as board:
        board.enter("b6")
        board.press(TAB)
        assert "blue is thinking" in board.text and board.at("a7", 2) == "[ ● ]"
        board.enter("undo")
        may_answer.set()
        board.enter("b7")
        board.wait_for_the_computer()
        assert board.state.steps == ("b7", "b1")


def test_a_big_board_scrolls_to_the_cursor_and_keeps_its_coordinates():
    with playing(session_of("expansao", size=19), columns=60, rows=14) as board:
        assert "▼" in board.text and "▶" in board.text
        board.press(BACK_TAB)
        assert "[●]" in board.text and "▲" in board.text and "◀" in board.text and "q r s" in board.text
        board.press(TAB + PAGE_DOWN)
        assert not any(line.startswith("19") for line in board.lines)


@pytest.mark.parametrize("game", ["expansao", "pocket_cats", "crazy_eights"])
def test_any_size_of_window_is_survived(game):
    with playing(session_of(game, "human,random")) as board:
        first = board.text
        for size in ((1, 1), (2, 2), (10, 3), (30, 8), (50, 5), (200, 60), (80, 24)):
            board.resize(*size)
        assert board.text == first


def test_wide_characters_keep_the_columns_straight():
    with playing(simple('shown "猫"')) as board:
        board.click("b2")
        board.click("c3")
        rows = [board.emulator.screen.buffer[cell_position(board.lines, f"a{row}")[1]] for row in (1, 2, 3)]
        columns = [[x for x in range(20) if row[x].data in ("猫", "·")] for row in rows]
        assert columns == [[3, 9, 14], [4, 8, 14], [4, 9, 13]]


def test_a_piece_that_cannot_be_drawn_shows_the_rule():
    with playing(simple('shown "{1 / (size - 2)}"', DROP.replace("stone", "stone(size = 2)"))) as board:
        board.enter("b2")
        assert "simple.game:4" in board.text
        board.enter("undo")
        assert "red to move" in board.text


def test_saving_the_rules_reloads_them_and_a_broken_file_keeps_the_old():
    text, path = find_game("expansao").text, Path("mine.game")
    path.write_text(text, encoding="utf-8")
    with playing(session_of("./mine.game")) as board:
        board.enter("a7c5")
        path.write_text(text.replace("near of", "nera of"), encoding="utf-8")
        board.until(lambda: "did you mean `near`?" in board.text)
        board.enter("b1")
        path.write_text(text.replace("Expansão", "Mended"), encoding="utf-8")
        board.until(lambda: "Reloaded Mended; replayed 2 steps." in board.text)
        assert board.state.steps == ("a7c5", "b1")


def test_eval_lights_cells_and_tab_completes_what_is_typed():
    with playing(session_of("expansao")) as board:
        board.press("ev" + TAB)
        board.until(lambda: "red> eval" in board.text)
        board.enter(" centre")
        assert board.at("d4", 2) == "{ # }"


def test_help_gives_the_advice_and_escape_closes_it():
    with playing(session_of("expansao")) as board:
        board.enter("help")
        assert "corner" in board.text
        board.press(PAGE_DOWN)
        assert "Ctrl-P" in board.text
        board.escape()
        assert board.at("a7") == "●"


def test_replay_steps_with_the_arrows():
    session = session_of("expansao")
    for step in ("b6", "b2"):
        session.play(session.position.steps_by_text()[step])
    session.index = 0
    with playing(session, replaying=True) as board:
        board.press(RIGHT + RIGHT + LEFT)
        assert "Step 1 of 2" in board.text
        assert (board.at("b6"), board.at("b2")) == ("●", "·")

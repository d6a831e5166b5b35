"""Each shape of table, as it reads with no colour."""

from pathlib import Path

import pytest

from _rulespec.render.styled.lines import measure, wrapped
from tests.terminal.driver import BACK_TAB, ENTER, playing, session_of

DROPS = """game "Drops"
players red, blue
{board}
piece stone letters "xo"
move drop:
    choose to in empty
    place my stone at to
end full when none(empty): draw
"""


def drops(board):
    Path("drops.game").write_text(DROPS.format(board=board))
    return "drops.game"


def test_hexes_lean_so_that_neighbours_touch(run):
    assert (
        "     ╱ ╲ ╱ ╲\n"
        "  2 │ · │ · │\n"
        "   ╱ ╲ ╱ ╲ ╱\n"
        "1 ( x ) · │\n"
        "   ╲ ╱ ╲ ╱\n"
        "    a   b\n"
    ) in run(f"play {drops('board hex 2 by 2')} --players human", "a1")  # fmt: skip


def test_links_are_lines_and_one_way_links_have_arrows(run):
    assert (
        "2   ·           ·\n"
        "    │        ╱\n"
        "1   · ─→─ ·\n"
        "    a     b     c\n"
    ) in run(["play", drops("links road = a2-a1, a1 -> b1, b1-c2\nboard 3 by 2 along road")])  # fmt: skip


def test_a_hand_is_spread_and_what_is_face_down_is_a_pile(run):
    printed = run("play crazy_eights --seed 1")
    assert "bob's hand ×7" in printed and "stock ×37" in printed
    assert printed.count("│░░░░│") == 2 and "└─7──┘" in printed


def test_the_far_corner_of_the_largest_board_can_be_played():
    with playing(session_of(drops("board 26 by 26"))) as board:
        board.press(BACK_TAB + ENTER)
        assert board.state.steps == ("z1",)
        assert "[●]" in board.text and "x y z" in board.text


@pytest.mark.parametrize("width", range(2, 12))
def test_wrapping_loses_nothing_and_fits(width):
    text = "a 猫猫猫猫猫猫 longerthananyline é b"
    lines = ["".join(part for _, part in line) for line in wrapped([("", text)], width)]
    assert max(map(measure, lines)) <= width
    assert "".join("".join(lines).split()) == "".join(text.split())

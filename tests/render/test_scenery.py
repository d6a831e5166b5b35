"""Shades, fences and lines, on a terminal and as SVG."""

from xml.etree import ElementTree

import pytest

import rulespec
from _rulespec.api.game import position_of
from _rulespec.model.scene import referee_scene
from _rulespec.render.styled.table import as_typed, draw_table

GAME = """game "Drops"
players red, blue
piece stone letters "xo"
move drop:
    choose to in empty
    place my stone at to
end full when none(empty): draw
"""
FENCED = "board 3 by 2\nfence {a1, b1}\nshade {c1}\nshade {c2} for blue"


def start(lines):
    return rulespec.loads(GAME + lines).start()


def drawn(scene):
    lines = draw_table(scene, (80, 24), False).lines()
    return ["".join(text for _, text in line).rstrip() for line in lines]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (FENCED, ["2   ·     ·     ▵", "  ━━━━━━━━━━━┓", "1   ·     ·  ┃  :", "    a     b     c"]),
        (
            "board 3 by 3 lined\nshade centre",
            ["3  ┌───┬───┐", "   │   │   │", "2  ├───╋───┤", "   │   │   │", "1  └───┴───┘", "   a   b   c"],
        ),
        (
            "board hex 2 by 2\nfence {a1}",
            ["     ╱ ╲ ╱ ╲", "  2 │ · │ · │", "   ╱ ▚ ╱ ╲ ╱", "1 │ · ┃ · │", "   ╲ ╱ ╲ ╱", "    a   b"],
        ),
    ],
    ids=["fenced", "lined", "hex"],
)
def test_scenery_needs_no_colour(lines, expected):
    assert drawn(referee_scene(position_of(start(lines)))) == expected


def test_a_board_for_scripts_has_none():
    fenced, bare = (referee_scene(position_of(start(lines))) for lines in (FENCED, "board 3 by 2"))
    assert drawn(as_typed(fenced)) == drawn(bare)


def test_a_picture_has_an_edge_for_each_pair_that_a_fence_parts_and_a_tint_for_each_shade():
    elements = list(ElementTree.fromstring(start(FENCED)._repr_svg_()))
    edges = [[float(each.get(end)) for end in ("x1", "y1", "x2", "y2")] for each in elements if each.get("x1")]
    assert sorted(edges) == [[20, 46, 56, 46], [56, 46, 92, 46], [92, 82, 92, 46]]
    assert len({each.get("fill") for each in elements if each.get("fill-opacity")}) == 2


def test_a_picture_sorts_a_hand():
    hand = 'board 2 by 2\nneutral piece card(n = 1) shown "n{n}"\nzone hand holds 2 sorted by n\n'
    picture = start(hand + "setup:\n    for k in [2, 1]: place card(n = k) in hand")._repr_svg_()
    assert picture.index(">n1<") < picture.index(">n2<")

"""Edges, corners, stacks, maps, endless tables and cells' vars: as plain text, on a terminal, and as SVG."""

from xml.etree import ElementTree

import attrs
import pytest

import rulespec
from _rulespec.api.game import position_of
from _rulespec.model.scene import Mark, referee_scene
from _rulespec.render import plain_text, svg
from _rulespec.render.styled.table import draw_table

MAP = """board map:
    port at 1, 1
    mill at 2, 3
    old_town at 4, 2 called "Old Town"
links road(length = 1) = port - mill(3) - old_town, port - old_town(7), port - old_town(8)
"""
TOWER = "setup:\n    for p in [blue, blue, red]: place p stone at a1"


def scene(lines, **changes):
    game = rulespec.loads(f'game "G"\nplayers red, blue\npiece stone letters "xo"\nmove pass\n{lines}')
    return attrs.evolve(referee_scene(position_of(game.start())), **changes)


def drawn(scene, room=(55, 20)):
    return ["".join(text for _, text in line).rstrip() for line in draw_table(scene, room, False).lines()]


def elements(scene, tag):
    return [each for each in ElementTree.fromstring(svg.picture(scene)) if each.tag.endswith(tag)]


def test_two_edges_and_their_corner_are_one_wall():
    wall = scene(
        'board 2 by 2 with edges, corners\nneutral piece wall letters "#"\nsetup: place wall at {a1n, a1ne, b1n}'
    )
    assert drawn(wall)[2].strip() == "█" * 11
    assert plain_text.board(wall) == ["2   .   .", "   ---+---", "1   .   .", "", "    a   b"]
    bars = {(each.get("x1"), each.get("x2")) for each in elements(wall, "line")}
    assert len(bars) == 2 and min(bars)[1] == max(bars)[0]


def test_a_bar_tells_its_owner_without_colour():
    lines = scene("board 1 by 1 with edges\nsetup:\n    place red stone at a1n\n    place blue stone at a1e")
    assert drawn(lines) == ["  •━━x━━•", "1       o", "  •     •", "     a"]
    assert plain_text.board(lines)[-1] == "edges: a1n=x, a1e=o"
    assert {"#d70000", "#005fd7"} <= {each.get("stroke") for each in elements(lines, "line")}


@pytest.mark.parametrize(
    "board",
    [
        "board 3 by 2 with edges, corners",
        "board 3 by 3 wrapping with edges",
        "board hex 3 by 3 without a1 with edges, corners",
        "board 2 by 2\nlinks road(length = 1) = a1 - b1 - b2 - a1",
        MAP,
    ],
    ids=["square", "torus", "hex", "linked", "map"],
)
@pytest.mark.parametrize("room", [(55, 20), (20, 6)])
def test_every_place_has_a_box_of_its_own(board, room):
    empty = scene(board)
    canvas, topology = draw_table(empty, room, True), empty.topology
    assert {*canvas.places} == {
        *topology.borders,
        *(c for c in range(topology.grid.size) if topology.grid.cells >> c & 1),
    }
    for place, (x, y, width, height) in canvas.places.items():
        assert canvas.target_at(x + width // 2, y + height // 2) == place


def test_a_stack_shows_its_height_and_its_owners():
    tower = scene(f"board 2 by 2 stacking\n{TOWER}")
    assert [line.split() for line in drawn(tower)[2:4]] == [["1", "x", "×3", "·"], ["oo"]]
    assert drawn(tower, (12, 3))[1].split() == ["1", "xoo", "·"]
    assert plain_text.board(tower)[1].split() == ["1", "x/o*2", "."]
    assert [each.get("fill") for each in elements(tower, "circle")] == ["#005fd7", "#005fd7", "#d70000"]


def test_a_covered_piece_lights_its_cell():
    tower = scene(f"board 2 by 2 stacking\n{TOWER}")
    lit = attrs.evolve(tower, marks={tower.covered[0][-1]: Mark.LIT})
    assert "{" in drawn(lit)[2] and plain_text.board(lit)[1] == "1 # ."


def test_an_endless_table_is_cropped_across_its_seam_and_widened_to_what_can_be_picked():
    table = scene("board 9 by 9 endless\nsetup: place red stone at {a1, i1}")
    assert plain_text.board(table) == ["2 . . . .", "1 . x x .", "9 . . . .", "  h i a b"]
    assert drawn(attrs.evolve(table, open_slots={table.topology.cells["d1"]}))[-1].split() == [*"hiabcd"]
    assert [each.text for each in elements(table, "text")][2:9] == [*"912hiab"]


def test_a_board_that_wraps_says_so():
    ring = scene("board 3 by 3 wrapping east")
    assert plain_text.board(ring)[-1] == "The board wraps east to west."
    assert sum(bool(each.get("stroke-dasharray")) for each in elements(ring, "line")) == 2


def test_a_map_shows_its_names_and_what_each_link_carries():
    roads = scene(f"{MAP}setup: place blue stone at {{e in edges where e.length == 8}}")
    assert all(text in "\n".join(drawn(roads)) for text in ("port", "mill", "Old Town", "3", "7", "o8"))
    assert "port-old_town=7:., port-old_town-2=8:o" in plain_text.board(roads)[-1]
    assert len({each.get("d") for each in elements(roads, "path")}) == 4
    assert {"Old Town", "7", "8"} <= {each.text for each in elements(roads, "text")}


def test_names_and_vars_show_beside_a_piece():
    setup = "setup:\n    place red stone at a1\n    set level(a1) = 7"
    numbered = scene(f'board 2 by 2\nnames "{{number}}"\nvar level per cell = 0\n{setup}')
    assert [line.split() for line in drawn(numbered)[2:]] == [["3", "7", "4"], ["x", "·"]]
    assert drawn(numbered, (12, 2))[1].split() == ["x:7", "4"]
    assert plain_text.board(numbered)[1].split() == ["3:x(7)", "4:."]


def test_marking_a_difference_leaves_the_labels_alone():
    plain = scene("board 2 by 2")
    plain_text.board(attrs.evolve(plain, marks={0: Mark.DIFFERENT}))
    assert plain_text.board(plain)[-1] == "  a b"

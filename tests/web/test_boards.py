"""Edges, stacks, endless tables, maps and sets of cells, as the page is sent them and as it draws them."""

import json

import pytest

from tests.web.browsing import PHONE, cell, press
from tests.web.serving import Client, steps_in

HERE = ["here", "here"]
SETS = """game "Sets"
players red, blue
board 4 by 3
piece stone
setup: place blue stone at board
move take:
    choose any cells in theirs
    remove cells
end bare when none(occupied): me wins
"""
MAP = """game "Roads"
players red, blue
board map:
    port at 1, 1
    old_town at 4, 2 called "Old Town"
links road(length = 1) = port - old_town(3), port - old_town(5)
piece gate
var gold per cell = 7
setup: place red gate at port
move claim:
    choose way in edges & empty
    place my gate at way
end claimed when none(edges & empty): draw
"""
BURIED = """game "Buried"
players red, blue
board 3 by 3 stacking
piece lid
piece treasure
setup:
    place blue treasure at a1
    hide a1
    forget a1
    show a1 to blue
    place red lid at a1
move pass
end long when turns == 9: draw
"""
DRIFT = """game "Drift"
players red, blue
board 6 by 6 endless
piece raft
setup: place red raft at e3
move drift:
    choose from in occupied
    choose to in orthogonal of from
    move from -> to
end long when turns == 9: draw
"""


def table_of(server, text, seats=HERE):
    (path := server.folder / f"{text.split()[1].strip(chr(34))}.game").write_text(text)
    return server.new_table(str(path), seats)


def played(link):
    with Client(link) as host:
        return [entry["typed"] for entry in host.view["log"]["entries"][1:]]


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_each_set_is_sent_once_whatever_its_size(server):
    with Client(table_of(server, SETS)) as host:
        offer = host.view["offer"]
    assert len(steps_in(offer)) == len(offer["picks"]) + len(offer["sets"]) == 2**12


def test_a_covered_piece_that_is_face_down_stays_a_secret(server):
    with Client(table_of(server, BURIED, ["here", "friend"])) as red, red.guest(1) as blue:
        assert "treasure" not in json.dumps(red.view) and "treasure" in json.dumps(blue.view)
        scene = red.view["scene"]
        assert [scene["figures"][number]["isBack"] for number in scene["stacks"]["0"]] == [True]


def test_saving_a_sheet_reloads_the_table_and_it_reopens_without_the_sheet(serve, tmp_path):
    rules = 'game "Deck"\nplayers solo\nenum Card from "cards.csv"\nmove play:\n    choose card in Card\n'
    (tmp_path / "deck.game").write_text(rules + "end long when turns == 9: draw\n")
    (sheet := tmp_path / "cards.csv").write_text("Name,Cost\nCopper,0\nSilver,3\n")
    with serve() as server:
        with Client(link := server.new_table("deck.game", ["here"])) as host:
            host.play("silver")
            sheet.write_text("Name,Cost\nCopper,0\nSilver,3\nGold,6\n")
            host.until(lambda view: "gold" in steps_in(view["offer"]))
        server.kill()
        sheet.unlink()
        server.start()
        with Client(link) as host:
            assert host.view["steps"] == 1 and "gold" in steps_in(host.view["offer"])


@pytest.mark.slow
def test_a_set_is_picked_in_any_order_and_confirmed(server, visit):
    page = visit(link := table_of(server, SETS), **PHONE)
    for name in ("c2", "d3", "a1", "b1", "d3"):
        cell(page, name).tap()
    assert page.locator(".spot[aria-pressed]").count() == 3
    press(page, "Confirm: Take")
    cell(page, "c2").and_(page.get_by_label("empty")).wait_for()
    press(page, "Take: none")
    page.locator(".log li:nth-child(3)").wait_for()
    assert played(link) == ["a1,b1,c2", "none"]


@pytest.mark.slow
def test_a_wall_is_built_by_a_finger_that_is_a_little_off_and_has_no_gap(server, visit):
    page = visit(server.new_table("quoridor", HERE), **PHONE)
    x, y = middle_of(cell(page, "e3ne"))
    page.touchscreen.tap(x + 7, y - 7)
    press(page, "Across")
    cell(page, "e3n").locator(".piece").wait_for()
    west, post, east = (cell(page, name).locator(".piece").bounding_box() for name in ("e3n", "e3ne", "f3n"))
    assert west["x"] + west["width"] >= post["x"] and post["x"] + post["width"] >= east["x"]
    assert west["height"] == pytest.approx(post["height"], abs=0.1) and west["width"] > 4 * west["height"]


@pytest.mark.slow
def test_a_stack_is_read_from_the_top_and_only_what_moved_is_animated(server, visit):
    with Client(link := server.new_table("tak", HERE)) as host:
        for step in ("a1", "b1", "b1<", "a2", "e5"):
            host.play(step)
        page = visit(link, reduced_motion="no-preference")
        cell(page, "a1").wait_for()
        page.evaluate("""() => {
            const animate = Element.prototype.animate;
            window.animated = [];
            Element.prototype.animate = function (frames, timing) {
                animated.push([this.closest(".spot").dataset.name, Object.keys(frames)[0]]);
                return animate.call(this, frames, timing);
            };
        }""")
        host.play("a2-")
    page.get_by_label("a1, stack of 3: black flat, on white flat, on black flat").wait_for()
    layers = cell(page, "a1").locator(".layer").evaluate_all("all => all.map((layer) => layer.dataset.colour)")
    assert layers == ["black", "white"] and page.evaluate("animated") == [["a1", "translate"]]


@pytest.mark.slow
def test_an_endless_table_follows_its_pieces_across_the_seam(server, visit):
    page = visit(table_of(server, DRIFT), reduced_motion="no-preference")
    cell(page, "e3").focus()
    for name in ("f3", "a3"):
        for key in ("Enter", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        page.locator(f'[data-name="{name}"][data-pick="movable"]:focus').wait_for()
        page.wait_for_timeout(400)
    names = page.locator(".spot").evaluate_all("all => all.map((spot) => spot.dataset.name)")
    assert names == [column + row for row in "432" for column in "fab"]


@pytest.mark.slow
def test_a_map_shows_its_names_and_each_of_two_parallel_links_can_be_picked(server, visit):
    page = visit(link := table_of(server, MAP), **PHONE)
    assert cell(page, "Old Town").inner_text().split("\n") == ["Old Town", "7"]
    assert page.get_by_label("port, red gate, 7").locator(".value").is_visible()
    for length in "53":
        page.get_by_label(f"port–Old Town, {length}, empty").tap()
        page.get_by_label(f"port–Old Town, {length}, ").locator(".piece").wait_for()
    assert played(link) == ["port-old_town-2", "port-old_town"]


@pytest.mark.slow
def test_the_library_is_grouped_and_searched(server, visit):
    page = visit(server.link_to(""))
    page.get_by_role("heading", name="Races").wait_for()
    page.get_by_label("Search the games").fill("RACE quor")
    assert page.locator(".games b").all_inner_texts() == ["Quoridor"]

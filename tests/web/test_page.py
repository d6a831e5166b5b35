"""The page, in Chromium."""

import json
import random
import re

import pytest

import rulespec
from tests.web.browsing import PHONE, cell, press
from tests.web.serving import Client

# Playwright's own waits look only every so often, which over a whole game adds up to seconds.
WAIT = """async (selector) => {
    for (let tries = 0; !document.querySelector(selector); tries++) {
        if (tries > 5000) throw new Error(`never saw ${selector}`);
        await new Promise((resolve) => setTimeout(resolve, 4));
    }
}"""
DUE = "[data-pick], .outcome, .stage"
# What can be picked, the first kind of move in front, since that one fills a board.
PICKS = """() => [...document.querySelectorAll('[data-pick]:not([aria-pressed])')]
    .map((pick) => [pick.dataset.move ?? '0', pick.dataset.name ?? pick.dataset.key]).sort().map(([, name]) => name)"""
FOCUSED = "document.activeElement.dataset.name ?? document.activeElement.dataset.key ?? ''"
HOSTILE = "<img src=x onerror=alert(1)>"


def by_touch(page, name):
    page.locator(f'.play :is([data-name="{name}"], [data-key="{name}"])').tap()


def by_keyboard(page, name):
    """Reaches a cell by Tab and then the arrows, and anything else by Tab."""
    for _ in range(100):
        if (here := page.evaluate(FOCUSED)) == name:
            return page.keyboard.press("Enter" if name[0] < "c" else "Space")
        if re.fullmatch(r"[a-z]\d[a-z]\d", here + name):
            east, north = (ord(to) - ord(at) for at, to in zip(here, name, strict=True))
            keys = ["ArrowRight"] * east + ["ArrowLeft"] * -east + ["ArrowUp"] * north + ["ArrowDown"] * -north
        else:
            keys = ["Tab"]
        for key in keys:
            page.keyboard.press(key)
    raise AssertionError(f"the keyboard never reached {name}")


def play_to_the_end(page, pick):
    stages = 0
    while True:
        page.evaluate(WAIT, DUE)
        if page.locator(".stage").count():
            stages += 1
            pick(page, "Next" if stages < 3 else "Skip to the end")
        elif names := page.evaluate(PICKS):
            pick(page, names[0])
        elif page.locator(".outcome").count():
            return stages


def views_sent_to(page):
    return [message for message in map(json.loads, page.received) if message["type"] == "view"]


def saved_game(link):
    with Client(link) as host:
        record = rulespec.Record.from_json(host.ask("save")["text"])
    return rulespec.load(record.game).replay(record), record


@pytest.mark.parametrize(
    ("game", "options", "pick", "device"),
    [
        pytest.param("expansao", {"size": 4}, by_keyboard, {}, id="expansao-keyboard"),
        pytest.param("pocket_cats", {}, by_touch, PHONE, id="cats-touch", marks=pytest.mark.slow),
        pytest.param("expansao", {"size": 4}, by_touch, PHONE, id="expansao-touch", marks=pytest.mark.slow),
        pytest.param("pocket_cats", {}, by_keyboard, {}, id="cats-keyboard", marks=pytest.mark.slow),
    ],
)
def test_the_first_games_are_played_to_the_end(server, visit, game, options, pick, device):
    page = visit(link := server.seeded_table(game, ["human", "easy"], 1, **options), **device)
    stages = play_to_the_end(page, pick)
    state, _ = saved_game(link)
    assert state.over and bool(stages) == (game == "pocket_cats")
    assert page.inner_text(".outcome") == (f"{state.winner.title()} wins" if state.winner else "A draw")
    assert page.locator(".score").all_inner_texts() == [str(terms[0]) for terms in state.scores.values()]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.slow
def test_two_at_crazy_eights_and_a_watcher_are_sent_no_secret(server, visit):
    link = server.seeded_table("crazy_eights", ["human", "human"], 8_264_197_530_864_219)
    with Client(link) as host:
        host.ask("reseat", seat=1, kind="friend")
    ann = visit(link)
    press(ann, "Invite")
    bob, watcher = (visit(ann.get_by_label(f"Link to {purpose}").input_value()) for purpose in ("play Bob", "watch"))
    ann.keyboard.press("Escape")
    played, chance = 0, random.Random(0)
    while not ann.locator(".outcome").count():
        page = ann if ann.locator("[data-pick]").count() else bob
        page.wait_for_selector("[data-pick]")
        page.evaluate("document.activeElement.blur()")
        page.locator("[data-pick]").nth(chance.randrange(page.locator("[data-pick]").count())).press("Enter")
        played += 1
        for each in (ann, bob):
            each.evaluate(WAIT, f".log li:nth-child({played + 1})")
    watcher.wait_for_selector(".outcome")

    state, record = saved_game(link)
    states = [state.game.start(record.seed)]
    for step in record.steps:
        states.append(states[-1].play(step))
    ranks, suits = "ace two three four five six seven eight nine ten jack queen king", "clubs diamonds hearts spades"
    a_card = re.compile(f"({ranks.replace(' ', '|')}) of ({suits.replace(' ', '|')})", re.IGNORECASE)
    for page, zones in ((ann, ["pile", "ann.hand"]), (bob, ["pile", "bob.hand"]), (watcher, ["pile"])):
        assert str(record.seed) not in "".join(page.received)
        assert views_sent_to(page)[-1]["steps"] == len(record.steps)
        for view in views_sent_to(page):
            pieces = (states[view["index"]].piece_at(f"{zone}{slot}") for zone in zones for slot in range(1, 53))
            known = {(piece.attributes["rank"], piece.attributes["suit"]) for piece in pieces if piece}
            assert set(a_card.findall(json.dumps(view).lower())) == known
            assert sum(not figure["isBack"] for figure in view["scene"]["figures"]) == len(known)
    keys = re.findall('(?:key|host)=([^&"]+)', link + "".join(ann.received))
    assert not [key for key in set(keys) for page in (bob, watcher) if key in "".join(page.received)]
    assert {json.loads(text)["type"] for text in bob.received} <= {"joined", "setting", "view", "pong"}


@pytest.mark.slow
def test_a_game_goes_on_through_a_restart_and_a_reload(serve, visit):
    with serve("expansao", "--seed", "1") as server:
        page = visit(server.url)
        cell(page, "a7").click(), cell(page, "b6").click()
        page.wait_for_selector(".log li:nth-child(3)")
        board = page.locator(".board").aria_snapshot()
        server.kill()
        page.wait_for_selector("#offline")
        server.start()
        page.wait_for_selector("#offline", state="hidden")
        page.wait_for_selector(".board [aria-label]")
        assert "host" not in page.url and page.locator(".board").aria_snapshot() == board
        cell(page, "b6").click(), cell(page, "a6").click()
        page.wait_for_selector(".log li:nth-child(5)")
        page.reload()
        page.get_by_role("button", name="a6, red stone", exact=True).wait_for()
        assert page.locator(".log li").count() == 5


def test_picking_dragging_asking_and_going_back(server, visit):
    page = visit(server.new_table("expansao", ["here", "here"]), reduced_motion="no-preference")
    press(page, "a7, red stone")
    assert [page.locator(f'[data-pick=target][data-move="{move}"]').count() for move in (0, 1)] == [3, 5]
    assert page.locator(".legend").all_inner_texts() == ["Clone", "Jump"]
    press(page, "d4, empty")
    page.get_by_text("is not legal").wait_for()
    page.evaluate("""() => { const animate = Element.prototype.animate; window.moved = [];
        Element.prototype.animate = function (frames, timing) {
            moved.push([this.parentNode.dataset.name, frames]); return animate.call(this, frames, timing) } }""")
    press(page, "a5, empty")
    cell(page, "a1").and_(page.locator("[data-pick]")).drag_to(cell(page, "a3"))
    cell(page, "a5").and_(page.locator("[data-pick]")).click()
    press(page, "a4, empty")
    page.get_by_role("button", name="a3, red stone").wait_for()
    moved = page.evaluate("moved")
    assert "translate" in dict(moved)["a5"] and [name for name, _ in moved].count("a3") == 2
    press(page, "Hint")
    page.wait_for_selector("[data-hinted]")
    press(page, "Undo")
    page.get_by_role("button", name="a3, blue stone").wait_for()
    press(page, "Replay")
    page.get_by_role("button", name="a7, red stone").wait_for()
    press(page, "Next step"), page.get_by_text("Step 1 of 2").wait_for(), press(page, "Leave the replay")
    press(page, "Resign"), press(page, "Yes, resign")
    assert page.inner_text(".outcome") == "Blue wins"


def test_a_double_tap_plays_once_even_where_the_step_could_be_played_again(server, visit):
    page = visit(link := server.new_table("pig", ["here", "here"], goal=1000))
    page.wait_for_selector(".choice")
    # The clock stands still, so that a slow machine cannot part the two taps.
    page.evaluate("performance.now = () => 1000")
    roll = page.get_by_role("button", name="Roll", exact=True)
    roll.click(), page.wait_for_selector(".die"), roll.click()
    assert saved_game(link)[1].steps == ("roll",)


def test_a_finger_must_tap_twice_where_cells_are_tiny(server, visit):
    page = visit(server.new_table("pente", ["here", "here"]), **PHONE)
    cell(page, "j10").tap()
    page.get_by_text("Tap j10 again").wait_for()
    cell(page, "j10").tap()
    page.get_by_role("button", name="j10, white stone").wait_for()


@pytest.mark.slow
def test_the_start_page_makes_a_table_with_options_and_seats(server, visit):
    page = visit(server.link_to(""), **PHONE)
    page.get_by_role("button", name=re.compile("^Party Expansão")).tap()
    page.get_by_label("Colonies").fill("4"), page.get_by_label("Colonies").blur()
    page.get_by_label("Who plays Yellow").select_option("friend")
    press(page, "Start")
    page.wait_for_selector(".seats li")
    assert [seat["kind"] for seat in views_sent_to(page)[0]["seats"]] == ["here", "ai", "ai", "friend"]
    press(page, "Invite"), page.get_by_role("button", name="QR code").last.tap()
    page.get_by_role("img", name="QR code").wait_for()
    assert "Ask the host" in visit(page.url).get_by_role("alert").inner_text()


def test_names_notes_and_the_rule_files_words_stay_text(server, visit):
    text = f'# {HOSTILE}\ngame "{HOSTILE}" extends "tic_tac_toe"\nextend move drop:\n    say "{HOSTILE}"\n'
    (server.folder / "hostile.game").write_text(text)
    page = visit(link := server.new_table("hostile.game"))
    with Client(link) as host, host.guest(1) as friend:
        friend.ask("rename", name=HOSTILE), host.play("a1"), friend.ask("pin", step=1, text=HOSTILE)
    page.wait_for_selector(".note")
    for place in ("h1", ".seats", ".said", ".note", ".rules"):
        assert HOSTILE in page.text_content(place).lower()
    assert not page.locator('img[src="x"]').count()


@pytest.mark.slow
def test_a_save_is_tested_and_its_counterexample_opens_on_the_board(server, visit):
    (file := server.folder / "greedy.game").write_text(header := 'game "Greedy" extends "tic_tac_toe"\n')
    page = visit(server.new_table("greedy.game", ["here", "here"]))
    cell(page, "a1").click()
    file.write_text(header + "invariant few: count(occupied) <\n")
    assert "greedy.game:2" in page.get_by_role("alert").filter(has_text="mended").inner_text()
    file.write_text(header + "invariant few: count(occupied) < 2\n")
    page.get_by_text("replayed 1 step").first.wait_for()
    page.get_by_role("button", name="Show the counterexample").click(timeout=60_000)
    page.get_by_text("Step 0 of 2").wait_for()
    assert "few" in page.inner_text(".banners") and not page.locator(".piece").count()
    press(page, "Next step"), page.get_by_text("Step 1 of 2").wait_for()
    assert page.locator(".piece").count() == 1

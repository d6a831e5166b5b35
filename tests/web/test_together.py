"""Turns taken together, and other secrets that are no pieces, at a table."""

import json

import pytest

from _rulespec.model.rules import load_rules
from _rulespec.web import lobby, views
from _rulespec.web.pictures import Pictures
from _rulespec.web.rooms import Room, Visitor
from _rulespec.web.table import RefusedError, Table
from tests.session.secret_games import BIDS, CLUES, HEIST
from tests.web.browsing import cell, press
from tests.web.serving import Client, steps_in


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    for name, text in {"heist": HEIST, "bids": BIDS, "clues": CLUES}.items():
        (folder / f"{name}.game").write_text(text)
    return lambda name: str(folder / f"{name}.game")


def table_of(path, kind="friend"):
    rules = load_rules(path)
    return lobby.new_table(rules, [kind] * len(rules.players), seed=1)


def page_at(table, seat, is_host=False):
    """Gives what makes each next view of one page."""
    visitor = Visitor("key", is_host, seat, Room(table))
    return lambda: views.view_json(visitor, visitor.room, Pictures())


@pytest.mark.parametrize(
    ("game", "others", "steps"),
    [
        ("heist", [1, None], [("ann", "a1:71", "c1:73"), ("bob", "rest", "rest"), ("ann", "b1:72", "c1:71")]),
        ("bids", [1, None], [("cy", "a1:71", "c2:72"), ("ann", "a1:71", "b1:73")]),
        ("bids", [0, None], [("cy", "a1:71", "c2:72"), ("bob", "a1:71", "b1:73")]),
    ],
)
def test_a_page_is_sent_the_same_whatever_the_others_chose(games, game, others, steps):
    def sent(way):
        table, messages = table_of(games(game)), []
        pages = [page_at(table, seat) for seat in others]
        for player, *texts in steps:
            table.play([player], texts[way])
            messages += [json.dumps(page()) for page in pages]
        return messages

    assert sent(0) == sent(1)


def test_private_words_and_secret_steps_are_told_to_their_own_player(games):
    table = table_of(games("heist"))
    table.play(["ann"], "a1 71")
    own, other = (page_at(table, seat)()["log"]["entries"][-1] for seat in (0, 1))
    assert (own["told"], own["said"]) == ("Ann stashes it at a1, under 71.", ["To Ann, in private: Your code is 71."])
    assert (other["told"], other["typed"], other["said"]) == ("Ann chooses in secret.", "", [])


def test_all_are_offered_their_own_steps_and_the_log_is_sent_again(games):
    table = table_of(games("bids"))
    pages = [page_at(table, seat) for seat in range(3)]
    assert [len(steps_in(page()["offer"])) for page in pages] == [18, 18, 12]
    table.play(["cy"], "b1 71")
    table.play(["ann"], "a1:72")
    view = pages[2]()
    assert (view["offer"], view["choice"], view["awaited"]) == (None, "b1:71", ["bob"])
    with pytest.raises(RefusedError, match="waiting for bob"):
        table.play(["cy"], "a1:71")
    table.play(["bob"], "a2:73")
    log = pages[2]()["log"]
    assert log["from"] == 1
    assert [it["told"] for it in log["entries"]] == ["Ann bids 72 on a1.", "Bob bids 73 on a2.", "Cy bids 71 on b1."]


def test_a_held_choice_is_stored_and_an_older_table_opens(games):
    table = table_of(games("bids"))
    table.play(["ann"], "a1:72")
    table.play(["cy"], "b1:71")
    fields = json.loads(json.dumps(table.fields(table.session.whole())))
    assert Table.from_fields(fields, table.session.rules).awaited == ["bob"]
    del fields["held"], fields["since"]
    older = Table.from_fields(fields, table.session.rules)
    assert (older.awaited, older.since) == (["bob", "cy"], table.version)


def test_an_undo_takes_back_all_the_choices_that_were_opened(games):
    table = table_of(games("bids"))
    for player in table.players:
        table.play([player], "a1:71")
    table.ask_to_undo(["cy"])
    table.agree_to_undo(["ann", "bob"])
    assert table.awaited == ["ann", "bob", "cy"] and table.session.peeked


def test_a_seat_that_changes_hands_loses_its_held_choice(games):
    table = table_of(games("bids"))
    table.play(["cy"], "b1:71")
    table.reseat(2, "here")
    assert page_at(table, None, is_host=True)()["choice"] == "" and not table.session.peeked


def test_a_choice_is_not_stale_for_another_having_come_first(server, games):
    link = server.new_table(games("bids"), ["here", "friend", "friend"])
    with Client(link) as ann, ann.guest(1) as bob, ann.guest(2) as cy:
        version = ann.catch_up()["version"]
        assert cy.ask("play", version=version, step="b1:71")["choice"] == "b1:71"
        assert cy.ask("undo", version=version)["offer"]
        for client in (ann, cy, bob):
            assert client.ask("play", version=version, step="a1:71")["type"] == "view"
        assert bob.view["steps"] == 3
        assert "moved on" in bob.ask("play", version=version, step="a1:71")["text"]


def test_one_screen_is_handed_over_for_each_later_choice(server, games):
    with Client(server.new_table(games("bids"), ["here"] * 3)) as host:
        for _ in range(2):
            for player in ("bob", "cy"):
                view = host.play("a1:71")
                assert (view["handOver"], view["offer"], view["choice"]) == (player, None, "")
                host.ask("take_screen", player=player)
            host.play("a1:72")
        assert host.view["outcome"]["tally"] == "Payoffs: Ann and Cy 0, Bob 0"


def test_a_half_made_pick_outlasts_the_others_choices(server, games, visit):
    with Client(server.new_table(games("bids"), ["here", "friend", "friend"])) as ann, ann.guest(1) as bob:
        page = visit(ann.catch_up()["host"]["links"]["seats"][2])
        cell(page, "b2").click()
        ann.play("a1:73")
        page.get_by_text("has chosen").wait_for()
        press(page, "72")
        page.get_by_text("Waiting for Bob.").wait_for()
        bob.play("a1:71")
        page.get_by_text("Ann bids 73 on a1. Bob bids 71 on a1. Cy bids 72 on b2.").wait_for()


def test_a_clue_is_written_on_the_back(server, games, visit):
    with Client(server.new_table(games("clues"))) as ann:
        ann.play("clue")
        page = visit(ann.view["host"]["links"]["seats"][1])
        assert page.locator(".back .caption").text_content() == "green"

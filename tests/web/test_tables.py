"""Playing at a table, as its pages see it."""

import json

import pytest

import rulespec
from tests.web.serving import Client, steps_in


@pytest.fixture
def pair(server):
    """The host as red and a friend as blue, at a small Expansão."""
    with Client(server.new_table("expansao", size=4)) as red, red.guest(1) as blue:
        yield red, blue


def log_of(client):
    entries = []
    for message in client.heard:
        if message["type"] == "view":
            entries[message["log"]["from"] :] = message["log"]["entries"]
    return [entry["typed"] for entry in entries[1:]]


def test_the_offer_is_exactly_the_legal_steps_and_only_for_whoever_is_asked(pair):
    red, blue = pair
    assert set(steps_in(red.view["offer"])) == set(map(str, rulespec.load("expansao", {"size": 4}).start().moves()))
    assert blue.view["offer"] is None
    assert blue.ask("play", version=blue.view["version"], step="a2")["text"] == "It is red's turn."


def test_a_step_that_is_sent_twice_or_from_a_stale_page_is_played_once(server):
    with Client(link := server.new_table("pig", ["here", "here"], goal=1000)) as host, Client(link) as other_tab:
        version = host.view["version"]
        for page in (host, host, other_tab):
            answer = page.ask("play", version=version, step="roll")
        assert answer["isRefusal"] and "moved on" in answer["text"]
        assert host.catch_up()["steps"] == 1


def test_an_illegal_step_is_refused_and_explained(pair):
    red, _ = pair
    assert "from a4, red can play" in red.play("a4 d4")["text"]
    answer = red.ask("why", step="a4 a1")
    assert "is not legal" in answer["text"] and "Jump: " in answer["text"]
    assert "--> expansao.game:" in answer["detail"] and red.view["steps"] == 0


def test_undo_waits_for_the_others(pair):
    red, blue = pair
    red.play("b4"), blue.play("b1")
    assert red.ask("undo", version=red.catch_up()["version"])["undo"] == {"by": "red", "waitsFor": ["blue"]}
    assert red.ask("answer_undo", version=red.view["version"], agrees=True)["steps"] == 2
    blue.ask("answer_undo", version=red.view["version"], agrees=False)
    assert (red.catch_up()["undo"], red.view["steps"]) == (None, 2)
    red.ask("undo", version=red.view["version"])
    assert blue.ask("answer_undo", version=red.view["version"], agrees=True)["steps"] == 0
    red.play("a3")
    assert log_of(red) == ["a3"]


def test_a_step_cancels_a_request_to_undo(pair):
    red, blue = pair
    red.ask("undo", version=red.play("b4")["version"])
    assert blue.play("b1")["undo"] is None
    assert "Nobody is asking" in blue.ask("answer_undo", version=blue.view["version"], agrees=True)["text"]


def test_the_computer_answers_gives_hints_and_needs_no_asking_to_undo(server):
    with Client(server.new_table("expansao", ["here", "ai"], size=4)) as host:
        host.send("hint")
        assert {step for step, _ in host.hear("hint")["steps"]} <= set(steps_in(host.view["offer"]))
        host.play("b4")
        view = host.until(lambda view: view["steps"] == 2)
        assert host.ask("undo", version=view["version"])["steps"] == 0


def test_a_finished_game_is_an_ordinary_saved_game_with_its_notes(server, run):
    with Client(link := server.new_table("tic_tac_toe")) as cross, cross.guest(1) as nought:
        for page, step in zip([cross, nought] * 3, ["a1", "b1", "a2", "b2", "a3"], strict=False):
            page.play(step)
        nought.ask("pin", step=4, text="I  missed\nthat")
        assert cross.catch_up()["outcome"]["winners"] == ["cross"]
        downloaded = cross.ask("save")["text"]
    [path] = (server.folder / "state").rglob(f"*{link.rpartition('=')[2]}*.json")
    assert path.read_text("utf-8") == downloaded
    assert json.loads(downloaded)["notes"] == [{"step": 4, "by": "nought", "text": "I missed that"}]
    assert rulespec.load("tic_tac_toe").replay(rulespec.Record.from_json(downloaded)).winner == "cross"
    with Client(server.link_to("")) as lobby:
        opened = lobby.ask("describe", game=str(path), options={})
    with Client(server.link_to(opened["table"])) as again:
        assert (again.view["steps"], again.view["notes"][0]["text"]) == (5, "I missed that")


def test_a_note_outlives_the_step_that_is_undone(server):
    with Client(server.new_table("tic_tac_toe", ["here", "here"])) as host:
        host.play("a1"), host.play("b1"), host.ask("pin", step=2, text="too early")
        host.ask("undo", version=host.view["version"])
        assert [note["step"] for note in host.play("c3")["notes"]] == [1]


def test_a_replay_shows_earlier_steps_and_offers_none(pair):
    red, blue = pair
    start = blue.view["scene"]
    red.play("b4")
    earlier = blue.ask("look", step=0)
    assert (earlier["scene"], earlier["offer"], earlier["steps"]) == (start, None, 1)
    assert blue.ask("look", step=-1)["offer"]


def test_resigning_ends_a_game_for_two_and_the_next_keeps_the_links(pair):
    red, blue = pair
    red.play("b4")
    assert "only for yourself" in blue.ask("resign", game=1, player="red")["text"]
    assert blue.ask("resign", game=1, player="blue")["outcome"]["winners"] == ["red"]
    assert json.loads(red.ask("save")["text"])["resigned"] == ["blue"]
    assert blue.ask("play", version=blue.view["version"], step="b1")["text"] == "The game is over."
    red.ask("again", version=red.view["version"]), red.play("a3")
    assert blue.play("b1")["steps"] == 2
    assert "game has begun since" in blue.ask("resign", game=1, player="blue")["text"]


def test_the_computer_plays_on_for_one_of_three_who_resigns(server):
    with Client(server.new_table("party_expansao", ["here", "friend", "friend"])) as red, red.guest(1) as blue:
        assert blue.ask("resign", game=1, player="blue")["you"] == []
        red.play()
        assert red.until(lambda view: view["asked"] == "green")["outcome"] is None


def test_a_link_takes_its_seat_from_the_computer_until_the_host_takes_it_back(server):
    with Client(server.new_table("tic_tac_toe", ["here", "ai"])) as host, host.guest(1) as friend:
        assert friend.view["you"] == ["nought"]
        assert friend.ask("rename", name="Zoë")["seats"][1]["name"] == "Zoë"
        host.ask("reseat", seat=1, kind="easy")
        assert "somebody else" in friend.hear("dismissed")["text"]
        with Client(friend.link) as late:
            assert [message["type"] for message in late.heard] == ["dismissed"]


def test_two_at_one_screen_see_no_hand_until_the_right_one_has_it(server):
    def faces(view):
        return sum(not view["scene"]["figures"][figure]["isBack"] for figure in view["scene"]["pieces"].values())

    with Client(server.new_table("kuhn_poker", ["here", "here"])) as host:
        assert (host.view["handOver"], faces(host.view), host.view["offer"]) == ("opener", 0, None)
        assert faces(host.ask("take_screen", player="opener")) == 1
        assert (host.play("check")["handOver"], faces(host.view), host.view["peeked"]) == ("dealer", 0, False)
        assert (host.ask("undo", version=host.view["version"])["handOver"], faces(host.view)) == ("opener", 0)


def test_moves_that_begin_alike_are_told_apart_by_name(server):
    text = 'game "Two" extends "tic_tac_toe"\nmove bid:\n    choose c in empty\n    choose n in 1..2\n'
    (server.folder / "two.game").write_text(text)
    with Client(server.new_table("two.game")) as host:
        menu = host.view["offer"]["picks"][0]["next"]["picks"]
        assert [pick["label"] for pick in menu] == ["Drop", "Bid: 1", "Bid: 2"]


@pytest.mark.parametrize(("request_", "fields"), [("referee", {"sees_all": True}), ("save", {})])
def test_everybody_is_told_when_the_host_looks_at_secrets(server, request_, fields):
    with Client(server.new_table("kuhn_poker")) as host, host.guest(1) as friend:
        host.ask(request_, **fields)
        assert friend.catch_up()["peeked"]


def test_a_look_after_the_end_is_a_peek_once_the_game_is_reopened(server):
    with Client(server.new_table("kuhn_poker")) as host, host.guest(1) as friend:
        host.play("bet"), friend.play("fold")
        assert not host.ask("referee", sees_all=True)["peeked"]
        host.ask("undo", version=host.view["version"])
        assert friend.ask("answer_undo", version=host.view["version"], agrees=True)["peeked"]


def test_taking_another_seat_is_a_peek_even_by_way_of_having_none(server):
    with Client(server.new_table("kuhn_poker")) as host:
        assert not host.ask("reseat", seat=0, kind="friend")["peeked"]
        assert host.ask("reseat", seat=1, kind="here")["peeked"]


def test_a_friend_who_comes_after_the_end_has_the_seat_in_the_next_game(server):
    with Client(server.new_table("tic_tac_toe", ["here", "ai"])) as host:
        host.ask("resign", game=1, player="cross")
        with host.guest(1) as friend:
            host.ask("again", version=host.catch_up()["version"])
            assert friend.catch_up()["you"] == ["nought"]


def test_why_a_saved_game_stops_short_is_for_the_host_alone(server):
    record = rulespec.load("crazy_eights").start(1).record()
    fields = json.loads(record.to_json()) | {"steps": ["nonsense"], "players": ["human", "ai"]}
    (server.folder / "cut.json").write_text(json.dumps(fields))
    with Client(server.link_to("")) as lobby:
        table = lobby.ask("describe", game="cut.json", options={})["table"]
    with Client(server.link_to(table)) as host:
        assert "ann can play" in host.view["host"]["workshop"]["cut"]
        with host.guest() as watcher:
            assert "can play" not in json.dumps([watcher.view, watcher.catch_up()])


def test_a_piece_that_cannot_be_shown_is_drawn_all_the_same(server):
    text = 'game "Odd" extends "tic_tac_toe"\nreplace piece mark(n = 0) shown "{1 / n}"\n'
    (server.folder / "odd.game").write_text(text)
    with Client(server.new_table("odd.game")) as host:
        view = host.play("a1")
        assert view["scene"]["figures"][0]["caption"] == "?" and "odd.game:2" in view["host"]["workshop"]["failure"]


def test_only_the_host_is_told_how_the_rules_went_wrong(server):
    text = 'game "Wrong" extends "tic_tac_toe"\nend odd when turns == 2 and only(empty) == a1\n'
    (server.folder / "wrong.game").write_text(text)
    with Client(server.new_table("wrong.game")) as host, host.guest(1) as friend:
        host.play("a1")
        assert friend.play("b1")["isRefusal"] and friend.view["isStopped"] and friend.view["steps"] == 1
        assert "wrong.game:2" in host.catch_up()["host"]["workshop"]["failure"]
        assert "wrong.game" not in json.dumps(friend.heard) and "seed" not in json.dumps(host.heard)

"""Nothing is lost."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from _rulespec.model.rules import load_rules
from _rulespec.players.seats import Strength
from _rulespec.session import saves
from _rulespec.web import limits, lobby
from _rulespec.web.hall import Hall
from _rulespec.web.rooms import Room
from _rulespec.web.store import Store, StoreError
from _rulespec.web.table import RefusedError
from _rulespec.web.thinkers import Thinkers
from tests.web.serving import Client

FORMAT_1 = Path(__file__).with_name("tables_format_1.sql")


@pytest.fixture
def hall():
    with closing(Store.free(None)) as store:
        yield Hall(store, Thinkers(Strength(), "core"), "http://127.0.0.1/", is_shared=False)


def seated(hall):
    hall.add(table := lobby.new_table(load_rules("tic_tac_toe"), ["here", "here"]))
    return Room(table)


def test_after_a_kill_every_table_goes_on_with_the_same_links(serve):
    with serve("expansao", "--players", "human") as server:
        url, against_the_computer = server.url, server.new_table("hex", ["here", "easy"], size=3)
        with Client(url) as red, red.guest(1) as blue, Client(against_the_computer) as black:
            red.play("b6"), blue.play("b2"), blue.ask("rename", name="Bo"), blue.ask("pin", step=1, text="hm")
            before = blue.ask("undo", version=blue.view["version"])
            black.play("a1")
            server.kill()
        server.start()
        assert server.url == url
        with Client(url) as red, Client(blue.link) as blue, Client(against_the_computer) as black:
            assert {**blue.view, "log": None} == {**before, "log": None}
            assert red.ask("answer_undo", version=before["version"], agrees=True)["steps"] == 1
            black.until(lambda view: view["steps"] == 2)


def test_a_step_that_cannot_be_stored_has_not_happened(hall):
    room = seated(hall)
    hall.store._database.execute("PRAGMA query_only = ON")  # noqa: SLF001
    with pytest.raises(StoreError, match="has not happened"), hall.changing(room) as table:
        table.play(["cross"], "a1")
    assert (room.table.session.index, room.table.version) == (0, 0)


def test_a_game_that_leaves_its_table_is_kept_among_the_past_ones(hall):
    room = seated(hall)
    for step, leave in (("a1", lambda table: table.start_again(table.session.rules)), ("b2", None)):
        with hall.changing(room) as table:
            table.play(["cross"], step)
        if leave:
            with hall.changing(room) as table:
                leave(table)
    hall.remove(table.id)
    past = sorted(saves.read_saved(path).record.steps for path in saves.folder(saves.PAST).iterdir())
    assert past == [("a1",), ("b2",)] and not hall.summaries


def test_a_finished_game_that_could_not_be_filed_is_kept_when_the_next_begins(hall):
    room, past = seated(hall), saves.folder(saves.PAST)
    past.write_text("in the way")
    for step in ("a1", "b1", "a2", "b2", "a3"):
        with hall.changing(room) as table:
            table.play(table.players, step)
    past.unlink()
    with hall.changing(room) as table:
        table.start_again(table.session.rules)
    assert [len(saves.read_saved(path).record.steps) for path in past.iterdir()] == [5]


def test_a_table_opens_whatever_has_become_of_its_pictures(hall, write):
    Path("mark.svg").write_text("<svg/>")
    rules = load_rules(write('game "Drawn" extends "tic_tac_toe"\nlook piece mark picture "mark.svg"\n'))
    hall.add(table := lobby.new_table(rules, ["here", "here"]))
    Path("mark.svg").write_bytes(bytes(2_000_000))
    restarted = Hall(hall.store, hall.thinkers, hall.address, is_shared=False)
    assert restarted.invitations(table.id) == hall.invitations(table.id)


def test_there_is_a_limit_to_tables(hall, monkeypatch):
    monkeypatch.setattr(limits, "TABLES", 1)
    seated(hall)
    with pytest.raises(RefusedError, match="may have 1 tables"):
        seated(hall)


def test_two_servers_never_share_a_store_and_each_finds_its_own_again():
    with closing(Store.free(None)) as first, closing(Store.free(None)) as second:
        first.remember_port(8001), second.remember_port(8002)
    assert first.host_key != second.host_key
    for port, earlier in ((8002, second), (None, first), (9000, first)):
        with closing(Store.free(port)) as store:
            assert store.host_key == earlier.host_key


@pytest.mark.parametrize(("content", "problem"), [("PRAGMA user_version = 99", "needs a newer"), (None, "cannot open")])
def test_a_store_that_cannot_be_read_is_left_as_it_is(run, content, problem):
    path = saves.folder("tables") / "1.sqlite"
    path.parent.mkdir(parents=True)
    if content:
        with closing(sqlite3.connect(path)) as database:
            database.execute(content)
    else:
        path.write_text("not a database, but long enough to be taken for one" * 20)
    before, result = path.read_bytes(), run("serve", "--no-browser")
    assert result.status == 1 and problem in result.err and path.read_bytes() == before


def test_tables_of_format_1_open_though_their_rule_file_is_gone(serve, tmp_path):
    (folder := tmp_path / "state/rulespec/tables").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "1.sqlite")) as database:
        database.executescript(FORMAT_1.read_text("utf-8"))
    with serve() as server, Client(f"{server.address}#key=second") as friend:
        assert server.url.endswith("#host=host")
        assert (friend.view["seats"][1]["name"], friend.view["notes"][0]["text"]) == ("Bo", "a note")
        assert friend.play("b1")["outcome"]["winners"] == ["two"]

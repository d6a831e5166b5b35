"""Nobody gets in where they do not belong."""

import http.client
import json
import socket
import stat
import sys

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from _rulespec.web import limits
from _rulespec.web.requests import ANYBODY, HOST, REQUESTS
from tests.web.serving import Client

SAMPLES = {int: 0, str: "tic_tac_toe", bool: True, dict: {}, list: ["here", "here"]}


def get(server, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()
    finally:
        connection.close()


def test_the_page_has_a_strict_policy_and_nothing_else_is_served(server):
    status, headers, _ = get(server)
    policy = headers["Content-Security-Policy"]
    assert status == 200 and "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and headers["X-Content-Type-Options"] == "nosniff"
    for path in ("/../hall.py", "/%2e%2e/hall.py", "/pictures/..%2fhall.py", "/pictures/0"):
        assert get(server, path)[0] == 404


def test_another_name_or_another_site_is_turned_away(server):
    assert get(server, Host=f"localhost:{server.port}")[0] == 200
    for host in ("other.test", f"localhost.other.test:{server.port}", f"{socket.gethostname()}.local"):
        assert get(server, Host=host)[0] == 403
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{server.port + 1}"):
        assert get(server, Origin=origin)[0] == 403
        with pytest.raises(InvalidStatus, match="403"):
            Client(server.url, origin=origin)
    with Client(server.url, origin=server.address.rstrip("/")) as own:
        assert own.heard == [{"type": "joined"}]


def test_a_proxy_is_let_in_by_the_name_that_it_was_given(serve):
    with serve("tic_tac_toe", "--public-url", "https://Games.test/table") as server:
        assert get(server, Host="games.test", Origin="https://games.test")[0] == 200
        assert get(server, Origin="https://other.test")[0] == 403
        with Client(server.url, origin="https://games.test") as host:
            assert host.view["host"]["links"]["watch"].startswith("https://Games.test/table/#key=")


@pytest.mark.parametrize("key", ["", "wrong", "é\ud800"])
def test_a_wrong_key_opens_nothing(server, key):
    table = server.new_table("tic_tac_toe").rpartition("=")[2]
    with Client(f"{server.address}#host={key}&table={table}") as stranger:
        assert [message["type"] for message in stranger.heard] == ["dismissed"]


def test_a_seats_key_opens_no_other_table(server):
    other = server.new_table("hex").rpartition("=")[2]
    with Client(server.new_table("tic_tac_toe")) as host:
        link = host.view["host"]["links"]["seats"][1]
        with Client(f"{link}&table={other}") as friend:
            assert friend.heard[1]["title"] == "Tic-tac-toe" and friend.view["host"] is None


def test_every_request_is_refused_to_those_whom_it_is_not_for(server):
    with Client(server.new_table("kuhn_poker")) as host, host.guest(1) as friend, host.guest() as watcher:
        before = host.catch_up()
        for name, request in REQUESTS.items():
            arguments = {argument: SAMPLES[kind] for argument, kind in request.arguments.items()}
            for page in [] if request.who == ANYBODY else [friend, watcher] if request.who == HOST else [watcher]:
                assert page.ask(name, **arguments)["text"] == f"Only {request.who} can do that."
        assert host.catch_up() == before
    for_the_host = {name for name, request in REQUESTS.items() if request.who == HOST}
    assert for_the_host >= {"create", "describe", "lobby", "referee", "save", "reseat", "again", "remove", "test"}


def test_a_message_that_makes_no_sense_is_answered_and_changes_nothing(server):
    with Client(server.new_table("tic_tac_toe")) as host:
        version = host.view["version"]
        for text in ("", "{", "[" * 5000, "7", '{"type": []}', '{"type": "play"}', b"\xff", '{"type": "look"}'):
            host.socket.send(text)
            assert host.hear()["isRefusal"]
        for name, fields in [
            ("play", {"version": True, "step": "a1"}),
            ("play", {"version": version, "step": "\ud800"}),
            ("pin", {"step": 9, "text": "later"}),
            ("pin", {"step": 0, "text": "x" * (limits.NOTE_LENGTH + 1)}),
            ("rename", {"name": "x" * (limits.NAME_LENGTH + 1)}),
            ("reseat", {"seat": -1, "kind": "ai"}),
            ("reseat", {"seat": 0, "kind": "ugi:sh"}),
            ("create", {"game": "hex", "options": {"size": [3]}, "seats": []}),
            ("create", {"game": "hex", "options": {}, "seats": [[], {}]}),
            ("describe", {"game": "\0.json", "options": {}}),
            ("counterexample", {"number": 0}),
        ]:
            assert host.ask(name, **fields)["isRefusal"], name
        assert host.play("a1")["version"] == version + 1


def test_a_message_that_is_too_large_closes_the_socket(server):
    with Client(server.new_table("tic_tac_toe")) as host, pytest.raises(ConnectionClosed, match="1009"):
        host.ask("pin", step=0, text="x" * limits.MESSAGE_BYTES)


def test_a_flood_closes_its_own_socket_alone(server):
    with Client(server.new_table("tic_tac_toe")) as host, host.guest() as watcher:
        with pytest.raises(ConnectionClosed, match="messages a second"):
            for _ in range(2 * limits.MESSAGES_AT_ONCE):
                watcher.send("why", step="a1")
            watcher.hear("none")
        assert host.play("a1")["steps"] == 1


def test_a_picture_is_served_so_that_it_can_run_nothing(server):
    picture = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
    (server.folder / "mark.svg").write_bytes(picture)
    text = 'game "Drawn" extends "tic_tac_toe"\nreplace piece mark letters "xo" picture "mark.svg"\n'
    (server.folder / "drawn.game").write_text(text)
    with Client(server.new_table("drawn.game")) as host:
        [figure] = host.play("a1")["scene"]["figures"]
    status, headers, body = get(server, "/" + figure["picture"])
    assert (status, body, headers["Content-Type"]) == (200, picture, "image/svg+xml")
    assert "sandbox" in headers["Content-Security-Policy"] and "mark" not in json.dumps(figure["picture"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_stored_tables_are_the_users_alone(server):
    assert stat.S_IMODE((server.folder / "state/rulespec/tables").stat().st_mode) == 0o700

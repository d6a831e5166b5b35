import socket

import pytest

from _rulespec.cli import serve
from _rulespec.web import server
from tests.web.serving import Client


@pytest.fixture
def started(monkeypatch):
    """Lets the command end once it has greeted, and notes what it listened on."""
    addresses = []

    def greet_only(hall, listener, shares, public_url, greet):
        addresses.append(listener.getsockname())
        greet()

    monkeypatch.setattr(server, "serve", greet_only)
    monkeypatch.setattr(server, "network_addresses", lambda: ["192.168.1.5"])
    return addresses


def test_it_listens_on_loopback_and_prints_one_line(run, started):
    result = run("serve", "--port", 0, "--no-browser", "--json")
    [(interface, port)] = started
    assert interface == "127.0.0.1" and result.out.count("\n") == 1
    assert result.json["url"].startswith(f"http://127.0.0.1:{port}/#host=")


def test_sharing_shows_the_address_a_friends_link_and_its_code(run, started):
    own, _, others = run("serve", "hex", "--port", 0, "--no-browser", "--share").out.partition("Other devices")
    [(interface, port)] = started
    assert interface == "0.0.0.0" and f"to play white: http://192.168.1.5:{port}/#key=" in others
    assert "█" in others and "#host=" in own and "#host=" not in others


def test_the_same_command_opens_the_same_table_and_another_does_not(run, started):
    first, again, other = (
        run("serve", "hex", "--port", 0, "--no-browser", "--json", *more).json["url"]
        for more in ([], [], ["--set=size=3"])
    )
    assert first == again != other


def test_with_a_game_it_opens_against_the_computer(serve):
    with serve("expansao") as running, Client(running.url) as host:
        assert [seat["kind"] for seat in host.view["seats"]] == ["here", "ai"] and host.view["offer"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("expansoa", 1, "did you mean `expansao`"),
        ("hex --set size=99", 1, "size"),
        ("hex --players human,ugi:sh", 1, "not a kind of seat"),
        ("--seed 1", 2, "need a GAME"),
        ("--port 70000", 2, "not a port"),
        ("--public-url games.test", 2, "not an address"),
        ("--resume none.json", 1, "cannot read"),
    ],
)
def test_bad_arguments(run, started, arguments, status, message):
    result = run("serve", "--no-browser", *arguments.split())
    assert (result.status, started) == (status, []) and message in result.err


def test_a_port_that_is_taken(run, started):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert result.status == 1 and "choose another with --port" in result.err


def test_without_the_extra_it_says_how_to_get_it(run, monkeypatch):
    monkeypatch.setattr(serve, "LIBRARIES", ["no_such_library"])
    assert "pip install '.[web]'" in run("serve").err

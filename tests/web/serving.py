"""A real `rulespec serve` on loopback, and a client that speaks to it as a page does."""

import json
import os
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

from websockets.sync.client import connect

import rulespec
from _rulespec.session.saves import SavedGame

PATIENCE = 30


class Server:
    """Runs the command in a folder, which also holds its state."""

    def __init__(self, folder, *arguments):
        self.folder, self.arguments = folder, arguments
        self.start()

    def start(self):
        command = [sys.executable, "-m", "rulespec", "serve", "--port", "0", "--no-browser", "--json", *self.arguments]
        environment = {**os.environ, "XDG_STATE_HOME": str(self.folder / "state")}
        with open(self.folder / "errors.txt", "a") as errors:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        line = self.process.stdout.readline()
        assert line, self.errors
        self.greeting = json.loads(line)
        self.url = self.greeting["url"]
        self.address, self.port = self.url.partition("#")[0], urlsplit(self.url).port

    @property
    def errors(self):
        return (self.folder / "errors.txt").read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        assert "Traceback" not in self.errors, self.errors

    def link_to(self, table):
        return self.url.partition("&")[0] + (f"&table={table}" if table else "")

    def new_table(self, game, seats=("here", "friend"), **options):
        """Makes a table, and gives the host's link to it."""
        return self._table("create", game=game, options=options, seats=seats)

    def seeded_table(self, game, players, seed, **options):
        """Makes a table that goes the same way each time, by way of a saved game. The host has each `human` seat."""
        record = rulespec.load(game, options).start(seed).record()
        SavedGame(record, players).write(path := self.folder / "seeded.json")
        return self._table("describe", game=str(path), options={})

    def _table(self, request, **fields):
        with Client(self.link_to("")) as lobby:
            answer = lobby.ask(request, **fields)
        assert answer["type"] == "go", answer
        return self.link_to(answer["table"])


def socket_of(link):
    return f"ws://127.0.0.1:{urlsplit(link).port}/socket"


def greeting_of(link):
    fields = dict(parse_qsl(urlsplit(link).fragment))
    return json.dumps({"key": fields.get("key", fields.get("host", "")), "table": fields.get("table", "")})


def steps_in(offer):
    """Lists the steps that an offer's picks lead to."""
    picks = offer["picks"] + offer.get("sets", []) if offer else []
    return list(dict.fromkeys(step for pick in picks for step in steps_in(pick.get("next")) or [pick["step"]]))


class Client:
    """`view` is the last that it has read, and `heard` is every message."""

    def __init__(self, link, **options):
        self.link, self.heard, self.view = link, [], None
        self.socket = connect(socket_of(link), proxy=None, max_size=None, max_queue=None, **options).__enter__()
        self.socket.send(greeting_of(link))
        if self.hear()["type"] == "joined" and ("key=" in link or "table=" in link):
            self.hear("view")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.socket.close()

    def hear(self, *types):
        """Reads on to the next message of one of those types, or of any."""
        while True:
            self.heard.append(message := json.loads(self.socket.recv(PATIENCE)))
            self.view = message if message["type"] == "view" else self.view
            if message["type"] in types or not types:
                return message

    def until(self, condition):
        while not condition(self.view):
            self.hear("view")
        return self.view

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def catch_up(self):
        self.send("ping")
        self.hear("pong")
        return self.view

    def ask(self, type, **fields):
        """Sends a request, and gives the last message that it brought about."""
        self.catch_up()
        self.send(type, **fields)
        self.catch_up()
        return self.heard[-2]

    def play(self, step=None):
        view = self.catch_up()
        return self.ask("play", version=view["version"], step=step or steps_in(view["offer"])[0])

    def guest(self, seat=None):
        """Opens a seat's link, or the watchers'."""
        links = self.catch_up()["host"]["links"]
        return Client(links["watch"] if seat is None else links["seats"][seat])

"""Both sides of UGI and UAI in this process, on the plain engine."""

import io

from _rulespec.bridges.protocols.server import Server
from _rulespec.engines.choice import EngineChoice


def answers(protocol, rules, lines, seed=0):
    """Gives all that our engine says to those lines."""
    said = []
    Server(protocol, rules, seed, EngineChoice("core"), said.append).run(io.StringIO(lines + "\n"))
    return said


class Scripted:
    """Stands in for an outside engine's process. `reply` gives the lines that answer a line."""

    def __init__(self, reply):
        self.reply, self.sent, self.unread = reply, [], []

    def send(self, data):
        for line in data.decode().splitlines():
            self.sent.append(line)
            self.unread += self.reply(line)

    def receive(self):
        if not self.unread:
            raise EOFError
        return self.unread.pop(0)

    def end(self, patience):
        self.unread.clear()

    def fate(self):
        return "fell silent"

    def take_the_place_of_programs(self, monkeypatch):
        monkeypatch.setattr("_rulespec.bridges.protocols.outside_engine.command_of", lambda text: [text])
        monkeypatch.setattr("_rulespec.bridges.protocols.outside_engine.ChildProcess", lambda *_: self)

"""Any lines at all, sent to our engine or by an outside one, are answered or refused in words."""

import functools
import random
import re

import pytest
from hypothesis import event, given, note
from hypothesis import strategies as st

from _rulespec.api.game import position_of
from _rulespec.bridges.protocols import server
from _rulespec.bridges.protocols.outside_engine import PROTOCOLS, EngineStartError, outside_seat
from _rulespec.players.seats import ForfeitError
from tests.bridges.conversation import Scripted, answers
from tests.fuzz.effort import TIMES, examples
from tests.fuzz.mutations import mutated
from tests.strategies import library_game, random_play, seeds

GAMES = [("uai", "ataxx"), ("ugi", "connect_four"), ("ugi", "pig")]
GAMES += [("ugi", name) for name in ("kalah", "draughts", "chess") if TIMES > 1]
# Making a searcher takes far longer than a conversation.
searcher_for = functools.cache(server.searcher_for)
WORDS = ["moves", "fen", "startpos", "value", "name", "infinite", "nan", "1e999", "-1", "0000", "g7g7", "?@f2", "none"]
REPLIES = {"isready": "readyok", "query": "response", "go": "bestmove"}
SAID = re.compile(r"(id|option|info) .+|(ugiok|uaiok|readyok)|(bestmove|response) \S+")


def some_position(chance):
    protocol, name = chance.choice(GAMES)
    return PROTOCOLS[protocol], position_of(chance.choice(random_play(library_game(name), chance.randrange(9), 8)))


def damaged(line, chance, noise):
    return mutated(line, chance, [*WORDS, noise]) if chance.random() < 0.5 else line


@examples(25)
@given(seeds, st.text(max_size=3))
def test_lines_sent_to_our_engine(seed, noise):
    chance = random.Random(seed)
    protocol, position = some_position(chance)
    options = protocol.options(position.rules, 0).items()
    sound = [
        *[protocol.name, f"{protocol.name}newgame", "isready", "query p1turn", "query result", "query gameover"],
        *[f"position {protocol.write_position(position)}", f"position fen {position.text()}"] * 3,
        *["go nodes 5", "go movetime 1", "go depth 1 p1time 9 btime 9 movestogo 2", "go infinite"],
        *(f"setoption name {name} value {value}" for name, value in options),
    ]
    text = "".join(f"{damaged(line, chance, noise)}\nstop\n" for line in chance.choices(sound, k=10))
    note(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server, "searcher_for", searcher_for)
        said = answers(protocol, position.rules, text)
    assert all(map(SAID.fullmatch, said)), said
    known = {*REPLIES, protocol.name, f"{protocol.name}newgame", "position", "setoption", "stop", "quit"}
    commands = [next((word for word in line.split() if word in known), "") for line in text.split("\n")]
    commands = commands[: [*commands, "quit"].index("quit")]
    for command, reply in REPLIES.items():
        assert commands.count(command) == sum(line.split()[0] == reply for line in said)


@examples(100)
@given(seeds, st.text(max_size=3), st.binary(max_size=3))
def test_lines_sent_by_an_outside_engine(seed, noise, raw):
    chance = random.Random(seed)
    protocol, position = some_position(chance)
    if position.over:
        return
    sound = {
        protocol.name: ["id name E", "option name Seed type spin default 0", f"{protocol.name}ok"],
        "isready": ["info string error: no", "readyok"],
        "go": ["info depth 1", f"bestmove {protocol.write_step(chance.choice(position.legal_steps()))} ponder a1"],
    }

    def reply(asked):
        lines = sound.get(asked.split()[0], [])
        lines = [damaged(line, chance, noise) if "move" in line or chance.random() < 0.1 else line for line in lines]
        note(f"{asked}: {lines}")
        return [line.encode() + raw * (chance.random() < 0.05) + b"\n" for line in lines]

    with pytest.MonkeyPatch.context() as patch:
        Scripted(reply).take_the_place_of_programs(patch)
        try:
            with outside_seat(f"{protocol.name}:engine", position.rules, 1) as seat:
                assert seat(position, chance) in position.legal_steps()
        except (EngineStartError, ForfeitError) as error:
            assert "the engine `engine`" in str(error) and "\x1b" not in str(error)
            event("refused")

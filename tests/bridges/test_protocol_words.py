"""UGI and UAI line by line, against UGI's specification and what the runners cutegames and cuteataxx do."""

import random

import pytest

from _rulespec.api.game import rules_of
from _rulespec.bridges.protocols import server
from _rulespec.bridges.protocols.outside_engine import outside_seat
from _rulespec.bridges.protocols.uai import Uai
from _rulespec.bridges.protocols.ugi import Ugi
from _rulespec.model import Position, Rules
from _rulespec.players.seats import ForfeitError
from rulespec import RulespecError, sources
from rulespec.compiler import read_spec
from tests.bridges.conversation import Scripted, answers
from tests.games.library import load

WALLED_IN = "x--4/---4/---4/7/7/7/6o x 0 1"


def rules_from(text):
    return Rules(read_spec(sources.from_text(f'game "G"\nplayers a, b\n{text}', "g")), {})


def library(name):
    return rules_of(load(name))


def test_each_option_is_offered_with_its_type_and_bounds():
    rules = rules_from(
        "enum Pace = slow, fast, wild\noption top = 3 in -2..9\noption odd = 3 in {1, 3, 5}\noption free = 0\n"
        "option loud = true\noption pace = fast in {slow, fast}\n"
        'move go:\n roll die in 1..6\n say "{die}"\nend e when turns > top: draw'
    )
    assert answers(Ugi(), rules, "ugi", seed=2**64 + 5)[2:] == [
        "option name top type spin default 3 min -2 max 9",
        "option name odd type spin default 3 min 1 max 5",
        f"option name free type spin default 0 min {-(2**63)} max {2**63 - 1}",
        "option name loud type check default true",
        "option name pace type combo default fast var slow var fast",
        f"option name Seed type spin default 5 min 0 max {2**64 - 1}",
        "ugiok",
    ]


def test_a_games_own_option_may_be_called_seed():
    rules = rules_from('option Seed = 1\nmove go: say "!"\nend e when turns >= Seed: draw')
    assert answers(Ugi(), rules, "setoption name Seed value 0\nquery gameover") == ["response true"]


@pytest.mark.parametrize("line", ["query", "query weather"])
def test_an_unknown_query_gets_a_response(line):
    complaint, response = answers(Ugi(), library("tic_tac_toe"), line)
    assert ("p1turn, gameover, result" in complaint, response) == (True, "response none")


@pytest.mark.parametrize(
    "line",
    [
        "position",
        "position fen",
        "position fen 3/3 cross",
        "position startpos moves b2 b2",
        "position startpos b2",
        "position startpos move b2",
        "position startpos moves b2" + " " * 100 + "a1 go",
    ],
)
def test_after_a_bad_position_everything_is_answered_and_nothing_is_played(line, monkeypatch):
    monkeypatch.setattr(server, "LONGEST_LINE", 50)
    asked = "query gameover\nquery result\nisready\ngo nodes 1\nposition startpos moves b2\nquery gameover"
    said = answers(Ugi(), library("tic_tac_toe"), f"position startpos moves b2\n{line}\n{asked}")
    assert said[0].startswith("info string error: ")
    assert ("50 characters at most" in said[0]) == (len(line) > 50)
    replies = [each for each in said if not each.startswith("info string")]
    assert replies == ["response true", "response none", "readyok", "bestmove none", "response false"]


def test_a_position_that_the_rules_refuse_is_not_played_from():
    said = answers(Uai(), library("ataxx"), "position startpos\nposition fen x5o/7/7/3-3/7/7/o5x o -9 4\ngo nodes 1")
    assert (said[0].startswith("info string error: "), said[-1]) == (True, "bestmove 0000")


def test_stop_ends_a_search_even_if_another_go_came_between():
    said = answers(Ugi(), library("connect_four"), "go nodes 1000000000\ngo nodes 1000000000\nstop")
    assert [line.split()[0] for line in said] == ["info", "bestmove"] * 2


def test_a_set_up_that_fails_leaves_no_position():
    rules = rules_from(
        "option n = 1\nvar v = 0 in 0..1\nsetup:\n set v = v + n\nmove go: set v = 0\nend e when turns > 3: draw"
    )
    said = answers(Ugi(), rules, "setoption name n value 2\ngo nodes 1")
    assert ("outside 0..1" in said[0], said[-1]) == (True, "bestmove none")


@pytest.mark.parametrize(
    ("fen", "words", "step"),
    [
        (WALLED_IN, "0000 pass null NULL a1a1 g7G7 d4d4", "0000"),
        ("startpos", "f2 F2 x@f2 X@F2 P@f2 ?@f2 @@f2 g1f2 G1F2 e3f2", "f2"),
        ("startpos", "g1e3 G1e3", "g1e3"),
        ("startpos", "0000 g1g1 g1d1 a1a2 x@d4 @f2 h1", None),
    ],
)
def test_a_move_is_read_in_cuteataxxs_spellings(fen, words, step):
    position = Uai().read_position(library("ataxx"), fen, 0)
    for word in words.split():
        if step:
            assert Uai().read_step(position, word).text == step
        else:
            with pytest.raises(RulespecError):
                Uai().read_step(position, word)


@pytest.mark.parametrize(("protocol", "name", "move"), [("ugi", "connect_four", "a1"), ("uai", "ataxx", "f2")])
def test_an_outside_engine_is_asked_if_it_is_ready_after_options_a_new_game_and_a_position(
    monkeypatch, protocol, name, move
):
    greeting = ["option name width type spin default 7", "option name height of hash type spin default 1"]
    replies = {protocol: [*greeting, f"{protocol}ok"], "isready": ["readyok"], "go": [f"bestmove {move} ponder b1"]}
    engine = Scripted(lambda line: [f"{each}\r\n".encode() for each in replies.get(line.split()[0], [])])
    engine.take_the_place_of_programs(monkeypatch)
    with outside_seat(f"{protocol}:engine", library(name), 1) as seat:
        assert seat(Position.start(library(name)), random.Random(0)).text == move
    assert [line.split()[0] for line in engine.sent] == [
        *[protocol, *["setoption"] * (protocol == "ugi"), "isready", f"{protocol}newgame", "isready"],
        *["position", "isready", "go", "stop", "quit"],
    ]


@pytest.mark.parametrize(
    ("flood", "limit"), [([b"x" * 65537], "64 KB at most"), ([b"x" * 60000] * 200, "8 MB at most")]
)
def test_a_flood_is_refused_by_its_limit(monkeypatch, flood, limit):
    replies = {"ugi": [b"ugiok"], "isready": [b"readyok"], "go": flood}
    Scripted(lambda line: replies.get(line.split()[0], [])).take_the_place_of_programs(monkeypatch)
    with outside_seat("ugi:engine", library("tic_tac_toe"), 1) as seat, pytest.raises(ForfeitError, match=limit):
        seat(Position.start(library("tic_tac_toe")), random.Random(0))

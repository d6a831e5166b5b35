"""Ataxx PGN, against the ataxx package and its sample files."""

import io
import random
import re
from pathlib import Path

import pytest

import rulespec
from tests import outside

ataxx_pgn = pytest.importorskip("ataxx.pgn")
GAME = rulespec.load("ataxx")
SAMPLES = outside.FOLDER / "ataxx_pgn"


def imported(result):
    return [GAME.replay(rulespec.Record.from_json(Path(name).read_text())) for name in result.out.splitlines()]


@outside.needed
def test_whole_games_import_as_the_package_reads_them(run, tmp_path):
    states = imported(run("pgn", "import", SAMPLES / "example_games.pgn", "--into", tmp_path))
    theirs = list(ataxx_pgn.GameIterator(SAMPLES / "example_games.pgn"))
    assert [list(state.steps) for state in states] == [[str(node.move) for node in game.main_line()] for game in theirs]
    results = {"red": "1-0", "blue": "0-1", None: "1/2-1/2"}
    assert [results[state.winner] for state in states if state.over] == [game.headers["Result"] for game in theirs]


@outside.needed
def test_exactly_the_valid_fragments_import(run, tmp_path):
    result = run("pgn", "import", SAMPLES / "parser_cases.pgn", "--into", tmp_path)
    verdicts = re.findall(r'Valid "(\w+)"', (SAMPLES / "parser_cases.pgn").read_text())
    numbers = [int(number) for number in re.findall(r"-(\d+)\.json", result.out)]
    assert numbers == [number for number, verdict in enumerate(verdicts, 1) if verdict == "true"]
    assert (result.status, result.err.count("parser_cases.pgn:")) == (1, 8)


def test_exported_games_are_read_by_the_package_and_by_us(run, write):
    states, chance = [], random.Random(0)
    for state in (GAME.start(), GAME.position("x--4/---4/---4/7/7/7/6o o 3 7")):
        while not state.over:
            state = state.play(chance.choice(state.moves()))
        states.append(state)
    names = [write(state.record().to_json(), f"{number}.json") for number, state in enumerate(states)]
    write(run("pgn", "export", *names).out, "both.pgn")
    theirs = [[str(node.move) for node in game.main_line()] for game in ataxx_pgn.GameIterator("both.pgn")]
    assert theirs == [list(state.steps) for state in states]
    assert "0000" in theirs[1]
    assert imported(run("pgn", "import", "both.pgn")) == states


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(run, write, encoding):
    write("", "odd-1.json")
    Path("odd.pgn").write_bytes('[black "João"]\r\n\r\n1.f1!? {ótimo\r\n} $1 1...a1a3 ; e1\r\n2. X@e1'.encode(encoding))
    result = run("pgn", "import", "odd.pgn")
    assert (result.out, imported(result)[0].steps) == ("odd-1-2.json\n", ("f1", "a1a3", "e1"))


def test_another_game_is_not_exported(run, write):
    status, out, err = run("pgn", "export", write(rulespec.load("hex").start().record().to_json(), "hex.json"))
    assert (status, out, "only games of `ataxx`" in err) == (1, "", True)


ADJUDICATED = r"""[Event "The \"club\" at C:\\night"]
[black "One"]
[White "Two "2" Too"]
[Result "0-1"]
[Adjudicated "Out of time"]

1. g2 a2 2. f2 0-1
"""


def test_tags_and_result_outlive_import_loading_saving_and_export(run, write, monkeypatch):
    assert "warning" not in run("pgn", "import", write(ADJUDICATED, "a.pgn")).err
    monkeypatch.setattr("sys.stdin", io.StringIO("save same.json\nb2\nsave longer.json\n"))
    run("play", "--resume", "a-1.json", "--players", "human")
    first, same, longer = (run("pgn", "export", f"{name}.json").out for name in ("a-1", "same", "longer"))
    assert first == same and first.startswith(ADJUDICATED.split("\n")[0]) and first.endswith("2. f2 0-1\n")
    assert '[White "Two \\"2\\" Too"]\n[Black "One"]\n[Result "0-1"]\n[Adjudicated "Out of time"]\n' in first
    assert '[Black "One"]\n[Result "*"]\n[FEN' in longer and longer.endswith("b2 *\n")
    assert run("pgn", "export", run("pgn", "import", write(first, "b.pgn")).out.strip()).out == first


@pytest.mark.parametrize(
    ("text", "result", "warning"),
    [
        ("1. g2 ½-½", "1/2-1/2", ""),
        ('[Result "1-0"]\n1. g2', "1-0", ""),
        ('[Result "1-0"]\n1. g2 0-1', "1-0", "disagree"),
        ('[Result "*"]\n1. g2 0-1', "0-1", "disagree"),
        ('[Result "won"]\n1. g2 *', "*", "`won` is not a result"),
        ('[FEN "xo5/7/7/7/7/7/7 x"]\n1. a6 *', "1-0", ""),
        ('[FEN "xo5/7/7/7/7/7/7 x"]\n1. a6 0-1', "0-1", "the moves end the game 1-0, not 0-1"),
    ],
)
def test_the_result_tag_and_the_last_mark_agree_and_doubts_are_told(run, write, text, result, warning):
    status, _, err = run("pgn", "import", write(text, "a.pgn"))
    assert (status, "warning:" in err, warning in err) == (0, bool(warning), True)
    exported = run("pgn", "export", "a-1.json").out
    assert f'[Result "{result}"]' in exported and exported.endswith(f" {result}\n")

"""Move-tree counts of the board games that test_classics_perft.py leaves out."""

import pytest

from _rulespec.api.game import position_of
from _rulespec.engines.choice import EngineChoice
from tests import outside, tables
from tests.counting import perft
from tests.games.library import load

# From depth 1. Tak's, Hive's and Abalone's lead up to published counts. The others are OpenSpiel's or
# Fairy-Stockfish's, but for Blokus Duo's, on which two rule files agree.
SHALLOW = [
    ("quoridor", {}, [131]),
    ("tak", {"size": 5}, [25, 600]),
    ("hive", {}, [4, 96, 1440]),
    ("dots_and_boxes", {"wide": 2, "high": 2}, [12, 132, 1320]),
    ("blokus_duo", {}, [828]),
    ("shogi", {}, [30, 900]),
    ("minishogi", {}, [14, 181, 2512]),
    ("xiangqi", {}, [44, 1920]),
    ("abalone", {}, [44, 1936]),
    ("oware", {}, [6, 36, 190, 1014, 5219]),
    ("amazons", {}, [2176]),
    ("lines_of_action", {}, [36, 1244]),
    ("ultimate_tic_tac_toe", {}, [81, 720, 6336]),
]
# Counts that Onitama's programmers share, by who is to move, red's cards, blue's and the spare. They go on deeper, but
# there count a game that has already ended.
ONITAMA = {
    "blue {horse,elephant} {ox,boar} crab": [10, 130, 1989],
    "red {rooster,tiger} {rabbit,cobra} frog": [9, 72, 880],
    "blue {mantis,eel} {goose,dragon} crane": [10, 120, 1272],
    "red {crab,dragon} {monkey,tiger} mantis": [11, 143, 1807],
}
# Other people's counts, with their sources. The tests of them are skipped where the table is absent.
TABLE = outside.FOLDER / "more_games.tsv"
MOST_NODES_AT_ONCE, MOST_NODES_IN_PYTHON = 30_000, 100_000


def count(name, options, depth, engine="core"):
    return perft(position_of(load(name, **options).start()), depth, EngineChoice(engine, jobs=1))


def case(row):
    settings = [setting.split("=") for setting in row["options"].split() if setting != "-"]
    options, nodes = {option: int(value) for option, value in settings}, int(row["nodes"])
    marks = pytest.mark.slow if nodes > MOST_NODES_AT_ONCE else ()
    return pytest.param(row["game"], options, int(row["depth"]), nodes, id=row["game"], marks=marks)


@pytest.mark.parametrize(("name", "options", "counts"), SHALLOW, ids=[name for name, _, _ in SHALLOW])
def test_shallow_counts(name, options, counts):
    assert [count(name, options, depth) for depth in range(1, len(counts) + 1)] == counts


@pytest.mark.parametrize(("cards", "counts"), ONITAMA.items())
def test_onitama(cards, counts):
    start = position_of(load("onitama").position(f"ssmss/5/5/5/SSMSS {cards}"))
    assert [perft(start, depth) for depth in range(1, len(counts) + 1)] == counts


@pytest.mark.parametrize(
    ("name", "options", "depth", "nodes"),
    [
        *map(case, tables.rows(TABLE) if TABLE.is_file() else []),
        pytest.param("shogi", {}, 3, 25470, id="shogi to depth 3", marks=pytest.mark.slow),
        pytest.param("shogi", {}, 4, 719731, id="shogi to depth 4", marks=pytest.mark.slow),
    ],
)
def test_deep_counts(name, options, depth, nodes):
    is_long = nodes > MOST_NODES_IN_PYTHON or name == "lines_of_action"
    assert count(name, options, depth, "native" if is_long else "core") == nodes

"""Move-tree counts against OpenSpiel's and python-chess's. The deeper rows are in tests/benchmarks/reference.py."""

import pytest

from _rulespec.api.game import position_of
from _rulespec.engines.choice import EngineChoice
from tests.counting import perft
from tests.games.classics import COUNTS
from tests.games.library import load

MOST_NODES = {"othello": 1_000_000, "checkers": 1_000_000, "hex": 1_000_000, "tic_tac_toe": 1_000_000}
MOST_NODES_IN_PYTHON = 60_000


@pytest.mark.parametrize(
    "count", [each for each in COUNTS if each.nodes < MOST_NODES.get(each.row["game"], MOST_NODES_IN_PYTHON)], ids=str
)
def test_perft(count):
    engine = EngineChoice("core" if count.nodes < MOST_NODES_IN_PYTHON else "native", jobs=1)
    assert perft(position_of(count.start()), count.depth, engine) == count.nodes


@pytest.mark.parametrize(("depth", "nodes"), list(enumerate([9, 81, 658, 4265, 27117], 1)))
def test_international_draughts(depth, nodes):
    assert perft(position_of(load("international_draughts").start()), depth) == nodes

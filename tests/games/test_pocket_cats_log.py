"""What the ending of Pocket Cats says is what happened."""

import itertools
import random
import re

import pytest

from tests.games.library import load, play_out
from tests.games.pocket_cats_referee import CELLS, CLANS


@pytest.mark.parametrize("picks", list(itertools.combinations(CLANS, 2)), ids="-".join)
def test_the_log_accounts_for_every_tile_and_point(picks):
    for seed in range(3):
        start = load("pocket_cats").start(seed).play(picks[0]).play(picks[1])
        state = play_out(start, random.Random(seed))
        log = "\n".join(state.log)
        tiles = {cell: state.piece_at(cell) for cell in CELLS}

        gone = re.findall(r"(?:scares away|drives off) (\w+)'s .* on (\w\d)\.", log)
        assert sorted(gone) == sorted((tile.owner, cell) for cell, tile in tiles.items() if not tile.face_up)

        fates = dict(re.findall(r"on (\w\d) (?:goes to (\w+)|gets away)", log))
        for mate in re.findall(r"takes its mate on (\w\d)", log):
            fates[mate] = state.game.players[picks.index("chaoticats")]
        assert fates == {cell: tile.owner or "" for cell, tile in tiles.items() if tile.kind == "prey"}

        accounts = re.findall(r"With (\d+) prey, (\w+) scores (\d+)\.((?:\n.*brings? .*)*)", log)
        assert {seat: (int(points), int(prey)) for prey, seat, points, _ in accounts} == state.scores
        for _, _, points, parts in accounts:
            assert sum(map(int, re.findall(r"brings? (\d+)", parts))) == int(points)

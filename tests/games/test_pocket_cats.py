"""The rule files of Pocket Cats, step by step against a referee in plain Python."""

import itertools
import random
from collections import Counter

import pytest

from tests.games.library import load
from tests.games.pocket_cats_referee import CELLS, CLANS, COMPASS, Referee, Tile


class Luck:
    """Tells the referee what chance did in the engine's game."""

    def __init__(self, state):
        self.state = state

    def offer(self, seat):
        return frozenset(self.state.variables["offer"][seat])

    def tile(self, cell):
        piece = self.state.piece_at(cell)
        marks = piece.attributes
        arrows = frozenset(COMPASS[arrow] for arrow in marks.get("arrows", ()))
        kind = marks.get("rank") or marks.get("animal") or piece.kind
        return Tile(kind, piece.owner, marks.get("value", 0), arrows, piece.face_up)


def play_in_lockstep(mode, seed, picks=()):
    chance, picks = random.Random(seed), list(picks)
    luck = Luck(load("pocket_cats", mode=mode).start(seed))
    referee = Referee(mode, luck)
    questions, step = referee.game(), None
    while True:
        try:
            seat, legal = questions.send(step)
        except StopIteration:
            break
        assert (luck.state.player, set(map(str, luck.state.moves()))) == (seat, legal), luck.state.steps
        step = picks.pop(0) if picks else chance.choice(sorted(legal))
        luck.state = luck.state.play(step)
    state = luck.state
    assert state.over
    assert {cell: luck.tile(cell) for cell in CELLS} == referee.tiles, state.steps
    assert (state.scores, state.winner) == (referee.scores, referee.winner), state.steps
    return referee


def test_every_clan_against_every_other_from_both_seats():
    seen = Counter()
    for seed, picks in enumerate(list(itertools.permutations(CLANS, 2)) * 10):
        seen += play_in_lockstep("freedom", seed, picks).seen
    assert set(seen) == {
        *(f"a Chaoticat is worth {value}" for value in (2, 4, 6, 8, 10)),
        "a Chief ignores a dog",
        "a cat is driven off",
        "a cat stays",
        "a dog is turned",
        "a fly pair",
        "a mate is taken",
        "a pigeon pair",
        "another prey moves",
    }


@pytest.mark.parametrize("mode", ["limited", "expert", "beginner"])
def test_the_other_modes(mode):
    for seed in range(30):
        play_in_lockstep(mode, seed)

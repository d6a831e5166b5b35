"""Yahtzee and Can't Stop in lockstep with small referees, which are written from the rulebooks."""

import random
from collections import Counter
from itertools import combinations_with_replacement, permutations

import pytest

from tests.games.library import load

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]
LOWER = ["three_of_a_kind", "four_of_a_kind", "full_house", "small_straight", "large_straight", "yahtzee", "chance"]
LENGTHS = dict(zip(range(2, 13), [3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3], strict=True))


def faces(state, count):
    return [state.piece_at(f"dice{slot}").attributes["face"] for slot in range(1, count + 1)]


def with_dice(state, dice):
    words = [word for word in state.text().split() if not word.startswith("dice=")]
    return state.game.position(" ".join([*words, "dice=" + "".join(f"(die;face={face})" for face in dice)]))


def offers(card, dice):
    """The boxes that the dice may go in, and what each scores."""
    counts, distinct = sorted(Counter(dice).values()), "".join(map(str, sorted(set(dice))))
    joker = counts == [5] and "yahtzee" in card
    points = {box: face * dice.count(face) for face, box in enumerate(UPPER, 1)} | {
        "three_of_a_kind": sum(dice) * (counts[-1] >= 3),
        "four_of_a_kind": sum(dice) * (counts[-1] >= 4),
        "full_house": 25 * (joker or counts == [2, 3]),
        "small_straight": 30 * (joker or any(run in distinct for run in ("1234", "2345", "3456"))),
        "large_straight": 40 * (joker or distinct in ("12345", "23456")),
        "yahtzee": 50 * (counts == [5]),
        "chance": sum(dice),
    }
    groups = [[UPPER[dice[0] - 1]], LOWER, UPPER] if joker else [UPPER + LOWER]
    return next(filter(None, ({box: points[box] for box in group if box not in card} for group in groups)))


def boxes(state):
    return {str(move) for move in state.moves() if move.name == "fill"}


def test_every_roll_of_yahtzee_in_every_box():
    start = load("yahtzee", table=1).start()
    for dice in combinations_with_replacement(range(1, 7), 5):
        state = with_dice(start, dice)
        assert {box: state.play(box).scores["ann"][0] for box in boxes(state)} == offers({}, dice), dice


def test_yahtzee_with_dice_that_are_often_alike():
    totals = set()
    for seed in range(40):
        chance, state, card, extra = random.Random(seed), load("yahtzee", table=1).start(), {}, 0
        while not state.over:
            dice = [chance.randint(1, 6)] * 5 if chance.random() < 0.6 else chance.choices(range(1, 7), k=5)
            state, offered = with_dice(state, dice), offers(card, dice)
            assert boxes(state) == offered.keys(), (card, dice)
            box = chance.choice([*offered, max(offered, key=offered.get)])
            extra += 100 * (len(set(dice)) == 1 and card.get("yahtzee") == 50)
            card[box], state = offered[box], state.play(box)
            bonus = 35 * (sum(card.get(box, 0) for box in UPPER) >= 63)
            assert state.scores["ann"] == (sum(card.values()) + extra + bonus,), card
        assert len(card) == 13
        totals.add((bool(bonus), bool(extra)))
    assert len(totals) == 4


def climbs(dice, runners, camps, closed):
    """Where the runners may stand after the roll, by the sum that is taken first."""
    found = {}
    for a, b, c, d in permutations(dice):
        after, moved = dict(runners), []
        for track in (a + b, c + d):
            height = after.get(track, camps[track])
            moved.append(track not in closed and height < LENGTHS[track] and (track in after or len(after) < 3))
            if moved[-1]:
                after[track] = height + 1
        if moved[0]:
            found[str(a + b)] = after
    return found


def runners_of(state):
    cells = ((track, row) for track, length in LENGTHS.items() for row in range(1, length + 1))
    return {t: row for t, row in cells if (piece := state.piece_at(f"{t}.{row}")) and piece.kind == "runner"}


@pytest.mark.parametrize("table", [2, 3, 4])
def test_cant_stop(table):
    for seed in range(2):
        chance, state = random.Random(seed), load("cant_stop", table=table).start(seed)
        seats = state.game.players
        camps, closed, runners, seat = {player: Counter() for player in seats}, {}, {}, 0
        while max(Counter(closed.values()).values(), default=0) < 3:
            player = seats[seat % table]
            found = climbs(faces(state, 4), runners, camps[player], closed)
            assert (state.player, set(map(str, state.moves()))) == (player, set(found or ["fall"])), state.steps
            if not found:
                state, runners, seat = state.play("fall"), {}, seat + 1
                continue
            step = chance.choice(sorted(found))
            state, runners = state.play(step), found[step]
            assert runners_of(state) == runners, state.steps
            decision = chance.choice(["roll", "roll", "stop"])
            state = state.play(decision)
            if decision == "stop":
                camps[player] |= runners
                closed |= {track: player for track, height in runners.items() if height == LENGTHS[track]}
                runners, seat = {}, seat + 1
        assert state.winner == player

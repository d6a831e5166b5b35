"""The intervals hold the truth as often as they say."""

import random

import pytest

from _rulespec.analysis.estimates import Pairs, mean, ratio, share

TRIALS, GAMES = 1000, 150


def coverage(estimate, truth):
    chance = random.Random(0)
    return sum(low <= truth <= high for _, low, high in (estimate(chance) for _ in range(TRIALS))) / TRIALS


@pytest.mark.parametrize(("wins", "draws"), [(0.5, 0), (0.9, 0), (0.2, 0.6)])
def test_points(wins, draws):
    def estimate(chance):
        results = chance.choices("wdl", (wins, draws, 1 - wins - draws), k=GAMES)
        return share(results.count("w"), GAMES, results.count("d"))

    assert coverage(estimate, wins + draws / 2) == pytest.approx(0.95, abs=0.025)


def test_a_mean():
    def estimate(chance):
        rolls = [chance.randint(1, 6) for _ in range(GAMES)]
        return mean(sum(rolls), sum(roll * roll for roll in rolls), GAMES)

    assert coverage(estimate, 3.5) == pytest.approx(0.95, abs=0.025)


def test_a_ratio_whose_steps_go_together():
    def estimate(chance):
        games = [(steps * chance.randrange(2), steps) for steps in (chance.randint(10, 50) for _ in range(GAMES))]
        return ratio(Pairs(*map(sum, zip(*((1, x, y, x * x, x * y, y * y) for x, y in games), strict=True))))

    assert coverage(estimate, 0.5) == pytest.approx(0.95, abs=0.025)

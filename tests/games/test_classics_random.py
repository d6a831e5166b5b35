"""Results and lengths of random games, which catch the wrong endings that shallow counts miss.

These samples are small. tests/benchmarks/reference.py plays as many games as the reference did.
"""

import pytest

from tests.games.classics import SAMPLES


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_within_four_standard_errors(sample):
    games = min(2000, 20_000 // round(float(sample.row["mean_turns"])))
    gaps = sample.gaps(sample.play(games))
    assert all(abs(gap) < 4 for gap in gaps.values()), gaps

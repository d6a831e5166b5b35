import pytest

from tests.games import workarounds


@pytest.mark.skipif(not workarounds.FOLDER.is_dir(), reason=workarounds.ABSENT)
@pytest.mark.parametrize("name", workarounds.PAIRS)
def test_a_game_is_shorter_than_its_workaround(name):
    ours, theirs = workarounds.lengths(name)
    assert ours < theirs

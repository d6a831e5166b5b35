import textwrap

import pytest

TAKE_AWAY = """\
game "Take away"

players ann, bob
option heap = 7 in 3..12
var left = heap

move take:
    choose n in 1..min(3, left)
    set left = left - n

end empty_heap when left == 0: me wins
"""


@pytest.fixture
def cli(run):
    return run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Saves a rule file in the current folder, which is a new one that holds take_away.game."""
    monkeypatch.chdir(tmp_path)

    def save(name, text):
        (tmp_path / f"{name}.game").write_text(textwrap.dedent(text), encoding="utf-8")
        return f"{name}.game"

    save("take_away", TAKE_AWAY)
    return save


@pytest.fixture
def variant(write):
    return lambda text, parent="take_away": write(
        "variant", f'game "Variant" extends "{parent}"\n{textwrap.dedent(text)}'
    )

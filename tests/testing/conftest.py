import textwrap

import pytest

from _rulespec.testing import runner, unplayed
from _rulespec.testing.mutate import mutation
from _rulespec.testing.search import campaign, fuzzer, shrinker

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


@pytest.fixture
def less_effort(monkeypatch):
    """A fraction of the default, which keeps the suite quick and leaves users a margin."""
    monkeypatch.setattr(fuzzer, "EFFORT", fuzzer.EFFORT // 4)
    monkeypatch.setattr(campaign, "LONG", campaign.LONG // 6)
    monkeypatch.setattr(campaign, "COMPILING", campaign.COMPILING // 4)
    monkeypatch.setattr(campaign, "MOST_ROUNDS", campaign.MOST_ROUNDS // 4)
    monkeypatch.setattr(runner, "LAWS_EFFORT", runner.LAWS_EFFORT // 4)
    monkeypatch.setattr(unplayed, "EFFORT", unplayed.EFFORT // 8)
    monkeypatch.setattr(shrinker, "EFFORT", shrinker.EFFORT // 6)
    monkeypatch.setattr(runner, "REPETITION_EFFORT", runner.REPETITION_EFFORT // 4)
    monkeypatch.setattr(mutation, "CATCHING_EFFORT", mutation.CATCHING_EFFORT // 10)

"""The library, through the pytest plugin. `pytest --rulespec games` does the same at full length."""

import subprocess
import sys

import pytest

from rulespec.sources import LIBRARY, library_names
from tests.games.library import FEW


@pytest.mark.parametrize("names", [FEW, pytest.param(None, marks=pytest.mark.slow)], ids=["few", "all"])
def test_shipped_games_pass_their_tests(tmp_path, names):
    paths = [LIBRARY / f"{name}.game" for name in names] if names else [LIBRARY]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--rulespec", "--rulespec-games", "3"]
    done = subprocess.run([*command, *paths], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{len(names or library_names())} passed" in done.stdout

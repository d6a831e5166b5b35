"""The library, through the pytest plugin. `pytest --rulespec games` does the same at full length."""

import subprocess
import sys

from rulespec.sources import LIBRARY, library_names


def test_every_shipped_game_passes_its_tests(tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--rulespec", "--rulespec-games", "3"]
    done = subprocess.run([*command, LIBRARY], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{len(library_names())} passed" in done.stdout

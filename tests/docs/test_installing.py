"""The wheel holds the games, and plays from any folder."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_wheel_plays_by_itself(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    assert sorted(path.name for path in site.iterdir() if "dist-info" not in path.name) == ["_rulespec", "rulespec"]
    assert (site / "rulespec" / "py.typed").exists()
    assert (site / "rulespec" / "library" / "pocket_cats" / "kitty.svg").exists()
    script = "from _rulespec.model.rules import load_rules; print(load_rules('pocket_cats').spec.source.path)"
    variables = os.environ | {"PYTHONPATH": str(site)}
    found = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert Path(found.stdout.strip()) == site / "rulespec" / "library" / "pocket_cats.game", found.stderr

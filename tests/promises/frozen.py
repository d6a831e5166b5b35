"""Reads what `record.py` froze of each release."""

import json
from pathlib import Path

import pytest

RELEASES = sorted(path for path in (Path(__file__).parent / "releases").iterdir() if path.is_dir())

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def table(release, name):
    return json.loads((release / f"{name}.json").read_text("utf-8"))


def each_row(name):
    """Runs a test for every row of that table in every release, but once for one that several have alike."""
    rows = {}
    for release in RELEASES:
        for key, row in table(release, name).items():
            text = (release / "rules" / key).read_text("utf-8") if name == "rule_files" else None
            rows.setdefault(json.dumps([key, row, text]), pytest.param(release, key, row, id=f"{release.name}-{key}"))
    return pytest.mark.parametrize(("release", "key", "row"), rows.values())

"""Reads what `record.py` froze of each release."""

import functools
import json
from pathlib import Path

import pytest

RELEASES = sorted(path for path in (Path(__file__).parent / "releases").iterdir() if path.is_dir())

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


@functools.cache
def table(release, name):
    return json.loads((release / f"{name}.json").read_text("utf-8"))


def releases_with(name):
    """Lists the releases that have that table, since an early one may lack what it describes."""
    found = [release for release in RELEASES if (release / f"{name}.json").exists()]
    assert found, f"no release has a table of {name}"
    return found


def each_row(name):
    """Runs a test for every row of that table in every release, but once for one that several have alike."""
    rows = {}
    for release in releases_with(name):
        for key, row in table(release, name).items():
            text = files_named(release, key)
            rows.setdefault(json.dumps([key, row, text]), pytest.param(release, key, row, id=f"{release.name}-{key}"))
    return pytest.mark.parametrize(("release", "key", "row"), rows.values())


def each_case(name, work_of):
    """Runs a test once for all the rows of that table that ask for the same work, and gives it the list of them."""
    cases = {}
    for release in releases_with(name):
        for key, row in table(release, name).items():
            work = json.dumps([key, work_of(release, key, row)])
            _, _, rows = cases.setdefault(work, pytest.param(release, key, [], id=f"{release.name}-{key}")).values
            rows.append(row)
    return pytest.mark.parametrize(("release", "key", "rows"), cases.values())


def files_named(release, line):
    """Gives the text of each of the release's rule files that a line names."""
    paths = [release / "rules" / word for word in line.split() if word.endswith(".game")]
    return [path.read_text("utf-8") for path in paths]

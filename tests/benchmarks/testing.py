"""`rulespec test` and `diff` with default settings: `python -m tests.benchmarks.testing [FOLDER...] [--seed N]`.

Start-up and compiling are included, and nothing is remembered from one run to the next. A folder holds rule files and
an `expected.tsv`, as tests/testing/hard_bugs does. Without folders it also times shallow bugs and the seed games.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests import outside
from tests.testing import planted

SEED_GAMES = ("expansao", "pocket_cats")
FAULTS = outside.FOLDER.with_name("faults")
FOLDERS = (FAULTS / "hard_bugs", FAULTS / "diffs", planted.HARD_BUGS)
MOST_SECONDS = 30


def timed(*words):
    """The command's JSON, its seconds on the clock, and its times in words."""
    with tempfile.TemporaryDirectory() as folder:
        command, fresh = (
            [sys.executable, "-m", "rulespec", *map(str, words), "--json"],
            ("XDG_STATE_HOME", "XDG_CACHE_HOME"),
        )
        before, started = os.times(), time.perf_counter()
        done = subprocess.run(
            command, env=os.environ | dict.fromkeys(fresh, folder), stdout=subprocess.PIPE, check=False
        )
        after, elapsed = os.times(), time.perf_counter() - started
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return json.loads(done.stdout), elapsed, f"{processor:5.1f} s processor {elapsed:5.1f} s clock"


def hard_bug(folder, row, seed):
    report, elapsed, times = timed("test", folder / row["file"], "--seed", seed)
    lengths = [len(failure["steps"]) for failure in report["failures"] if failure["name"] == row["invariant"]]
    known = int(row["shortest_known"])
    outcome = f"{lengths[0]:3} steps, shortest known {known}" if lengths else "NOT FOUND"
    is_long = lengths and lengths[0] > 1.5 * known + 2
    print(f"{row['file']:42} {times}  {outcome}{', TOO LONG' if is_long else ''}", flush=True)
    return bool(lengths) and elapsed <= MOST_SECONDS


def pair(folder, row, seed):
    old, new = (folder / name if name.endswith(".game") else name for name in (row["old"], row["new"]))
    report, elapsed, times = timed("diff", old, new, "--seed", seed)
    steps = report["steps"]
    outcome = (
        "proved the same" if report["proved"] else "not told apart" if report["same"] else f"{len(steps or ()):3} steps"
    )
    print(f"{row['new']:42} {times}  {outcome}", flush=True)
    return bool(steps) == (row["differ"] == "yes") and elapsed <= MOST_SECONDS


def measure(folder, seed):
    if not folder.is_dir():
        print(f"{folder.name}: skipped, as the folder is absent")
        return
    rows = planted.rows_in(folder)
    right = sum((pair if "old" in row else hard_bug)(folder, row, seed) for row in rows)
    print(f"{folder.name}: {right} of {len(rows)} within {MOST_SECONDS} s\n")


def main(folders=(), seed=0):
    for bug in () if folders else planted.BUGS:
        report, _, times = timed("test", bug.path)
        found = next((failure for failure in report["failures"] if failure["kind"] == bug.kind), None)
        if found and bug.shortest is not None:
            outcome = f"{len(found['steps']):3} steps, shortest known {bug.shortest}"
        else:
            outcome = "found" if found else "NOT FOUND"
        print(f"{bug.path.name:42} {times}  {outcome}", flush=True)
    for name in () if folders else SEED_GAMES:
        report, _, times = timed("test", name)
        print(f"{name:42} {times}  {'passes' if report['ok'] else 'FAILS'}")
    for folder in folders or FOLDERS:
        measure(folder, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    main(**vars(parser.parse_args()))

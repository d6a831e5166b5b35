"""`rulespec test` with default settings, start-up included: `python -m tests.benchmarks.testing`."""

import json
import os
import subprocess
import sys
import tempfile
import time

from tests.testing import planted

SEED_GAMES = ("expansao", "pocket_cats")


def timed_test(game):
    """Its JSON report, and its seconds of processor time and on the clock. Nothing is remembered from earlier runs."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "rulespec", "test", str(game), "--json"]
        before, started = os.times(), time.perf_counter()
        done = subprocess.run(command, env=os.environ | {"XDG_STATE_HOME": folder}, capture_output=True, check=False)
        after, elapsed = os.times(), time.perf_counter() - started
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return json.loads(done.stdout), f"{processor:5.1f} s processor {elapsed:5.1f} s clock"


def main():
    for bug in planted.BUGS:
        report, seconds = timed_test(bug.path)
        found = next((failure for failure in report["failures"] if failure["kind"] == bug.kind), None)
        if found and bug.shortest is not None:
            outcome = f"{len(found['steps']):2} steps, shortest known {bug.shortest}"
        else:
            outcome = "found" if found else "NOT FOUND"
        print(f"{bug.path.stem:16} {bug.kind:10} {seconds}  {outcome}", flush=True)
    for name in SEED_GAMES:
        report, seconds = timed_test(name)
        print(f"{name:16} {'passes' if report['ok'] else 'FAILS':10} {seconds}  {report['games'][0]['played']} games")


if __name__ == "__main__":
    main()

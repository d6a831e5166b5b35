"""`rulespec prove` on the library, and its encoding against the plain engine: `python -m tests.benchmarks proofs`.

`python -m tests.benchmarks.proofs library|encoding [GAME...]` runs one half, or only some games.
"""

import json
import sys
import tempfile
import time
from collections import Counter

from _rulespec.api.game import rules_of
from _rulespec.engines.symbolic.induction import induct
from tests.benchmarks.timing import command
from tests.engines.symbolic.witnesses import false_invariants
from tests.games.library import NAMES, load

ENCODING_SECONDS = 20


def library(names):
    """Each game with its default options and time. A variant's count includes the invariants that it inherits."""
    totals, slowest = Counter(), 0
    with tempfile.TemporaryDirectory() as cache:
        for name in names:
            seconds, printed = command("prove", name, "--json", cache=cache, check=False)
            invariants = json.loads(printed)["invariants"]
            totals.update(each["verdict"] for each in invariants)
            others = [f"{each['name']} {each['verdict']}" for each in invariants if each["verdict"] != "proved"]
            slowest, proved = max(slowest, seconds), len(invariants) - len(others)
            print(f"{name:24}{seconds:5.1f} s  {proved} of {len(invariants)}  {', '.join(others)}", flush=True)
    print(f"{totals['proved']} of {totals.total()} proved, {totals['broken']} broken; the slowest took {slowest:.1f} s")


def encoding(names):
    """Asks induction to prove that turns of random games never happen. It should find each, and must prove none."""
    totals = Counter()
    for name in names:
        rules = rules_of(load(name))
        invariants = [each for seed in range(2) for each in false_invariants(rules, seed, 3)]
        attempts = induct(rules.program, invariants, time.monotonic() + ENCODING_SECONDS).values()
        counts = Counter("PROVED" if each.is_proved else "found" if each.state else "undecided" for each in attempts)
        totals += counts
        print(f"{name:24}{dict(counts)}", flush=True)
    print(f"{totals['found']} turns found, {totals['undecided']} undecided, {totals['PROVED']} wrongly ruled out")


def main():
    library(NAMES)
    encoding(NAMES)


if __name__ == "__main__":
    {"library": library, "encoding": encoding}[sys.argv[1]](sys.argv[2:] or NAMES) if sys.argv[1:] else main()

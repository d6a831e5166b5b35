"""`python -m tests.benchmarks [NAME...]` runs those benchmarks, or the quick ones."""

import sys
from importlib import import_module

from tests.benchmarks.timing import machine

QUICK, LONG = (
    ("plain", "native", "waiting", "learning", "screen", "web", "testing"),
    ("inference", "matches", "proofs", "reference", "strategies", "strength", "workarounds"),
)

print(machine())
for name in [name for name in sys.argv[1:] if name in QUICK + LONG] if sys.argv[1:] else QUICK:
    print(f"\n== {name}", flush=True)
    import_module(f"tests.benchmarks.{name}").main()

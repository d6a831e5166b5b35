"""`python -m tests.benchmarks [NAME...]` runs those benchmarks, or all but the long `reference`."""

import sys
from importlib import import_module

from tests.benchmarks.timing import machine

print(machine())
for name in sys.argv[1:] or ("plain", "native", "screen", "lab"):
    print(f"\n== {name}", flush=True)
    import_module(f"tests.benchmarks.{name}").main()

"""What the benchmarks share. Peers take many short turns within one run, so that noise hits them alike."""

import os
import platform
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS, SECONDS_A_ROUND = 12, 0.25


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def rate(work, seconds=SECONDS_A_ROUND):
    """`work` does a little, and says how much. Gives how much a second of processor time."""
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        done += work()
    return done / spent


def mean_rates(*measures):
    """The first round only warms them up."""
    _, *rounds = [[measure() for measure in measures] for _ in range(1 + ROUNDS)]
    return [statistics.mean(column) for column in zip(*rounds, strict=True)]


def command(*arguments, cache, check=True):
    """Seconds on the clock for a whole `rulespec` command, and what it printed. Bytecode is kept, as when installed."""
    variables = os.environ | {"XDG_CACHE_HOME": cache, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "rulespec", *map(str, arguments)],
        env=variables,
        capture_output=True,
        text=True,
        check=check,
    )
    return time.perf_counter() - start, done.stdout


def median_time(*arguments, cache, runs=9):
    command(*arguments, cache=cache)
    return statistics.median(command(*arguments, cache=cache)[0] for _ in range(runs))

"""How soon the screen shows Expansão, and then a saved change: `python -m tests.benchmarks.screen`."""

import statistics
import tempfile
import time
from pathlib import Path

from rulespec.sources import find_game
from tests.terminal.pseudo_terminal import PseudoTerminal

RUNS = 7
STEPS = "b6 f6 c5 e5 f2 b2 e3 c3 a5 g5"


def variables(folder):
    """With bytecode kept, as it is in any installation."""
    return {"XDG_STATE_HOME": folder, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}


def start_times(folder):
    """To the first board, and to the prompt that takes keys."""
    start = time.monotonic()
    with PseudoTerminal("play", "expansao", **variables(folder)) as terminal:
        return terminal.wait_for("red to move") - start, terminal.wait_for("red>") - start


def reload_times(folder):
    text, path = find_game("expansao").text, Path(folder, "copy.game")
    path.write_text(text, encoding="utf-8")
    with PseudoTerminal("play", path, "--players", "human", **variables(folder)) as terminal:
        terminal.wait_for("red>")
        terminal.send(STEPS.replace(" ", "\r") + "\r")
        terminal.wait_for(f"{len(STEPS.split())} blue")
        for run in range(RUNS):
            terminal.settle(0.2 + run / 100)
            path.write_text(text.replace('"Expansão"', f'"Take {run}"'), encoding="utf-8")
            saved = time.monotonic()
            yield terminal.wait_for(f"Reloaded Take {run}") - saved


def main():
    with tempfile.TemporaryDirectory() as folder:
        start_times(folder)
        boards, prompts = zip(*(start_times(folder) for _ in range(RUNS)), strict=True)
        reloads = list(reload_times(folder))
    for label, times in (("first board", boards), ("ready for keys", prompts), ("reload after a save", reloads)):
        print(f"{label:20} median {statistics.median(times):.2f} s, best {min(times):.2f} s, of {RUNS} runs")


if __name__ == "__main__":
    main()

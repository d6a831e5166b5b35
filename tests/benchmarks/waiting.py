"""How long one waits for machine code: after a change to the rules or to a comment, and for `perft` on `auto`."""

import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.timing import command

RUNS = 5


def first_step(folder, name, last_turn, comment):
    """Seconds for a whole command in which the computer makes one step, in a variant with that rule and comment."""
    path = Path(folder, "mine.game")
    path.write_text(f'# {comment}\ngame "Mine" extends "{name}"\nend too_long when turns == {last_turn}\n')
    one_step = "--players", "ai,random", "--effort", 1000, "--games", 1, "--max-turns", 1, "--jobs", 1
    return command("simulate", path, *one_step, "--engine", "native", cache=folder)[0]


def after_changes(folder):
    print("Seconds to the computer's first step in machine code, for a whole command:")
    for name in ("expansao", "pocket_cats", "chess"):
        # This compiles the search itself, which is done once for all games.
        first_step(folder, name, 999, "first")
        rounds = [
            [first_step(folder, name, 1000 + run, comment) for comment in ("old", "new", "new")] for run in range(RUNS)
        ]
        rule, comment, nothing = map(statistics.median, zip(*rounds, strict=True))
        print(f"  {name:12} a changed rule {rule:5.2f}, a changed comment {comment:5.2f}, no change {nothing:5.2f}")


def counting(folder):
    def seconds(engine):
        return command("perft", "chess", 5, "--jobs", 1, "--engine", engine, cache=folder)[0]

    first = seconds("auto")
    rounds = [[seconds("auto"), seconds("native")] for _ in range(RUNS)]
    auto, native = map(statistics.median, zip(*rounds, strict=True))
    print(f"perft chess 5, cached: auto {auto:.2f} s, native {native:.2f} s; {auto / native:.2f} times")
    print(f"  and on auto, with compiling: {first:.2f} s")


def main():
    with tempfile.TemporaryDirectory() as folder:
        after_changes(folder)
        counting(folder)


if __name__ == "__main__":
    main()

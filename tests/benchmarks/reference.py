"""The library against the reference tables in full: `python -m tests.benchmarks.reference [GAME...]`.

Counts every row that the engine should reach in a minute of processor time, going by the row before it, and plays as
many random games as the reference did. GAME is a name as the tables spell it. Exits with 1 if anything disagrees.
"""

import itertools
import sys
import time

from interpreter.lab.perft import perft
from tests.games.classics import ATAXX_COUNTS, COUNTS, SAMPLES

SECONDS_FOR_A_ROW = 60
# A shorter time says more about compiling the game than about counting.
SHORTEST_USEFUL_TIME = 0.2


def check_counts(counts):
    """Yields whether each row that was counted agrees."""
    for _, series in itertools.groupby(counts, lambda count: (count.series, count.row["position"])):
        seconds, nodes = 0.0, 1
        for count in series:
            expected_seconds = seconds * count.nodes / max(1, nodes)
            if seconds > SHORTEST_USEFUL_TIME and expected_seconds > SECONDS_FOR_A_ROW:
                print(f"{count!s:48} {count.nodes:>12,}  skipped: about {expected_seconds:.0f} s")
                continue
            start, started = count.start(), time.process_time()
            nodes = perft(start, count.depth)
            seconds = time.process_time() - started
            verdict = "agrees" if nodes == count.nodes else f"WRONG: {nodes:,}"
            print(f"{count!s:48} {count.nodes:>12,}  {verdict} in {seconds:.1f} s", flush=True)
            yield nodes == count.nodes


def check_samples(samples):
    """Yields whether each sample is within four standard errors."""
    for sample in samples:
        tally = sample.play(int(sample.row["games"]))
        widest = max(map(abs, sample.gaps(tally).values()))
        ours = "-".join(map(str, (*tally.wins.values(), tally.draws)))
        theirs = "{first_wins}-{second_wins}-{draws} in {mean_turns}".format_map(sample.row)
        verdict = f"{'agrees' if widest < 4 else 'WRONG'}: at most {widest:.1f} standard errors apart"
        print(f"{sample!s:32} {ours} in {tally.mean_turns:.3f} turns, against {theirs}; {verdict}", flush=True)
        yield widest < 4


def main(games=()):
    if not COUNTS:
        print("Skipped: the reference data in ../shared is absent.")
        return 0
    counts = [count for count in (*COUNTS, *ATAXX_COUNTS) if not games or count.row["game"] in games]
    samples = [sample for sample in SAMPLES if not games or sample.row["game"] in games]
    counted, sampled = list(check_counts(counts)), list(check_samples(samples))
    print(f"{sum(counted)} of {len(counted)} counts agree, and {len(counts) - len(counted)} were skipped.")
    print(f"{sum(sampled)} of {len(sampled)} samples agree.")
    return int(not all(counted + sampled))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""The library against the reference tables in full: `python -m tests.benchmarks.reference [GAME...]`.

Counts every row with machine code, and plays as many random games as the reference did. GAME is a name as the tables
spell it. Exits with 1 if anything disagrees.
"""

import sys
import time

from _rulespec.api.game import position_of
from _rulespec.engines.choice import EngineChoice
from tests import outside
from tests.counting import perft
from tests.games.classics import ATAXX_COUNTS, COUNTS, SAMPLES


def check_counts(counts):
    """Yields whether each row agrees."""
    for count in counts:
        start, started = count.start(), time.process_time()
        nodes = perft(position_of(start), count.depth, EngineChoice("native"))
        verdict = "agrees" if nodes == count.nodes else f"WRONG: {nodes:,}"
        print(f"{count!s:48} {count.nodes:>12,}  {verdict} in {time.process_time() - started:.1f} s", flush=True)
        yield nodes == count.nodes


def check_samples(samples):
    """Yields whether each sample is within four standard errors."""
    for sample in samples:
        tally = sample.play(int(sample.row["games"]))
        widest = max(map(abs, sample.gaps(tally).values()))
        ours = "-".join(map(str, (*tally.wins.values(), tally.draws)))
        theirs = "{first_wins}-{second_wins}-{draws} in {mean_turns}".format_map(sample.row)
        verdict = f"{'agrees' if widest < 4 else 'WRONG'}: at most {widest:.1f} standard errors apart"
        print(f"{sample!s:32} {ours} in {tally.length.value:.3f} turns, against {theirs}; {verdict}", flush=True)
        yield widest < 4


def main(games=()):
    if not ATAXX_COUNTS:
        print(f"The Ataxx counts are left out, since {outside.ABSENT}")
    counts = [count for count in (*COUNTS, *ATAXX_COUNTS) if not games or count.row["game"] in games]
    samples = [sample for sample in SAMPLES if not games or sample.row["game"] in games]
    counted, sampled = list(check_counts(counts)), list(check_samples(samples))
    print(f"{sum(counted)} of {len(counted)} counts agree.")
    print(f"{sum(sampled)} of {len(sampled)} samples agree.")
    return int(not all(counted + sampled))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

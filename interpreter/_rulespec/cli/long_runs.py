"""What the commands that play many games share: where they run, and Ctrl-C."""

import argparse
import signal
import sys
from collections.abc import Generator
from contextlib import AbstractContextManager, closing

from _rulespec.analysis import batches
from _rulespec.cli import INTERRUPTED, common
from _rulespec.engines.choice import all_cores
from _rulespec.extras import require_extra

MOST_GAMES = 10**15


def add_arguments(parser: argparse.ArgumentParser, max_turns: int) -> None:
    meaning = f"a longer game counts as unfinished (default: {max_turns})"
    parser.add_argument("--max-turns", metavar="N", type=common.at_least(1), default=max_turns, help=meaning)
    parser.add_argument("--cluster", metavar="ADDRESS", help="play on the workers of this Dask scheduler")
    common.add_seed(parser)
    common.add_engine(parser)
    common.add_json(parser)


def games(text: str) -> int:
    if (count := common.at_least(1)(text)) > MOST_GAMES:
        raise argparse.ArgumentTypeError(f"it can be {MOST_GAMES:,} at most")
    return count


def workers(arguments: argparse.Namespace, most: int) -> AbstractContextManager[batches.Workers | None]:
    if arguments.cluster is None:
        return batches.processes(min(arguments.jobs, most, 4 * all_cores()))
    require_extra("distributed", "cluster", "--cluster")
    from _rulespec.analysis.cluster import cluster

    return cluster(arguments.cluster, common.note)


def follow(pieces: Generator[int, None, None], games: int | None) -> int:
    """Shows the progress of a run that yields how many games have finished, and gives the exit status."""
    # Leaving by an exception ends outside engines too, and frees what the workers shared.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with closing(pieces):
            for _ in common.with_progress(pieces, games, "games", size=int):
                pass
    except KeyboardInterrupt:
        common.note(common.SO_FAR)
        return INTERRUPTED
    except batches.WorkersLostError as error:
        common.show_error(error)
        common.note("these are the games that had finished")
        return 1
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0

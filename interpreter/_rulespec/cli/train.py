import argparse
import signal
import sys
import time

from tqdm import tqdm

from _rulespec.analysis.training import Match, Training
from _rulespec.cli import INTERRUPTED, common
from _rulespec.engines.choice import all_cores
from _rulespec.model import Rules
from _rulespec.players.methods import EQUILIBRIUM
from rulespec.diagnostics import counted, printable

USUAL_SECONDS = 120


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    meaning = f"how long to train for (default: {USUAL_SECONDS})"
    parser.add_argument("--time", metavar="SECONDS", type=common.seconds, default=USUAL_SECONDS, help=meaning)
    parser.add_argument("--afresh", action="store_true", help="start from nothing, not from any earlier weights")
    common.add_jobs(parser)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    started, rules, status = time.monotonic(), common.load_game(arguments.game, arguments.set), 0
    jobs = min(arguments.jobs, all_cores())

    def tell(line: str) -> None:
        tqdm.write("\n".join(map(printable, line.split("\n"))), sys.stderr if arguments.json else sys.stdout)
        sys.stdout.flush()

    training = Training(rules, jobs, arguments.afresh, tell)
    if training.method == EQUILIBRIUM:
        tell(
            f"{rules.title} needs no training: the computer plays it by an equilibrium, which nobody can gain against."
        )
    else:
        tell(f"Training {rules.title} for {arguments.time:g} s on {counted(jobs, 'core')}.")
        if stored := training.stored:
            whose = "its weights" if stored.fits else "the weights of other rules or options"
            tell(f"It goes on from {whose}, in {stored.path}.")
        # Compiling takes its share of the time, but never more than half.
        seconds = max(arguments.time / 2, arguments.time - (time.monotonic() - started))
        status = _follow(training, seconds)
    if arguments.json:
        common.print_json(_report(training, rules, time.monotonic() - started))
    return status


def _follow(training: Training, seconds: float) -> int:
    started, form = time.monotonic(), "{bar:20} {n:.0f} of {total:.0f} s: {desc}"
    status = INTERRUPTED

    def terminate(number: int, _: object) -> None:
        nonlocal status
        status = 128 + number
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGTERM, terminate)
    try:
        with tqdm(total=seconds, bar_format=form, leave=False, disable=None) as bar:

            def show(doing: str) -> None:
                bar.n = min(seconds, time.monotonic() - started)
                bar.set_description_str(doing)

            training.run(seconds, show)
    except KeyboardInterrupt:
        return status
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0


def _report(training: Training, rules: Rules, seconds: float) -> dict[str, object]:
    kept = [str(each.path) for each in training.matches if each.path]
    return {
        "game": rules.name,
        "options": dict(rules.options),
        "seconds": seconds,
        "games": training.games_played,
        "started_from": training.stored and str(training.stored.path),
        "kept": kept[-1] if kept else None,
        "matches": [_of_a_match(each) for each in training.matches],
    }


def _of_a_match(match: Match) -> dict[str, object]:
    points, *interval = match.score.share
    return {
        "search": match.search,
        "against": "trained" if match.was_trained else "untrained",
        "games": match.score.games,
        "step_seconds": match.score.seconds,
        "points": points,
        "interval": interval,
        "won": match.path is not None,
    }

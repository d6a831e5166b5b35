import argparse
import time

from _rulespec.cli import common
from _rulespec.testing.proof import reports
from _rulespec.testing.proof.proving import prove
from _rulespec.testing.proof.settling import missing_solver
from _rulespec.testing.proof.verdicts import BROKEN, UNKNOWN

USUAL_SECONDS = 60
# Python took about this long to start, and to import all this.
STARTING_SECONDS = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    meaning = f"give up on what is not settled after this long (default: {USUAL_SECONDS})"
    parser.add_argument("--time", metavar="SECONDS", type=common.seconds, default=USUAL_SECONDS, help=meaning)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    started = time.monotonic() - min(STARTING_SECONDS, arguments.time / 10)
    rules = common.load_game(arguments.game, arguments.set)
    verdicts = prove(rules, arguments.time - (time.monotonic() - started))
    if arguments.json:
        common.print_json(reports.proof_fields(rules, verdicts))
    else:
        print(reports.proof_text(rules, verdicts))
    if any(each.verdict == UNKNOWN for each in verdicts) and (error := missing_solver()):
        common.show_error(error)
        return 1
    return int(any(each.verdict == BROKEN for each in verdicts))

import argparse
import time

from _rulespec.cli import common
from _rulespec.testing.proof import reports
from _rulespec.testing.proof.proving import prove
from _rulespec.testing.proof.settling import missing_solver
from _rulespec.testing.proof.verdicts import BROKEN, UNKNOWN

USUAL_SECONDS = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    meaning = f"give up on what is not settled after this long (default: {USUAL_SECONDS})"
    parser.add_argument("--time", metavar="SECONDS", type=common.seconds, default=USUAL_SECONDS, help=meaning)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    deadline = time.monotonic() + arguments.time
    rules = common.load_game(arguments.game, arguments.set)
    verdicts = prove(rules, deadline - time.monotonic())
    error = missing_solver() if any(each.verdict == UNKNOWN for each in verdicts) else None
    is_ok = not error and all(each.verdict != BROKEN for each in verdicts)
    if arguments.json:
        errors = common.error_fields(error) if error else {}
        common.print_json({"ok": is_ok, **reports.proof_fields(rules, verdicts), **errors})
    else:
        print(reports.proof_text(rules, verdicts))
    if error:
        common.show_error(error)
    return int(not is_ok)

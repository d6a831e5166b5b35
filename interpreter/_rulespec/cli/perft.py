import argparse
from contextlib import closing

from _rulespec.analysis.perft import divide
from _rulespec.cli import INTERRUPTED, common
from _rulespec.model import Position
from rulespec import limits


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    parser.add_argument("depth", metavar="DEPTH", type=common.at_least(0), help="how many whole turns")
    parser.add_argument("--position", metavar="TEXT", help="start from this position")
    parser.add_argument("--divide", action="store_true", help="first give the count behind each legal step")
    common.add_seed(parser)
    common.add_engine(parser)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.depth > limits.TURNS:
        raise common.UsageError(f"DEPTH can be {limits.TURNS:,} at most")
    rules = common.load_game(arguments.game, arguments.set)
    position = Position.start(rules, arguments.seed, arguments.position)
    with closing(divide(position, arguments.depth, common.engine_choice(arguments))) as each_step:
        counted, is_partial = common.until_interrupted(each_step, len(position.legal_steps()), "steps")
    counts = dict(counted)
    if is_partial:
        # With no total, so that a script cannot take a part for the whole.
        common.print_json({"divide": counts}) if arguments.json else common.print_lines(f"{s} {n}" for s, n in counted)
        return INTERRUPTED
    nodes = sum(counts.values()) if arguments.depth else 1
    shown = counts if arguments.divide else {}
    if arguments.json:
        common.print_json({"depth": arguments.depth, "nodes": nodes} | ({"divide": counts} if arguments.divide else {}))
    else:
        common.print_lines([*(f"{step} {count}" for step, count in shown.items()), str(nodes)])
    return 0

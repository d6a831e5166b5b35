import argparse

from _rulespec.cli import common
from _rulespec.testing.find import answer_json, answer_text, find


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    meaning = "what should hold after a turn, written as in an invariant, such as 'count(mine) > 40'"
    parser.add_argument("condition", metavar="CONDITION", help=meaning)
    common.add_games(parser)
    common.add_seed(parser)
    common.add_engine(parser)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    rules = common.load_game(arguments.game, arguments.set)
    answer = find(rules, arguments.condition, arguments.games, arguments.seed, common.engine_choice(arguments))
    if arguments.json:
        common.print_json(answer_json(answer))
    else:
        print(answer_text(answer))
    return 0

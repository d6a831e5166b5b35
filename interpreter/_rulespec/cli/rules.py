import argparse
from pathlib import Path

from _rulespec.cli import common
from _rulespec.rulebook import writers
from _rulespec.rulebook.contents import rulebook


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    parser.add_argument("--html", metavar="FILE", type=Path, help="write a web page, with pictures, and print nothing")


def run(arguments: argparse.Namespace) -> int:
    rules = common.load_game(arguments.game, arguments.set)
    if arguments.html:
        common.check_page_path(arguments.html)
        common.write_page(arguments.html, writers.as_page(rules.title, rulebook(rules)))
    else:
        common.print_lines(writers.as_lines(rules.title, rulebook(rules)))
    return 0

import argparse
import os

from rulespec import sources
from rulespec.diagnostics import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a name from `rulespec list`, a file that one includes, or a path")


def run(arguments: argparse.Namespace) -> int:
    included = sources.LIBRARY / (arguments.game.removesuffix(sources.SUFFIX) + sources.SUFFIX)
    is_included = "/" in arguments.game and os.path.isfile(included) and not os.path.exists(arguments.game)
    source = sources.read(included) if is_included else sources.find_game(arguments.game)
    for line in source.text.removesuffix("\n").split("\n"):
        print("\t".join(map(printable, line.split("\t"))))
    return 0

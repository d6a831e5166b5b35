"""The flags that say how a game begins, at the terminal or in a browser."""

import argparse
from pathlib import Path

from _rulespec.cli import common, seating


def add_arguments(parser: argparse.ArgumentParser, seats: str) -> None:
    """`seats` says what `--players` may name."""
    common.add_game(parser, "?")
    common.add_seed(parser, default=None)
    parser.add_argument("--players", metavar="SEATS", help=f"for each player {seats} (default: human,ai,...)")
    seating.add_strength(parser)
    parser.add_argument("--position", metavar="TEXT", help="start from this position")
    parser.add_argument("--resume", metavar="FILE", type=Path, help="go on with a saved game")


def starts_anew(arguments: argparse.Namespace) -> bool:
    """Tells whether a flag asks for a new game. Raises UsageError if a saved one is asked for too."""
    is_new = bool(arguments.set) or arguments.seed is not None or arguments.position is not None
    if is_new and arguments.resume:
        raise common.UsageError("a saved game has its own options, seed and position, so --resume takes none")
    return is_new

import argparse
import logging
import os
import sys

from _rulespec.extras import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run(arguments: argparse.Namespace) -> int:
    require_extra("pygls", "lsp", "the language server")
    from _rulespec.bridges.lsp.server import server

    logging.getLogger("pygls").setLevel(logging.ERROR)
    # It closes the stream that it is given.
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return 0

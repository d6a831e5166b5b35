import argparse
import logging

from interpreter.loading import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run(arguments: argparse.Namespace) -> int:
    require_extra("pygls", "lsp", "the language server")
    from interpreter.bridges.editor.server import server

    logging.getLogger("pygls").setLevel(logging.ERROR)
    server.start_io()
    return 0

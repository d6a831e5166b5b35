import argparse
import logging
import sys

from _rulespec.extras import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run(arguments: argparse.Namespace) -> int:
    require_extra("pygls", "lsp", "the language server")
    from _rulespec.bridges.lsp.server import Server

    # pygls would log with a traceback whatever the editor is told in words.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # Not `sys.stdin` itself: Python aborts if it has to close that at exit while another thread is reading it.
    messages = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    server = Server(sys.stdout.buffer)
    return server.protocol.serve(messages, server.check)

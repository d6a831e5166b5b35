import argparse
import sys

from _rulespec.bridges.protocols.server import Server
from _rulespec.bridges.protocols.ugi import Ugi
from _rulespec.cli import common, seating
from _rulespec.model import Rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    common.add_seed(parser)
    add_thinking(parser)


def add_thinking(parser: argparse.ArgumentParser) -> None:
    common.add_engine(parser, with_jobs=False)
    common.add_jobs(parser, 1)
    seating.add_untrained(parser)


def run(arguments: argparse.Namespace) -> int:
    return serve(Ugi(), common.load_game(arguments.game, arguments.set), arguments.seed, arguments)


def serve(protocol: Ugi, rules: Rules, seed: int, arguments: argparse.Namespace) -> int:
    server = Server(protocol, rules, seed, common.engine_choice(arguments), _say, not arguments.untrained)
    # Not `sys.stdin` itself: Python aborts if it has to close that at exit while another thread is reading it.
    requests = open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False)  # noqa: SIM115
    server.run(requests)
    return 0


def _say(line: str) -> None:
    sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()

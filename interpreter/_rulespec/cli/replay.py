import argparse
from pathlib import Path

from _rulespec.cli.play import add_display
from _rulespec.model.rules import engine_named
from _rulespec.session.session import Session
from _rulespec.terminal.launch import launch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a saved game")
    add_display(parser)


def run(arguments: argparse.Namespace) -> int:
    session = Session.resumed(arguments.file, engine_named(arguments.engine), referee=arguments.referee)
    session.rewind()
    return 1 if launch(session, arguments.plain, replaying=True).failure else 0

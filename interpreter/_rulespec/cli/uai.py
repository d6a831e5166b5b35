import argparse

from _rulespec.bridges.protocols.uai import GAME, Uai
from _rulespec.cli.ugi import add_thinking, serve
from _rulespec.model.rules import load_rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_thinking(parser)


def run(arguments: argparse.Namespace) -> int:
    return serve(Uai(), load_rules(GAME), 0, arguments)

import argparse

from interpreter.cli import common
from interpreter.lab.examples import failed_examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser, "+")


def run(arguments: argparse.Namespace) -> int:
    failures = [f for name in arguments.game for f in failed_examples(common.load_game(name, arguments.set))]
    for failure in failures:
        print(failure.example.title, failure.diagnostic, failure.parts, failure.state, sep="\n")
    return 1 if failures else 0

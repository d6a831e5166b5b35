import argparse

from interpreter.bridges.uai import GAME, Uai
from interpreter.cli import common
from interpreter.cli.ugi import serve
from interpreter.loading import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_engine(parser, with_jobs=False)


def run(arguments: argparse.Namespace) -> int:
    return serve(Uai(), load(GAME), 0, arguments.engine)

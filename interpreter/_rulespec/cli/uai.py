import argparse

from _rulespec.api.loading import load
from _rulespec.bridges.protocols.uai import GAME, Uai
from _rulespec.cli import common
from _rulespec.cli.ugi import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_engine(parser, with_jobs=False)


def run(arguments: argparse.Namespace) -> int:
    return serve(Uai(), load(GAME), 0, arguments.engine)

import argparse

from _rulespec.cli import common
from _rulespec.render.columns import aligned
from rulespec import sources
from rulespec.compiler import read_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    specs = {name: read_spec(sources.find_game(name)) for name in sources.library_names()}
    if arguments.json:
        common.print_json([{"name": name, "title": spec.title, "about": spec.about} for name, spec in specs.items()])
        return 0
    common.print_lines(aligned((name, ": ".join(filter(None, (s.title, s.about)))) for name, s in specs.items()))
    return 0

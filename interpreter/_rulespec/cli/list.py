import argparse

from _rulespec.cli import common
from rulespec import sources
from rulespec.compiler import read_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    specs = {name: read_spec(sources.find_game(name)) for name in sources.library_names()}
    if arguments.json:
        common.print_json([{"name": name, "title": spec.title, "about": spec.about} for name, spec in specs.items()])
        return 0
    width = max(map(len, specs))
    for name, spec in specs.items():
        print(f"{name:{width}}  {spec.title}{f': {spec.about}' if spec.about else ''}")
    return 0

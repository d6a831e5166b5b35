import argparse

from _rulespec.cli import common
from rulespec import sources
from rulespec.compiler import read_rulebook


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    books = {name: read_rulebook(sources.find_game(name)) for name in sources.library_names()}
    if arguments.json:
        common.print_json([{"name": name, "title": book.title, "about": book.about} for name, book in books.items()])
        return 0
    width = max(map(len, books))
    for name, book in books.items():
        print(f"{name:{width}}  {book.title}{f': {book.about}' if book.about else ''}")
    return 0

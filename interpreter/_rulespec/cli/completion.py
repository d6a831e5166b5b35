import argparse
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import cast

from argcomplete.completers import BaseCompleter, FilesCompleter
from argcomplete.finders import CompletionFinder
from argcomplete.shell_integration import shellcode

from _rulespec.cli import COMMANDS, common
from rulespec import sources
from rulespec.errors import RulespecError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="which shell is to read it")


def run(arguments: argparse.Namespace) -> int:
    print(shellcode(["rulespec"], shell=arguments.shell))
    return 0


def answer_the_shell() -> None:
    """Completes the line so far, which the shell's script has put in the environment, and exits."""
    parser = argparse.ArgumentParser("rulespec")
    commands, typed = parser.add_subparsers(), os.environ.get("COMP_LINE", "").split()
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in typed:
            import_module(f"_rulespec.cli.{name}").add_arguments(command)
    CompletionFinder()(parser, always_complete_options=False, default_completer=cast(BaseCompleter, _values))


def _values(prefix: str, action: argparse.Action, parsed_args: argparse.Namespace, **_: object) -> Iterable[str]:
    """Completes an argument by what its help calls it."""
    if action.metavar in ("GAME", "OLD", "NEW"):
        return [*sources.library_names(), *FilesCompleter(sources.SUFFIX)(prefix)]
    return _options(parsed_args) if action.metavar in ("NAME=VALUE", "NAME=VALUES") else FilesCompleter()(prefix)


def _options(parsed_args: argparse.Namespace) -> Iterator[str]:
    games = vars(parsed_args).get("game") or []
    for name in [games] if isinstance(games, str) else games:
        with suppress(RulespecError):
            yield from (f"{option}=" for option in common.load_game(name, []).options)

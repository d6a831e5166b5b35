import argparse
import os
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

from argcomplete.completers import FilesCompleter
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
    """The script calls `rulespec` with the line so far in the environment. This exits."""
    parser = argparse.ArgumentParser("rulespec")
    commands, typed = parser.add_subparsers(), os.environ.get("COMP_LINE", "").split()
    completers = {"GAME": _games, "OLD": _games, "NEW": _games, "NAME=VALUE": _options, "NAME=VALUES": _options}
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in typed:
            import_module(f"_rulespec.cli.{name}").add_arguments(command)
            for action in command._actions:
                if action.metavar in completers:
                    vars(action)["completer"] = completers[str(action.metavar)]
    CompletionFinder()(parser, always_complete_options=False)


def _games(prefix: str, **_: Any) -> list[str]:
    return [*sources.library_names(), *FilesCompleter(sources.SUFFIX)(prefix)]


def _options(parsed_args: argparse.Namespace, **_: Any) -> Iterator[str]:
    games = vars(parsed_args).get("game") or []
    for name in [games] if isinstance(games, str) else games:
        with suppress(RulespecError):
            yield from (f"{option}=" for option in common.load_game(name, []).options)

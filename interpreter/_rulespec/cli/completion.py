import argparse
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, cast

from argcomplete.completers import BaseCompleter, FilesCompleter
from argcomplete.finders import CompletionFinder
from argcomplete.shell_integration import shellcode

from _rulespec.cli import COMMANDS, common
from rulespec import sources
from rulespec.errors import RulespecError
from rulespec.program.types import NUMBER, TRUTH

if TYPE_CHECKING:
    from _rulespec.model import Rules
    from rulespec.program.components import Field

MOST_OFFERED = 100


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
    if action.metavar == "SEATS":
        from _rulespec.players.seats import COMPUTER_SEATS
        from _rulespec.session.saves import SEATS

        typed = prefix[: prefix.rfind(",") + 1]
        return [typed + seat for seat in (SEATS if "resume" in parsed_args else COMPUTER_SEATS)]
    if action.metavar in ("NAME=VALUE", "NAME=VALUES"):
        return [setting for rules in _games(parsed_args) for setting in _settings(rules, prefix)]
    if action.metavar == "VAR":
        fields = (field for rules in _games(parsed_args) for field in rules.components.variables.values())
        return [field.name for field in fields if field.per_player and not field.keys]
    return FilesCompleter()(prefix) if action.metavar in ("FILE", "NAME", "FOLDER", "FILE_OR_FOLDER") else []


def _games(parsed_args: argparse.Namespace) -> Iterator["Rules"]:
    """Loads the games that the line names so far."""
    for names in filter(None, map(vars(parsed_args).get, ("game", "old", "new"))):
        for name in [names] if isinstance(names, str) else names:
            with suppress(RulespecError):
                yield common.load_game(name, [])


def _settings(rules: "Rules", prefix: str) -> Iterator[str]:
    """Gives the options' names; or after `=` or a comma, the values of one."""
    name, equals, _ = prefix.partition("=")
    if not equals:
        yield from (f"{option}=" for option in rules.options)
    elif field := rules.program.options.get(name):
        typed = prefix[: max(prefix.rfind(","), len(name)) + 1]
        yield from (typed + value for value in _allowed(rules, field))


def _allowed(rules: "Rules", field: "Field") -> Iterable[str]:
    """Lists an option's values, or only its default where there are too many to offer."""
    values = range(field.domain.bit_length()) if isinstance(field.domain, int) else field.domain
    if field.type == NUMBER:
        names = {value: str(value) for value in (values if values and not values[MOST_OFFERED:] else [field.default])}
    else:
        names = dict(enumerate(("false", "true") if field.type == TRUTH else rules.components.enums[field.type.name]))
    return [name for value, name in names.items() if not isinstance(field.domain, int) or field.domain >> value & 1]

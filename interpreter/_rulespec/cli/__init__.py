"""The `rulespec` command. Each subcommand is the module of its name, imported only when it is used."""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from _rulespec.cli import streams
from rulespec.version import __version__

COMMANDS = {
    "play": "play a game in the terminal",
    "serve": "play in a browser, alone or with friends",
    "replay": "step forward and back through a saved game",
    "list": "list the games in the library, or search them",
    "show": "print a game's rule file",
    "new": "write a rule file to start from: a variant, or a blank game",
    "check": "look for mistakes in rule files",
    "test": "run a game's examples, and property-test its rules",
    "prove": "prove a game's invariants, or find a game that breaks them",
    "find": "look for a game in which a condition comes to hold",
    "diff": "show what a change to the rules does to play",
    "simulate": "let computers play many games, and count the results",
    "train": "let the computer teach itself a game",
    "balance": "find out from computer play whether a game is fair, and how it plays",
    "solve": "prove who wins with best play",
    "perft": "count the ways that a number of turns can be played",
    "rules": "write a game's rulebook",
    "fmt": "lay rule files out in the one style",
    "lsp": "serve an editor, as a language server",
    "ugi": "be an engine for any open game for two, speaking UGI",
    "uai": "be an Ataxx engine, speaking UAI",
    "pgn": "turn Ataxx PGN into saved games, and back",
    "completion": "print a script that completes commands and game names in a shell",
}
OBJECTS_BETWEEN_COLLECTIONS = 100_000
INTERRUPTED, BROKEN_PIPE = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    if "_ARGCOMPLETE" in os.environ:
        import_module(f"{__name__}.completion").answer_the_shell()
    # Loading makes many objects that all stay, and collecting after every 700 would only slow it.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if arguments is None:
        # Nor is it worth collecting them one by one at the exit, which is a tenth of a short command.
        atexit.register(gc.freeze)
    streams.prepare()
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else [*arguments])
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED
    except OSError as error:
        streams.abandon_output()
        if isinstance(error, BrokenPipeError):
            return BROKEN_PIPE
        print(f"error: cannot write to {streams.OUTPUT}: {error.strerror}", file=sys.stderr)
        return 1


class _Parser(argparse.ArgumentParser):
    """Reports wrong usage as JSON too, where that was asked for."""

    as_json = False

    def error(self, message: str) -> NoReturn:
        from _rulespec.cli.common import UsageError, print_error_json
        from rulespec.diagnostics import printable

        if self.as_json:
            print_error_json(UsageError(message))
        super().error(printable(message))


def _run(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        return _without_a_command(arguments)
    from _rulespec.cli.common import UsageError, show_error
    from rulespec.diagnostics import did_you_mean
    from rulespec.errors import RulespecError

    name = arguments[0]
    command = import_module(f"{__name__}.{name}")
    parser = _Parser(f"rulespec {name}", description=COMMANDS[name], allow_abbrev=False)
    parser.as_json = "--json" in arguments
    command.add_arguments(parser)
    options, unknown = parser.parse_known_intermixed_args(arguments[1:])
    if unknown:
        flag = next((word.partition("=")[0] for word in unknown if word.startswith("--")), "")
        hint = flag and did_you_mean(flag, re.findall(r"--[\w-]+", f"{parser.format_usage()} --help"))
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{f'; {hint}' if hint else ''}")
    try:
        return int(command.run(options))
    except UsageError as error:
        parser.error(str(error))
    except RulespecError as error:
        show_error(error, parser.as_json)
    except OSError as error:
        if error.filename == streams.OUTPUT or isinstance(error, BrokenPipeError):
            raise
        place = f": {error.filename}" if error.filename else ""
        show_error(RulespecError(f"{error.strerror or error}{place}"), parser.as_json)
    return 1


def _without_a_command(arguments: list[str]) -> int:
    from rulespec.diagnostics import did_you_mean

    parser = _Parser(
        "rulespec",
        usage="rulespec [--version] COMMAND ...",
        description="Board games as data: play a rule file, change it, and test the change.",
        epilog="commands:\n"
        + "".join(f"  {name:12}{summary}\n" for name, summary in COMMANDS.items())
        + "\n`rulespec COMMAND --help` tells more.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.as_json = "--json" in arguments
    parser.add_argument("--version", action="version", version=f"rulespec {__version__}")
    if arguments and not arguments[0].startswith("-") and arguments[0] != "help":
        hint = did_you_mean(arguments[0], COMMANDS, "`rulespec --help` lists them")
        parser.error(f"there is no command `{arguments[0]}`; {hint}")
    parser.parse_args(["--help"] if arguments[:1] == ["help"] else arguments)
    parser.print_help(sys.stderr)
    return 2

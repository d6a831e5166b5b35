"""Reads `--players`, and the flags that say how well the computer plays."""

import argparse
import re
from collections.abc import Collection

from _rulespec.bridges.protocols.outside_engine import PROTOCOLS, EngineStartError, command_of, is_outside_seat
from _rulespec.cli.common import UsageError, at_least, note, seconds
from _rulespec.model import Rules
from _rulespec.players.learning import store
from _rulespec.players.seats import LEVELS, Strength
from rulespec.diagnostics import counted, did_you_mean, listed, shortened

# A command runs on to the next comma that is neither quoted nor escaped.
_SEAT = re.compile(rf"""(?:{"|".join(PROTOCOLS)}):(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^,])*|[^,\s]+""", re.IGNORECASE)


def add_strength(parser: argparse.ArgumentParser) -> None:
    meaning = "how well `ai` plays, from 1 to 10: easy is 2, medium 5, and hard, the default, 10"
    parser.add_argument("--level", choices=LEVELS, help=meaning)
    parser.add_argument("--time", metavar="SECONDS", type=seconds, help="how long the computer thinks about a step")
    meaning = "how many positions the computer looks at for a step; unlike --time, a seed then repeats the game"
    parser.add_argument("--effort", metavar="N", type=at_least(1), help=meaning)
    add_untrained(parser)


def add_untrained(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--untrained", action="store_true", help="do without the weights from `rulespec train`")


def wants_weights(arguments: argparse.Namespace) -> bool:
    # Weights lie on this machine only.
    return not arguments.untrained and getattr(arguments, "cluster", None) is None


def strength(arguments: argparse.Namespace, cores: int = 1) -> Strength:
    return Strength(arguments.level or "hard", arguments.time, arguments.effort, cores, not wants_weights(arguments))


def note_weights(rules: Rules, arguments: argparse.Namespace) -> None:
    if not arguments.untrained and (remark := store.remark(rules)):
        note(remark if wants_weights(arguments) else "on a cluster, the computer plays untrained")


def read_seats(text: str, players: Collection[str], kinds: Collection[str]) -> list[str]:
    """Reads a seat for each player: one of those kinds or an outside engine. A single seat fills every place."""
    seats = [_checked(seat.strip(), kinds) for seat in _SEAT.findall(text)]
    if len(seats) not in (1, len(players)):
        has = f"this game has {len(players)}: {listed(players)}"
        raise UsageError(f"--players names {counted(len(seats), 'seat')}, and {has}")
    return seats * (len(players) // len(seats))


def _checked(seat: str, kinds: Collection[str]) -> str:
    if is_outside_seat(seat):
        try:
            command_of(seat)
        except EngineStartError as error:
            raise UsageError(str(error)) from None
        return seat
    if seat.lower() not in kinds:
        choices = [
            *(kind for kind in kinds if not kind.isdecimal()),
            "a level from 1 to 10",
            *(f"{name}:COMMAND" for name in PROTOCOLS),
        ]
        hint = did_you_mean(seat, kinds, f"write {listed(choices, 'or')}")
        raise UsageError(f"`{shortened(seat)}` is not a kind of seat here; {hint}")
    return seat.lower()

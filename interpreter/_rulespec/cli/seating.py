"""Reads `--players`."""

import re
from collections.abc import Collection

from _rulespec.bridges.protocols.outside_engine import PROTOCOLS, EngineStartError, command_of, is_outside_seat
from _rulespec.cli.common import UsageError
from rulespec.diagnostics import counted, did_you_mean, listed, shortened

# A command runs on to the next comma that is neither quoted nor escaped.
_SEAT = re.compile(rf"""(?:{"|".join(PROTOCOLS)}):(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^,])*|[^,\s]+""", re.IGNORECASE)


def read_seats(text: str, players: Collection[str], kinds: Collection[str]) -> list[str]:
    """Reads a seat for each player: one of those kinds or an outside engine. A single seat fills every place."""
    seats = [_checked(seat.strip(), kinds) for seat in _SEAT.findall(text)]
    if len(seats) not in (1, len(players)):
        raise UsageError(
            f"--players names {counted(len(seats), 'seat')}, and this game has {len(players)}: {listed(players)}"
        )
    return seats * (len(players) // len(seats))


def _checked(seat: str, kinds: Collection[str]) -> str:
    if is_outside_seat(seat):
        try:
            command_of(seat)
        except EngineStartError as error:
            raise UsageError(str(error)) from None
        return seat
    if seat.lower() not in kinds:
        choices = [*kinds, *(f"{name}:COMMAND" for name in PROTOCOLS)]
        hint = did_you_mean(seat, kinds, f"write {listed(choices, 'or')}")
        raise UsageError(f"`{shortened(seat)}` is not a kind of seat here; {hint}")
    return seat.lower()

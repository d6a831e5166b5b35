"""The words beneath a picture of a state."""

from collections.abc import Iterator, Sequence

from _rulespec.engines.plain.runtime import Data
from rulespec.diagnostics import listed
from rulespec.program.components import ASKED, DRAWN, ENDING, RETIRED, WINNERS, Components
from rulespec.program.masks import members
from rulespec.program.notation import write_value


def variable_lines(components: Components, data: Data) -> Iterator[str]:
    players = [player.name for player in components.players]
    for name, field in components.variables.items():
        values = [write_value(components, field.type, data[slot]) for slot in components.slots_of(field)]
        owned = map(" ".join, zip(players, values, strict=True)) if field.per_player else values
        yield f"{name}: {', '.join(owned)}"
    if data[RETIRED]:
        yield f"retired: {listed(players[seat] for seat in members(data[RETIRED]))}"


def standing(players: Sequence[str], data: Data) -> str:
    if data[ENDING] < 0:
        return f"{players[data[ASKED]]} to play"
    winners = [players[seat] for seat in members(data[WINNERS])]
    if data[DRAWN] or not winners:
        return "a draw" if data[DRAWN] else "nobody wins"
    return f"{listed(winners)} win{'s' * (len(winners) == 1)}"

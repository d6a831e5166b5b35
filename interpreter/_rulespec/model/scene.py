"""All that there is to draw, as plain data. A scene is every renderer's only input."""

import enum
import functools
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import attrs

from _rulespec.engines.dealing import Front
from _rulespec.model.figures import BACK, Figure, figure_of
from _rulespec.model.observation import Observation
from _rulespec.model.pieces import Piece
from _rulespec.model.position import Position
from _rulespec.model.snapshot import Snapshot
from rulespec.diagnostics import listed
from rulespec.errors import RulesError
from rulespec.program.components import Components
from rulespec.program.masks import members
from rulespec.program.notation import write_value
from rulespec.program.topology import Topology
from rulespec.program.types import NOWHERE

Mark = enum.Enum("Mark", "PLAYED CHANGED FORESEEN MOVABLE SELECTED LIT DIFFERENT")


class Destination(NamedTuple):
    """Marks a cell where a step would go. Steps of different moves have different numbers."""

    number: int


Marks = dict[int, Mark | Destination]
Figures = Mapping[int, Figure]


class Legend(NamedTuple):
    """What a game's pieces can look like. `main_kind` is the first that players own.

    `letters` has one for each player, or none. `samples` are one of each kind that may yet come to the board.
    """

    players: tuple[str, ...]
    kinds: tuple[str, ...]
    main_kind: str | None
    letters: str
    has_cards: bool
    samples: tuple[Figure, ...]


@attrs.frozen
class Scene:
    """`open_slots` are the slots of zones that must stay in sight, even when empty or deep in a pile."""

    topology: Topology
    legend: Legend
    figures: Figures
    variables: tuple[str, ...]
    standing: str
    viewer: str | None = None
    marks: Marks = attrs.Factory(dict)
    cursor: int | None = None
    open_slots: Collection[int] = ()


def scene_of(observation: Observation) -> Scene:
    """Shows what one player knows. Raises RulesError if a `shown` goes wrong."""
    return _scene(observation, figures_in(observation), observation.viewer)


def referee_scene(position: Position, forgiving: bool = True) -> Scene:
    """Shows a position with its secrets in the open. If `forgiving`, a piece whose `shown` goes wrong is its kind."""
    return _scene(position, figures_in(position, forgiving), None)


def _scene(snapshot: Snapshot, figures: Figures, viewer: str | None) -> Scene:
    rules = snapshot.rules
    variables = tuple(_variable_lines(snapshot))
    return Scene(rules.topology, legend_of(rules.components), figures, variables, snapshot.standing, viewer)


def figures_in(snapshot: Snapshot, forgiving: bool = False) -> Figures:
    components, figures = snapshot.rules.components, dict.fromkeys(members(snapshot.filled), BACK)
    for cell in figures:
        if front := snapshot.front_at(cell):
            try:
                figures[cell] = figure_of(components, front, snapshot.is_face_up(cell))
            except RulesError:
                if not forgiving:
                    raise
                kind = front.kind_in(components).name
                figures[cell] = Figure(Piece(kind, None, {}, True, kind), f"{kind}?")
    return figures


def _variable_lines(snapshot: Snapshot) -> Iterator[str]:
    rules = snapshot.rules
    for field in rules.schema.variables:
        values = [write_value(rules.components, field.type, snapshot.data[slot]) for slot in field.slots]
        owners = rules.players if field.per_player else [""]
        yield variable_line(field.name, dict(zip(owners, values, strict=True)))
    if snapshot.retired:
        yield f"retired: {listed(snapshot.retired)}"


def marked(text: str, differs: bool = True) -> str:
    """Makes text stand out, if it differs from that in another scene."""
    return f"<{text}>" if differs else text


def variable_line(name: str, values: Mapping[str, str]) -> str:
    """Writes a var's value for each player, or for "" if it has only one."""
    return f"{name}: " + ", ".join(f"{owner} {value}".lstrip() for owner, value in values.items())


@functools.lru_cache(maxsize=16)
def legend_of(components: Components) -> Legend:
    kinds, samples = components.kinds.values(), []
    for index, kind in enumerate(() if components.zones else kinds):
        with suppress(RulesError):
            samples.append(figure_of(components, Front(index, NOWHERE if kind.neutral else 0, kind.defaults), True))
    owned = [kind for kind in kinds if not kind.neutral]
    return Legend(
        tuple(player.name for player in components.players),
        tuple(components.kinds),
        owned[0].name if owned else None,
        next((kind.letters for kind in owned if kind.letters and not kind.shown), ""),
        any(kind.shown or kind.attributes for kind in kinds),
        tuple(samples),
    )

"""All that there is to draw, as plain data. A scene is every renderer's only input."""

import enum
import functools
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import attrs

from _rulespec.engines.dealing import Front
from _rulespec.model import scenery
from _rulespec.model.figures import BACK, figure_at, figure_of
from _rulespec.model.figures import Figure as Figure
from _rulespec.model.observation import Observation
from _rulespec.model.position import Position
from _rulespec.model.reading import Reader
from _rulespec.model.snapshot import Snapshot
from rulespec.diagnostics import listed
from rulespec.errors import RulesError
from rulespec.program.components import Components
from rulespec.program.masks import members
from rulespec.program.notation import write_value
from rulespec.program.schema import StateField
from rulespec.program.slots import FACE_DOWN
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
    `names` are the players as people write them.
    """

    players: tuple[str, ...]
    kinds: tuple[str, ...]
    main_kind: str | None
    letters: str
    has_cards: bool
    samples: tuple[Figure, ...]
    names: Mapping[str, str]


@attrs.frozen
class Scene:
    """`open_slots` are the slots of zones that must stay in sight, even when empty or deep in a pile.

    `variables` are the vars as a rule file writes them, for referees. Players get `panels`: lines of text for each
    player, and under "" for the table. `shades` give each shaded cell's player, or "". `slots` are each zone's filled
    slots, in the order in which to show them. `dice` are what the last step rolled and announced.

    `covered` are the slots of the pieces beneath each stack's top, from the top down. `captions` are what a place shows
    of itself: its name where no labels give that, or a link's fields. `notes` are the vars of each place. `window` is
    the part of an endless table that is drawn: its columns from the west, and its rows from the south.
    """

    topology: Topology
    legend: Legend
    figures: Figures
    variables: tuple[str, ...]
    standing: str
    viewer: str | None = None
    marks: Marks = attrs.Factory(dict)
    cursor: int | None = None
    open_slots: Collection[int] = ()
    shades: Mapping[int, str] = attrs.Factory(dict)
    fences: tuple[frozenset[int], ...] = ()
    is_lined: bool = False
    panels: Mapping[str, tuple[str, ...]] = attrs.Factory(dict)
    slots: Mapping[str, tuple[int, ...]] = attrs.Factory(dict)
    dice: tuple[int, ...] = ()
    covered: Mapping[int, range] = attrs.Factory(dict)
    captions: Mapping[int, str] = attrs.Factory(dict)
    notes: Mapping[int, str] = attrs.Factory(dict)
    window: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    # Whether there may be stacks or notes, so that room can be kept for them before there are any.
    is_stacking: bool = False
    has_notes: bool = False


def scene_of(observation: Observation, forgiving: bool = False) -> Scene:
    """Shows what one player knows. Unless `forgiving`, raises RulesError if a `shown` goes wrong."""
    return _scene(observation, figures_in(observation, forgiving), observation.viewer)


def referee_scene(position: Position, forgiving: bool = True) -> Scene:
    """Shows a position with its secrets in the open. If `forgiving`, a piece whose `shown` goes wrong is its kind."""
    return _scene(position, figures_in(position, forgiving), None)


def _scene(snapshot: Snapshot, figures: Figures, viewer: str | None) -> Scene:
    rules, reader = snapshot.rules, Reader(snapshot)
    return Scene(
        rules.topology,
        legend_of(rules.components),
        figures,
        tuple(_variable_lines(snapshot)),
        snapshot.standing,
        viewer,
        shades=scenery.shades(reader),
        fences=scenery.fences(reader),
        is_lined=rules.components.looks.is_lined,
        panels=scenery.panels(reader),
        slots=scenery.slots(snapshot),
        dice=scenery.dice(snapshot),
        covered=snapshot.covered,
        captions=scenery.captions(rules, viewer if viewer in rules.players else snapshot.player),
        notes=scenery.notes(snapshot),
        window=scenery.window(snapshot),
        is_stacking=bool(rules.components.stacks),
        has_notes=scenery.has_notes(rules),
    )


def figures_in(snapshot: Snapshot, forgiving: bool = False) -> Figures:
    components, data, figures = snapshot.rules.components, snapshot.data, dict.fromkeys(members(snapshot.filled), BACK)
    rest = snapshot.filled & ~snapshot.unseen
    # A board may hold hundreds of stones, which are alike but for their owners.
    for kind in (kind for kind in components.kinds.values() if not kind.attributes):
        for owner in components.per_player(components.owners):
            if alike := list(members(mask := rest & data[kind.slot] & data[owner] & ~data[FACE_DOWN])):
                figures.update(dict.fromkeys(alike, figure_at(snapshot, alike[0], forgiving)))
                rest &= ~mask
    rest |= snapshot.unseen if components.glimpses else 0
    figures.update({cell: figure_at(snapshot, cell, forgiving) for cell in members(rest)})
    return figures


def _variable_lines(snapshot: Snapshot) -> Iterator[str]:
    rules = snapshot.rules
    for field in rules.schema.variables:
        starts = field.keys.starts * len(rules.players) if field.keys else [None] * len(field.slots)
        values = {
            label: "?" if slot in snapshot.unknown else write_value(rules.components, field.type, snapshot.data[slot])
            for label, slot, start in zip(labels_of(rules.components, field), field.slots, starts, strict=False)
            if snapshot.data[slot] != start or slot in snapshot.unknown
        }
        yield variable_line(field.name, values or {"": "as at the start"})
    if snapshot.retired:
        yield f"retired: {listed(snapshot.retired)}"


def labels_of(components: Components, field: StateField) -> list[str]:
    """Says whose each value of a var is, and for which key."""
    owners = [player.name for player in components.players] if field.per_player else [""]
    keys = [write_value(components, field.keys.type, key) for key in field.keys.members] if field.keys else [""]
    return [f"{owner} {key}".strip() for owner in owners for key in keys]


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
        {player.name: components.looks.called(player.name) for player in components.players},
    )

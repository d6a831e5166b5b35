"""A scene as JSON, for the page to draw."""

import functools
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from statistics import fmean

from _rulespec.model import Position, Rules
from _rulespec.model.figures import Figure
from _rulespec.model.observation import WATCHER, observed_by
from _rulespec.model.scene import Mark, Marks, Scene, figures_in
from _rulespec.model.wording import called, sentence_case
from _rulespec.render.palette import colour_of
from _rulespec.web.pictures import Pictures
from _rulespec.web.rooms import Json
from rulespec.errors import PlayError
from rulespec.program import offsets
from rulespec.program.borders import SIXTHS, Border
from rulespec.program.masks import members
from rulespec.program.topology import Topology


def label_of(rules: Rules, name: str) -> str:
    return sentence_case(called(rules, name))


def layout_json(rules: Rules) -> Json:
    """Gives what never changes in a game: its board, its zones and its players."""
    topology, grid = rules.topology, rules.topology.grid
    return {
        "isHex": grid.hex,
        "isMap": bool(grid.names),
        "isStacking": bool(rules.components.stacks),
        "wraps": grid.wraps,
        "columns": topology.column_labels,
        "rows": topology.row_labels,
        "cells": [[cell, topology.names[cell], cell % grid.width, cell // grid.width] for cell in members(grid.cells)],
        "borders": [_border_json(rules, cell, border) for cell, border in topology.borders.items()],
        "links": [[label_of(rules, name), pairs] for name, pairs in rules.components.links.items()],
        "zones": [
            {"name": part.name, "label": label_of(rules, part.zone), "holder": part.holder, "size": len(part.cells)}
            for part in topology.zones
        ],
        "players": [
            {"name": player, "label": label_of(rules, player), "colour": colour_of(rules.players, player)}
            for player in rules.players
        ],
    }


def _border_json(rules: Rules, cell: int, border: Border) -> Json:
    sightings = [[at, [[east / SIXTHS, north / SIXTHS] for east, north in ends]] for at, ends in border.sightings]
    links = list(rules.components.links).index(border.links) if border.links else None
    return {"cell": cell, "name": border.names[0], "sort": border.sort, "sightings": sightings, "links": links}


@functools.lru_cache(maxsize=64)
def _own_names(topology: Topology, viewer: str | None) -> dict[int, tuple[str, str]]:
    """Gives each place's name as the viewer types it and as they read it, unless both are the layout's."""
    places = (*members(topology.grid.cells), *topology.borders)
    names = {cell: (topology.name_of(cell, viewer), topology.shown(cell, viewer)) for cell in places}
    return {cell: both for cell, both in names.items() if {*both} != {topology.names[cell]}}


def scene_json(scene: Scene, marks: Marks, pictures: Pictures, open_slots: Collection[int] = ()) -> Json:
    """Each different figure is listed once, and `pieces` gives its number for each cell. Empty slots are left out."""
    numbers: dict[Figure, int] = {}
    pieces = {cell: numbers.setdefault(figure, len(numbers)) for cell, figure in sorted(scene.figures.items())}
    stacks = {cell: [pieces.pop(slot) for slot in reversed(slots)] for cell, slots in scene.covered.items() if slots}
    slots = {}
    for part in scene.topology.zones:
        empty = sorted(slot for slot in open_slots if slot in part.cells and slot not in pieces)
        shown = (*scene.slots[part.name], *empty)
        slots[part.name] = [[slot, scene.topology.name_of(slot, scene.viewer)] for slot in shown]
    return {
        "figures": [_figure_json(figure, pictures) for figure in numbers],
        "pieces": pieces,
        "stacks": stacks,
        "slots": slots,
        "names": _own_names(scene.topology, scene.viewer),
        "captions": dict(scene.captions),
        "notes": dict(scene.notes),
        "window": scene.window,
        "marks": {cell: mark.name.lower() for cell, mark in marks.items() if isinstance(mark, Mark)},
        "shades": dict(scene.shades),
        "fences": [sorted(region) for region in scene.fences],
        "isLined": scene.is_lined,
        "panels": dict(scene.panels),
        "dice": scene.dice,
    }


def _figure_json(figure: Figure, pictures: Pictures) -> Json:
    piece, picture = figure.piece, figure.picture
    address = pictures.address_of(picture.path) if picture else None
    is_turned_down = piece.kind is not None and not piece.face_up
    arrows = (offsets.vector_of(offsets.COMPASS.index(name)) for name in figure.arrows if name in offsets.COMPASS)
    return {
        "name": figure.name + (", face down" if is_turned_down else ""),
        "owner": piece.owner,
        "caption": figure.caption,
        "picture": address,
        "isBare": bool(address and picture and (picture.tells_owner or not piece.owner)),
        "kind": piece.kind and piece.kind.replace("_", " "),
        "isTile": figure.is_worded or bool(piece.attributes),
        "pips": figure.pips,
        "arrows": list(arrows),
        "isBack": piece.kind is None,
        "isTurnedDown": is_turned_down,
    }


@functools.lru_cache(maxsize=64)
def far_players(rules: Rules) -> list[str]:
    """Lists those whose pieces usually begin at the top of the board, which is then better turned round for them."""
    grid, rows = rules.topology.grid, defaultdict[str | None, list[int]](list)
    with suppress(PlayError):
        for cell, figure in figures_in(observed_by(Position.start(rules), WATCHER), forgiving=True).items():
            rows[figure.piece.owner] += [cell // grid.width] if cell < grid.size else []
    return [
        player for player in rules.players if len(rows[player]) > 2 and fmean(rows[player]) > 0.7 * (grid.height - 1)
    ]

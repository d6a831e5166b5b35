"""A scene as JSON, for the page to draw."""

from collections.abc import Collection
from statistics import fmean

from _rulespec.model import Position, Rules
from _rulespec.model.figures import Figure
from _rulespec.model.scene import Mark, Marks, Scene, legend_of
from _rulespec.model.wording import called, sentence_case
from _rulespec.render.palette import colour_of
from _rulespec.web.pictures import Pictures
from _rulespec.web.rooms import Json
from rulespec.program import offsets
from rulespec.program.masks import members


def label_of(rules: Rules, name: str) -> str:
    return sentence_case(called(rules, name))


def layout_json(rules: Rules) -> Json:
    """Gives what never changes in a game: its board, its zones and its players."""
    topology, grid = rules.topology, rules.topology.grid
    return {
        "isHex": grid.hex,
        "hasTiles": legend_of(rules.components).has_cards,
        "columns": topology.column_labels,
        "rows": topology.row_labels,
        "cells": [[cell, topology.names[cell], cell % grid.width, cell // grid.width] for cell in members(grid.cells)],
        "links": topology.links,
        "zones": [
            {"name": part.name, "label": label_of(rules, part.zone), "holder": part.holder, "size": len(part.cells)}
            for part in topology.zones
        ],
        "players": [
            {"name": player, "label": label_of(rules, player), "colour": colour_of(rules.players, player)}
            for player in rules.players
        ],
    }


def scene_json(scene: Scene, marks: Marks, pictures: Pictures, open_slots: Collection[int] = ()) -> Json:
    """Each different figure is listed once, and `pieces` gives its number for each cell. Empty slots are left out."""
    numbers: dict[Figure, int] = {}
    pieces = {cell: numbers.setdefault(figure, len(numbers)) for cell, figure in sorted(scene.figures.items())}
    slots = {}
    for part in scene.topology.zones:
        empty = sorted(slot for slot in open_slots if slot in part.cells and slot not in pieces)
        shown = (*scene.slots[part.name], *empty)
        slots[part.name] = [[slot, scene.topology.name_of(slot, scene.viewer)] for slot in shown]
    return {
        "figures": [_figure_json(figure, pictures) for figure in numbers],
        "pieces": pieces,
        "slots": slots,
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
        "pips": figure.pips,
        "arrows": list(arrows),
        "isBack": piece.kind is None,
        "isTurnedDown": is_turned_down,
    }


def starts_far_away(start: Position, scene: Scene, player: str) -> bool:
    """Tells whether a player's pieces begin at the top of the board, which is then better turned round for them."""
    grid = scene.topology.grid
    own = [cell for cell, figure in scene.figures.items() if cell < grid.size and figure.piece.owner == player]
    rows = [cell // grid.width for cell in own]
    return len(rows) > 2 and not start.rules.program.has_secrets and fmean(rows) > (grid.height - 1) * 0.7

"""Zones, as hands that are spread out and piles that are not."""

from collections.abc import Mapping

from _rulespec.model.scene import Scene
from _rulespec.render import palette
from _rulespec.render.faces import face_of
from _rulespec.render.palette import Look
from _rulespec.render.styled.canvas import Box, Canvas
from _rulespec.render.styled.lines import centred, measure
from _rulespec.render.styled.tiles import CARD_HEIGHT, card_width, draw_card, draw_chip
from rulespec.program.topology import ZonePart

# A longer zone that is nobody's hand, or whose pieces are all alike, shows only its top.
LONGEST_SPREAD = 8
NARROWEST_CARD = 4
_GAP = 2


def draw_zones(scene: Scene, looks: Mapping[int, Look], width: int, as_chips: bool = False) -> Canvas:
    """Draws the other players' zones, then the shared ones, then the viewer's. `as_chips`, each takes a row."""
    canvas, y, figures = Canvas(), 0, scene.figures
    for group in _groups(scene):
        x = 0
        for zone in group:
            shown = [slot for slot in zone.cells if slot in figures or slot in scene.open_slots]
            is_alike = len({figures.get(slot) for slot in shown}) == 1 and len(shown) > 1
            is_pile = is_alike or (zone.holder is None and len(shown) > LONGEST_SPREAD)
            if is_pile:
                shown = [slot for slot in shown if slot in scene.open_slots or slot == shown[-1]]
            elif order := scene.slots.get(zone.name):
                # The empty slots keep their places.
                filled = iter(order)
                shown = [next(filled) if slot in figures else slot for slot in shown]
            count = sum(slot in figures for slot in zone.cells)
            names = scene.legend.names
            label = f"{names[zone.holder]}'s {zone.zone}" if zone.holder and len(names) > 1 else zone.zone
            part = Canvas([[(palette.FAINT, label), ("", f" ×{count}" if is_pile or not count else "")]])
            (_line_up if as_chips else _spread)(part, scene, zone, shown, looks, width)
            if x and x + part.width > width:
                x, y = 0, canvas.height
            canvas.paste(part, x, y)
            x += part.width + _GAP
        y = canvas.height
    return canvas


def _groups(scene: Scene) -> list[list[ZonePart]]:
    others = [name for name in scene.legend.players if name != scene.viewer]
    holders = others, [None], [scene.viewer] if scene.viewer else []
    return [[part for holder in group for part in scene.topology.zones if part.holder == holder] for group in holders]


def _line_up(
    canvas: Canvas, scene: Scene, zone: ZonePart, slots: list[int], looks: Mapping[int, Look], width: int
) -> None:
    """Lays out chips after the zone's name."""
    x, y = canvas.width + 1, 0
    for slot in slots:
        face = face_of(scene.legend, scene.figures[slot], zone.holder) if slot in scene.figures else None
        inner = max(1, measure(face.short) if face else 0)
        if x + inner + 2 > width:
            x, y = 0, y + 1
        canvas.write(x, y, " " * (inner + 2), f"bg:{palette.SQUARES[0]}")
        draw_chip(canvas, x, y, inner, face, looks.get(slot), palette.SQUARES[0], (palette.RULED, "·"))
        canvas.places[slot] = Box(x, y, inner + 2, 1)
        x += inner + 2


def _spread(
    canvas: Canvas, scene: Scene, zone: ZonePart, slots: list[int], looks: Mapping[int, Look], width: int
) -> None:
    """Lays out cards. Each has its slot's number in its frame, where that is free.

    Where the scene orders the zone for people, only what can be picked is numbered: a number would pass for a rank.
    """
    x, y = 0, 1
    for slot in slots:
        face = face_of(scene.legend, scene.figures[slot], zone.holder) if slot in scene.figures else None
        is_numbered = zone.name not in scene.slots or slot in scene.open_slots
        number = str(zone.cells.index(slot) + 1) if is_numbered else ""
        inner = max(NARROWEST_CARD, card_width(face) if face else 0)
        if x and x + inner + 2 > width:
            x, y = 0, canvas.height
        is_free = not face or not (face.rows[2] or face.arrows)
        if face and not face.is_back and is_free:
            face = face._replace(rows=(*face.rows[:2], number))
        draw_card(canvas, x, y, inner, face, looks.get(slot), palette.SQUARES[0])
        if number and (not is_free or (len(slots) > 1 and (not face or face.is_back))):
            canvas.write(x, y + CARD_HEIGHT, centred(number, inner + 2), palette.FAINT)
        canvas.places[slot] = Box(x, y, inner + 2, CARD_HEIGHT)
        x += inner + 3

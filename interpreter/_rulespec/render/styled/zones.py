"""Zones, as hands that are spread out and piles that are not."""

from collections.abc import Collection, Iterator, Mapping

from _rulespec.model.pieces import Piece
from _rulespec.render import palette
from _rulespec.render.faces import BACK, face_of
from _rulespec.render.palette import Mark
from _rulespec.render.styled.canvas import Box, Canvas, Target
from _rulespec.render.styled.lines import centred
from _rulespec.render.styled.tiles import CARD_HEIGHT, card_width, draw_card
from rulespec.program.components import Components, Zone

# A longer zone that is nobody's hand, or whose pieces are all alike, shows only its top.
LONGEST_SPREAD = 8
NARROWEST_CARD = 4
_GAP = 2


def draw_zones(
    components: Components,
    pieces: Mapping[int, Piece],
    marks: Mapping[Target, Mark],
    open_slots: Collection[Target],
    viewer: str,
    width: int,
) -> Canvas:
    """The other players' zones, then the shared ones, then the viewer's. `open_slots` are never hidden in a pile."""
    canvas, y = Canvas(), 0
    for group in _groups(components, viewer):
        x = 0
        for zone, holder, slots in group:
            shown = [slot for slot in slots if slot in pieces or slot in open_slots]
            is_alike = len({pieces.get(slot) for slot in shown}) == 1 and len(shown) > 1
            is_pile = is_alike or (holder is None and len(shown) > LONGEST_SPREAD)
            if is_pile:
                shown = [slot for slot in shown if slot in open_slots or slot == shown[-1]]
            count = sum(slot in pieces for slot in slots)
            label = f"{holder}'s {zone.name}" if holder and len(components.players) > 1 else zone.name
            part = Canvas([[(palette.FAINT, label), ("", f" ×{count}" if is_pile or not count else "")]])
            _spread(part, components, {slot: pieces.get(slot) for slot in shown}, marks, holder, slots, width)
            if x and x + part.width > width:
                x, y = 0, canvas.height
            canvas.paste(part, x, y)
            x += part.width + _GAP
        y = canvas.height
    return canvas


def _groups(components: Components, viewer: str) -> Iterator[list[tuple[Zone, str | None, range]]]:
    def part(zone: Zone, seat: int) -> range:
        return range(zone.first + seat * zone.size, zone.first + (seat + 1) * zone.size)

    zones = components.zones.values()
    seats = list(enumerate(player.name for player in components.players))
    held = [(zone, name, part(zone, seat)) for seat, name in seats for zone in zones if zone.per_player]
    yield [entry for entry in held if entry[1] != viewer]
    yield [(zone, None, part(zone, 0)) for zone in zones if not zone.per_player]
    yield [entry for entry in held if entry[1] == viewer]


def _spread(
    canvas: Canvas,
    components: Components,
    pieces: Mapping[int, Piece | None],
    marks: Mapping[Target, Mark],
    holder: str | None,
    slots: range,
    width: int,
) -> None:
    """Each card has its slot's number in its frame, where that is free."""
    x, y = 0, 1
    for slot, piece in pieces.items():
        face = face_of(components, piece, holder) if piece else None
        number = str(slots.index(slot) + 1)
        inner = max(NARROWEST_CARD, card_width(face) if face else 0)
        if x and x + inner + 2 > width:
            x, y = 0, canvas.height
        is_free = not face or not (face.rows[2] or face.arrows)
        if face and face is not BACK and is_free:
            face = face._replace(rows=(*face.rows[:2], number))
        draw_card(canvas, x, y, inner, face, marks.get(slot), palette.SQUARES[0])
        if not is_free or (len(pieces) > 1 and face in (None, BACK)):
            canvas.write(x, y + CARD_HEIGHT, centred(number, inner + 2), palette.FAINT)
        canvas.places[slot] = Box(x, y, inner + 2, CARD_HEIGHT)
        x += inner + 3

"""Everything that lies on the table: the board, and the zones beneath it."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from _rulespec.model.pieces import Identity, Piece, piece_at, put_identity
from _rulespec.render.faces import face_of, turned_down
from _rulespec.render.palette import Mark
from _rulespec.render.styled.board import Board, scales
from _rulespec.render.styled.canvas import Canvas, Target
from _rulespec.render.styled.zones import draw_zones
from rulespec.errors import RulesError
from rulespec.program.components import Components
from rulespec.program.types import NOWHERE


def draw_scene(
    components: Components,
    pieces: Mapping[int, Piece],
    marks: Mapping[Target, Mark],
    open_slots: Collection[Target],
    viewer: str,
    room: tuple[int, int],
    colour: bool,
) -> Canvas:
    """At the largest scale that fits the room's columns and rows, or else the smallest."""
    width, height = room
    zones = draw_zones(components, pieces, marks, open_slots, viewer, width)
    if not components.grid.size:
        return zones
    faces = {}
    for cell, piece in pieces.items():
        if cell < components.grid.size:
            face = face_of(components, piece)
            faces[cell] = turned_down(face) if piece.kind and not piece.face_up else face
    on_the_way = [face_of(components, piece) for piece in _plain_pieces(components)]
    boards = [Board(components, scale) for scale in scales(components, [*faces.values(), *on_the_way], colour)]
    fitting = (board for board in boards if board.width <= width and board.height + zones.height <= height)
    canvas = next(fitting, boards[-1]).draw(faces, marks)
    canvas.paste(zones, 0, canvas.height)
    return canvas


def _plain_pieces(components: Components) -> list[Piece]:
    """One of each kind that may come to the board, so that the scale need not change when it does."""
    if components.zones:
        return []
    found: list[Piece] = []
    for kind in components.kinds.values():
        data = [0] * components.size
        defaults = tuple(field.default for field in kind.attributes.values())
        put_identity(components, data, 0, Identity(kind.slot, NOWHERE if kind.neutral else 0, defaults))
        with suppress(RulesError):
            found += filter(None, [piece_at(components, data, 0)])
    return found

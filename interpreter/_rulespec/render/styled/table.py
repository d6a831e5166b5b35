"""Draws a scene for a terminal: the board, and the zones beneath it."""

import attrs

from _rulespec.model.scene import Scene
from _rulespec.render.faces import bare_face, face_of, outlined_face, turned_down
from _rulespec.render.palette import looks_in
from _rulespec.render.styled.board import Board, scales
from _rulespec.render.styled.canvas import Canvas
from _rulespec.render.styled.zones import draw_zones


def as_typed(scene: Scene) -> Scene:
    """Strips a scene for scripts to read: names are as they are typed, zones as they lie, and the board is bare."""
    legend = scene.legend._replace(names={name: name for name in scene.legend.players})
    return attrs.evolve(scene, legend=legend, shades={}, fences=(), is_lined=False, slots={})


def draw_table(scene: Scene, room: tuple[int, int], colour: bool, is_unboxed: bool = False) -> Canvas:
    """Draws at the largest scale that fits the room's columns and rows, or else at the smallest.

    If `is_unboxed`, which needs colour, pieces are drawn on the board's ground: stones as such, and cards in outline.
    """
    (width, height), topology, looks = room, scene.topology, looks_in(scene)
    zones = draw_zones(scene, looks, width)
    if not topology.grid.size:
        return zones
    legend, faces = scene.legend, {}
    for cell, figure in scene.figures.items():
        if cell < topology.grid.size:
            face = face_of(legend, figure)
            faces[cell] = turned_down(face) if figure.piece.kind and not figure.piece.face_up else face
    # With these, the scale need not change when a new kind of piece comes to the board.
    to_come = [face_of(legend, figure) for figure in legend.samples]
    boards = [Board(scene, scale) for scale in scales(scene, [*faces.values(), *to_come], colour)]
    fitting = (board for board in boards if board.width <= width and board.height + zones.height <= height)
    board = next(fitting, boards[-1])
    if is_unboxed:
        dressed = outlined_face if board.scale.has_cards else bare_face
        faces = {cell: dressed(legend, scene.figures[cell], face) for cell, face in faces.items()}
    canvas = board.draw(faces, looks, is_unboxed)
    canvas.paste(zones, 0, canvas.height)
    return canvas

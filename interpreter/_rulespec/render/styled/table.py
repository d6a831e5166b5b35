"""Draws a scene for a terminal: the board, and the zones beneath it."""

from _rulespec.model.scene import Scene
from _rulespec.render.faces import face_of, turned_down
from _rulespec.render.palette import looks_in
from _rulespec.render.styled.board import Board, scales
from _rulespec.render.styled.canvas import Canvas
from _rulespec.render.styled.zones import draw_zones


def draw_table(scene: Scene, room: tuple[int, int], colour: bool) -> Canvas:
    """Draws at the largest scale that fits the room's columns and rows, or else at the smallest."""
    (width, height), topology, looks = room, scene.topology, looks_in(scene)
    zones = draw_zones(scene, looks, width)
    if not topology.grid.size:
        return zones
    faces = {}
    for cell, figure in scene.figures.items():
        if cell < topology.grid.size:
            face = face_of(scene.legend, figure)
            faces[cell] = turned_down(face) if figure.piece.kind and not figure.piece.face_up else face
    # With these, the scale need not change when a new kind of piece comes to the board.
    to_come = [face_of(scene.legend, figure) for figure in scene.legend.samples]
    boards = [Board(topology, scale) for scale in scales(topology, [*faces.values(), *to_come], colour)]
    fitting = (board for board in boards if board.width <= width and board.height + zones.height <= height)
    canvas = next(fitting, boards[-1]).draw(faces, looks)
    canvas.paste(zones, 0, canvas.height)
    return canvas

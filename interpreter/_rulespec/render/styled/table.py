"""Draws a scene for a terminal: the board, and the zones beneath it."""

from collections.abc import Callable

import attrs

from _rulespec.model.scene import Figure, Legend, Scene
from _rulespec.render.faces import Face, bare_face, face_of, outlined_face, turned_down
from _rulespec.render.layout import Layout, typed_captions
from _rulespec.render.palette import looks_in
from _rulespec.render.stacks import stack_at
from _rulespec.render.styled.board import Board
from _rulespec.render.styled.canvas import Canvas
from _rulespec.render.styled.chart import draw_map
from _rulespec.render.styled.lines import measure
from _rulespec.render.styled.scales import scales
from _rulespec.render.styled.tiles import Tile
from _rulespec.render.styled.zones import draw_zones

Dresser = Callable[[Legend, Figure, Face], Face]


def as_typed(scene: Scene) -> Scene:
    """Strips a scene for scripts to read: names are as they are typed, zones as they lie, and the board is bare."""
    legend = scene.legend._replace(names={name: name for name in scene.legend.players})
    return attrs.evolve(
        scene,
        legend=legend,
        shades={},
        fences=(),
        is_lined=False,
        is_stacking=False,
        captions=typed_captions(scene),
        slots={},
    )


def draw_table(scene: Scene, room: tuple[int, int], colour: bool, is_unboxed: bool = False) -> Canvas:
    """Draws at the largest scale that fits the room's columns and rows, or else at the smallest.

    If `is_unboxed`, which needs colour, pieces are drawn on the board's ground: stones as such, and cards in outline.
    """
    (width, height), looks = room, looks_in(scene)
    zones = draw_zones(scene, looks, width)
    if not scene.topology.grid.size:
        return zones
    layout, tiles = Layout(scene), _tiles(scene)
    # With the samples, the scale need not change when a new kind of piece comes to the board.
    faces = [face_of(scene.legend, figure) for figure in scene.legend.samples]
    faces += (tile.face for tile in tiles.values() if tile.face)
    cells = [tiles[cell] for cell in layout.cells]
    boards = [Board(layout, scale) for scale in scales(layout, cells, faces, colour)]
    wide_enough = [board for board in boards if board.width <= width] or boards[-1:]
    if _has_chips(scene, bool(layout.grid.names) or wide_enough[0].height + zones.height > height):
        zones = draw_zones(scene, looks, width, as_chips=True)
    board = next((board for board in wide_enough if board.height + zones.height <= height), boards[-1])
    if is_unboxed:
        tiles = _tiles(scene, outlined_face if board.scale.has_cards and not layout.grid.names else bare_face)
    if layout.grid.names:
        chip = max([1, *(measure(face.short) for face in faces)])
        canvas = draw_map(layout, tiles, looks, chip, (width, height - zones.height))
    else:
        canvas = board.draw(tiles, looks, is_unboxed)
    canvas.paste(zones, 0, canvas.height)
    return canvas


def _has_chips(scene: Scene, is_tight: bool) -> bool:
    """Tells whether the zones give up their cards to the board. A map or an endless table can use all the room."""
    is_greedy = bool(scene.topology.grid.names or scene.window)
    # Scripts, whose scenes have no `slots`, need the numbers on cards.
    return is_greedy and is_tight and bool(scene.slots) if scene.legend.has_cards else is_greedy or is_tight


def _tiles(scene: Scene, dressed: Dresser = lambda legend, figure, face: face) -> dict[int, Tile]:
    """Gives what each cell, edge and corner shows."""

    def face(figure: Figure) -> Face:
        plain = face_of(scene.legend, figure)
        return dressed(
            scene.legend, figure, turned_down(plain) if figure.piece.kind and not figure.piece.face_up else plain
        )

    tiles = {}
    for place in range(scene.topology.grid.size + len(scene.topology.borders)):
        faces = tuple(map(face, stack_at(scene, place)))
        tiles[place] = Tile(
            next(iter(faces), None), faces[1:], scene.captions.get(place, ""), scene.notes.get(place, "")
        )
    return tiles

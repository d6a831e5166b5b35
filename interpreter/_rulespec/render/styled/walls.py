"""Edges and corners, in the rows and columns between the cells. A piece on an edge is a bar."""

from collections.abc import Mapping

from _rulespec.model.scene import Scene
from _rulespec.render import palette
from _rulespec.render.layout import Layout, Point
from _rulespec.render.palette import Look
from _rulespec.render.styled.canvas import Box, Canvas
from _rulespec.render.styled.lines import clipped, measure
from _rulespec.render.styled.tiles import Tile
from rulespec.program.borders import CORNER

# Where corners hold no pieces, the board is dots and lines. Where they do, walls are thick enough to fill them.
_LINES = {"-": "━", "|": "┃", "/": "▞", "\\": "▚"}
_COMB = {"/": "╱", "\\": "╲"}
_SOLID, _POST, _OFFERED, _SHADED = "█", "•", "∘", "░"
_GROUND = f"bg:{palette.SQUARES[0]}"


def has_corners(scene: Scene) -> bool:
    return any(border.sort == CORNER for border in scene.topology.borders.values())


def bar_ink(scene: Scene, place: int, look: Look | None) -> str:
    """Gives the colour of the bar on an edge: its owner's. Nobody's takes that of its mark."""
    owner = scene.figures[place].piece.owner
    return palette.player_ink(scene.legend.players, owner) if owner else f"fg:{look.ink}" if look else palette.WALL


def draw_walls(
    canvas: Canvas,
    layout: Layout,
    outlines: Mapping[int, Box],
    tiles: Mapping[int, Tile],
    looks: Mapping[int, Look],
) -> None:
    """Draws each edge and corner on the outlines of its cells. One on a seam is drawn on both sides of the board."""
    scene, joints, is_thick = layout.scene, layout.joints(), has_corners(layout.scene)
    runs = dict[tuple[Point, ...], tuple[int, str]]()
    for sighting in layout.sightings:
        x, y, across, down = outlines[sighting.cell]
        ends, points, slant = layout.in_characters(sighting, across, down)
        runs[tuple((x + east, y + south) for east, south in points)] = sighting.place, slant
        for east, south in () if is_thick or layout.grid.hex else ends:
            canvas.write(x + east, y + south, _POST, f"{palette.FENCE} {_GROUND}")
    # What is pointed at spills into its neighbours, and so is drawn last.
    for run in sorted(runs, key=lambda run: bool(runs[run][0] in looks and looks[runs[run][0]].ground)):
        (place, slant), (x, y), (last_x, last_y) = runs[run], run[0], run[-1]
        tile, look, box = tiles[place], looks.get(place), Box(x, y, last_x - x + 1, last_y - y + 1)
        canvas.name(place, box)
        is_bar = bool(tile.face) and (slant != "+" or place in joints)
        if is_bar:
            for point in run:
                canvas.write(*point, _SOLID if is_thick else _LINES[slant], f"{bar_ink(scene, place, look)} {_GROUND}")
        elif layout.grid.hex and slant in _COMB and place not in scene.shades:
            canvas.write(x, y, _COMB[slant] * box.width, f"{palette.RULED} {_GROUND}")
        elif place in scene.shades:
            for point in run:
                canvas.write(
                    *point, _SHADED, f"{palette.shade_of(scene.legend.players, scene.shades[place])[0]} {_GROUND}"
                )
        style, text = _sign(scene, place, tile, look, is_bar)
        # A piece is known by its first letter, but the first digit of a number would mislead.
        text = text[:1] if tile.face and box.width == 1 and not text[:1].isdigit() else clipped(text, box.width)
        x, y = x + (box.width - max(1, measure(text))) // 2, y + (box.height - 1) // 2
        canvas.write(x, y, text, style)
        if look and look.ground:
            ink = f"fg:{look.ink} bg:{look.ground} bold"
            canvas.write(max(0, x - 1), y, look.left * bool(x), ink)
            canvas.write(x + max(1, measure(text)), y, look.right, ink)


def _sign(scene: Scene, place: int, tile: Tile, look: Look | None, is_bar: bool) -> tuple[str, str]:
    """Gives the style and the text in the middle of an edge or a corner. A bar shows whose it is by a letter too."""
    if tile.face and not is_bar:
        return f"{_GROUND} {tile.face.style}" + " underline" * bool(look), tile.face.short
    if tile.face:
        is_plain = not scene.figures[place].piece.owner and not scene.legend.has_cards
        style = f"{bar_ink(scene, place, look)} {_GROUND} reverse" + " underline" * bool(look)
        return style, (tile.note if is_plain else tile.face.short + tile.note)
    if look and (look.centre or not tile.note):
        return f"fg:{look.ink} {_GROUND}", look.centre or _OFFERED
    return f"{palette.VARS} {_GROUND}", tile.note

"""Draws a scene as SVG."""

import html
import math
import re
from collections.abc import Iterator

from _rulespec.model.scene import Mark, Scene
from _rulespec.render import borders, faces, palette
from rulespec.diagnostics import printable, shortened, width_of
from rulespec.program import offsets
from rulespec.program.masks import members

MARGIN, LINE, SLOTS_IN_A_ROW = 20, 18, 10
SMALL_CELL, LARGE_CELL = 36, 58
SQUARES, LIT, INK, FAINT, BACK = ("#e3cfa8", "#f1e4c8"), "#8fd19e", "#222222", "#666666", "#4f6d7a"
SHADE = "#7a5c2e"
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def picture(scene: Scene, with_words: bool = True) -> str:
    """Draws the board and the zones, and beneath them the vars and who is to play."""
    sheet = _Sheet(scene)
    sheet.draw_board()
    for part in scene.topology.zones:
        sheet.draw_zone(part.name, scene.slots[part.name])
    for line in (*scene.variables, scene.standing) if with_words else ():
        sheet.write_line(line)
    width, height = math.ceil(sheet.width), math.ceil(sheet.height + 8)
    frame = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif"'
    paper = '<rect width="100%" height="100%" rx="6" fill="#ffffff"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {frame}>{paper}{"".join(sheet.parts)}</svg>'


def _element(tag: str, content: str = "", **attributes: float | str) -> str:
    written = (f'{k.replace("_", "-")}="{v if isinstance(v, str) else round(v, 1)}"' for k, v in attributes.items())
    return f"<{tag} {' '.join(written)}>{html.escape(_NOT_XML.sub('?', printable(content)))}</{tag}>"


def _text(x: float, y: float, text: str, size: float, fill: str, anchor: str = "middle") -> str:
    return _element("text", text, x=x, y=y + 0.35 * size, font_size=size, fill=fill, text_anchor=anchor)


def _line(start: tuple[float, float], end: tuple[float, float], ink: str, width: int) -> str:
    (x1, y1), (x2, y2) = start, end
    return _element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=ink, stroke_width=width, stroke_linecap="round")


def _colours(style: str) -> list[str]:
    """Gives a style's ink and its ground."""
    return re.findall("#[0-9a-f]{6}", style)


class _Sheet:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.grid, self.has_cards = scene, scene.topology.grid, scene.legend.has_cards
        self.lit = {cell for cell, mark in scene.marks.items() if mark is Mark.LIT}
        self.side = LARGE_CELL if self.has_cards else SMALL_CELL
        self.parts: list[str] = []
        self.width, self.height = 2.0 * MARGIN, 4.0

    def centre(self, cell: int) -> tuple[float, float]:
        grid = self.grid
        row, column = divmod(cell, grid.width)
        across, down = column + row / 2 * grid.hex, (grid.height - 1 - row) * (math.sqrt(0.75) if grid.hex else 1)
        return MARGIN + (across + 0.5) * self.side, 10 + (down + 0.5) * self.side

    def draw_board(self) -> None:
        grid, side = self.grid, self.side
        if not grid.size:
            return
        is_lined = self.scene.is_lined and not grid.hex
        links = self.scene.topology.links or (list(borders.neighbours(self.scene)) if is_lined else [])
        self.parts += (_line(self.centre(start), self.centre(end), FAINT, 2) for start, end in links)
        for cell in members(grid.cells):
            self.parts += self.ground(cell, bool(links))
        self.parts += (self.fence(*pair) for pair in borders.parted(self.scene))
        for cell in members(grid.cells):
            self.parts += self.piece(cell, *self.centre(cell))
        for row, label in enumerate(self.scene.topology.row_labels):
            x, y = self.centre(row * grid.width)
            self.parts.append(_text(x - side / 2 - 9, y, label, 11, FAINT))
        for column, label in enumerate(self.scene.topology.column_labels):
            x, y = self.centre(column)
            self.parts.append(_text(x, y + side / 2 + 10, label, 11, FAINT))
        self.width, self.height = self.centre(grid.size - 1)[0] + side / 2 + 10, self.centre(0)[1] + side / 2 + MARGIN

    def ground(self, cell: int, is_a_point: bool) -> Iterator[str]:
        grid, shades, players = self.grid, self.scene.shades, self.scene.legend.players
        is_light = grid.hex or is_a_point or bool(shades) or sum(divmod(cell, grid.width)) % 2
        yield self.shape(cell, is_a_point, fill=LIT if cell in self.lit else SQUARES[is_light])
        if cell in shades and cell not in self.lit:
            tint = _colours(palette.player_style(players, shades[cell]))[1] if shades[cell] else SHADE
            # White barely shows on the board's own colour.
            yield self.shape(cell, is_a_point, fill=tint, fill_opacity="1" if tint == "#eeeeee" else "0.35")

    def shape(self, cell: int, is_a_point: bool, **paint: str) -> str:
        side, (x, y) = self.side, self.centre(cell)
        if self.grid.hex:
            turns, reach = (math.tau * corner / 6 for corner in range(6)), side / math.sqrt(3)
            corners = " ".join(f"{x + reach * math.sin(a):.1f},{y + reach * math.cos(a):.1f}" for a in turns)
            return _element("polygon", "", points=corners, stroke=FAINT, **paint)
        if is_a_point:
            return _element("circle", "", cx=x, cy=y, r=side * 0.22, stroke=FAINT, **paint)
        return _element("rect", "", x=x - side / 2, y=y - side / 2, width=side, height=side, stroke="#c9b48a", **paint)

    def fence(self, cell: int, other: int) -> str:
        """Draws the edge that two cells share."""
        (x, y), (other_x, other_y) = self.centre(cell), self.centre(other)
        half = 0.5 / math.sqrt(3) if self.grid.hex else 0.5
        east, south, x, y = (other_y - y) * half, (x - other_x) * half, (x + other_x) / 2, (y + other_y) / 2
        return _line((x - east, y - south), (x + east, y + south), INK, 3)

    def draw_zone(self, name: str, slots: tuple[int, ...]) -> None:
        self.write_line(name if slots else f"{name}: empty", FAINT)
        top = self.height
        for place, slot in enumerate(slots):
            row, column = divmod(place, SLOTS_IN_A_ROW)
            x, y = MARGIN + (column + 0.5) * self.side, top + (row + 0.5) * self.side
            self.parts += self.piece(slot, x, y)
            self.width, self.height = max(self.width, x + self.side / 2 + 10), y + self.side / 2

    def write_line(self, text: str, fill: str = INK) -> None:
        text = shortened(text, 120)
        self.parts.append(_text(MARGIN, self.height + LINE / 2, text, 13, fill, "start"))
        self.width, self.height = max(self.width, MARGIN + 7.2 * width_of(text) + 10), self.height + LINE

    def piece(self, cell: int, x: float, y: float) -> Iterator[str]:
        if not (figure := self.scene.figures.get(cell)):
            if cell in self.lit:
                yield _element("circle", cx=x, cy=y, r=3, fill=INK)
            return
        piece, face, half = figure.piece, faces.face_of(self.scene.legend, figure), self.side * 0.43
        ink, fill = ("#ffffff", BACK) if piece.kind is None else _colours(face.style)
        is_turned_down = piece.kind is not None and not piece.face_up
        look = {"fill": fill, "stroke": INK} | ({"stroke_dasharray": "4 3", "opacity": "0.6"} if is_turned_down else {})
        if self.has_cards:
            yield _element("rect", "", x=x - half, y=y - half, width=2 * half, height=2 * half, rx=6, **look)
        else:
            yield _element("circle", "", cx=x, cy=y, r=half, **look)
        rows = [shortened(row, 16) for row in (face.rows if self.has_cards else [face.short]) if row]
        for index, row in enumerate(rows):
            size = min(14, 3.1 * half / max(1, width_of(row)))
            yield _text(x, y + (index - (len(rows) - 1) / 2) * 14, row, size, ink)
        for arrow in (name for name in face.arrows if name in offsets.COMPASS):
            east, north = offsets.vector_of(offsets.COMPASS.index(arrow))
            yield _text(x + east * (half - 7), y - north * (half - 7), faces.ARROWS[arrow], 13, ink)

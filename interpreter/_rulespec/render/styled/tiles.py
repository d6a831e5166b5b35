"""One cell or slot, as a chip of one row or as a card of three."""

import math
from typing import NamedTuple

from _rulespec.model.scene import Mark
from _rulespec.render import palette
from _rulespec.render.faces import ARROWS, BACK, Face
from _rulespec.render.palette import Look
from _rulespec.render.styled.canvas import Canvas
from _rulespec.render.styled.lines import Line, centred, clipped, length, measure

CARD_HEIGHT = 3
WIDE_TILE = 7
_ROSE = (("northwest", "north", "northeast"), ("west", "", "east"), ("southwest", "south", "southeast"))


class Tile(NamedTuple):
    """All that one place shows: its piece, those `beneath` that from the top down, its own name, and its vars."""

    face: Face | None = None
    beneath: tuple[Face, ...] = ()
    caption: str = ""
    note: str = ""

    @property
    def heading(self) -> str:
        return f"{self.caption} {self.note}".strip()

    def heading_line(self, ground: str, style: str = palette.FAINT) -> Line:
        note = " " * bool(self.caption and self.note) + self.note
        return [(f"{style} {ground}", self.caption), (f"{palette.VARS} {ground}", note)]

    @property
    def height(self) -> str:
        return str(len(self.beneath) + 1) if self.beneath else ""

    @property
    def least_width(self) -> int:
        """The columns for the piece and the height of its stack."""
        return measure(self.face.short) + max(2, len(self.height)) if self.face and self.beneath else 0

    @property
    def row_width(self) -> int:
        """The columns that it needs if it has only one row."""
        if not self.face:
            return measure(self.note or self.caption)
        return max(self.least_width, measure(self.face.short)) + bool(self.note) + measure(self.note)


def draw_tile(
    canvas: Canvas,
    x: int,
    y: int,
    inner: int,
    tile: Tile,
    look: Look | None,
    ground: str,
    dot: tuple[str, str],
    above: int = 0,
    below: int = 0,
) -> None:
    """Draws a chip, with what does not fit in the rows `above` and `below` it squeezed in beside the piece."""
    behind, after = f"bg:{ground}", Line()
    beneath = [(f"{behind} {face.style}", face.short) for face in tile.beneath]
    if above:
        draw_heading(canvas, x + 1, y, inner, tile, behind)
    elif tile.note and tile.face:
        after = [(f"{palette.VARS} {behind}", f":{tile.note}")]
    elif tile.note or tile.caption:
        dot = palette.VARS if tile.note else palette.FAINT, clipped(tile.note or tile.caption, inner)
    if tile.face and beneath:
        spare = inner - measure(tile.face.short) - length(after)
        if not below and length(beneath) == len(beneath) <= spare:
            after = beneath + after
        else:
            has_room = spare // (2 if below else 1) > len(tile.height) or tile.face.short[-1:].isdigit()
            after = [(f"{palette.NAME} {behind}", "×" * has_room + tile.height), *after]
    face = tile.face
    if face and below and inner >= WIDE_TILE and not face.is_bare:
        # It is as wide alone as on a stack.
        face, after = face._replace(short=f" {face.short} "), after or [("", "")]
    draw_chip(canvas, x, y + above, inner, face, look, ground, dot, after)
    each = math.ceil(len(beneath) / below) if below else 0
    for row in range(below):
        line = _cut(beneath[row * each : (row + 1) * each], inner)
        canvas.write(x + 1, y + above + 1 + row, " " * inner, behind)
        canvas.write_line(x + 1 + (inner - length(line)) // 2, y + above + 1 + row, line)


def draw_heading(canvas: Canvas, x: int, y: int, inner: int, tile: Tile, behind: str) -> None:
    line = _cut(tile.heading_line(behind), inner)
    canvas.write(x, y, " " * inner, behind)
    canvas.write_line(x + (inner - length(line)) // 2, y, line)


def _cut(line: Line, width: int) -> Line:
    """Cuts a line short with `…`, if it is too long."""
    if length(line) <= width:
        return line
    kept = Line()
    for style, text in line:
        if length(kept) + measure(text) >= width:
            return [*kept, (style, clipped(f"{text} ", width - length(kept)))] if width else []
        kept.append((style, text))
    return kept


def draw_chip(
    canvas: Canvas,
    x: int,
    y: int,
    inner: int,
    face: Face | None,
    look: Look | None,
    ground: str,
    dot: tuple[str, str],
    after: Line | None = None,
) -> None:
    """Draws a piece in `inner` columns after `x`, and its mark takes one more on each side.

    `dot` is the style and the sign of an empty cell. What comes `after` the piece moves it aside only if it must.
    """
    behind = f"bg:{ground}"
    ink = f"fg:{look.ink} {behind}" + " bold" * bool(look.centre or look.ground) if look else ""
    underline = " underline" * (look is palette.LOOKS[Mark.MOVABLE])
    if face and after:
        line = _cut([(f"{behind} {face.style}{underline}", face.short), *after], inner)
        canvas.write(x + 1, y, " " * inner, behind)
        canvas.write_line(x + 1 + min((inner - measure(face.short)) // 2, inner - length(line)), y, line)
    elif face and face.is_bare:
        canvas.write(x + 1, y, " " * inner, behind)
        start, text = x + 1 + (inner - measure(face.short)) // 2, face.short.removesuffix(face.tag)
        end = canvas.write(start, y, text, f"{face.style} {behind}{underline}")
        canvas.write(end, y, face.tag, f"{palette.FAINT} {behind}")
    elif face:
        canvas.write(x + 1, y, centred(face.short, inner), face.style + underline)
    elif look and look.centre:
        canvas.write(x + 1, y, centred(look.centre, inner), ink)
    else:
        canvas.write(x + 1, y, centred(dot[1], inner), f"{dot[0]} {behind}")
    if look and (face or look.centre != look.left):
        for column, side in ((x, look.left), (x + inner + 1, look.right)):
            if side != " ":
                canvas.write(column, y, side, ink)


def card_width(face: Face) -> int:
    """Measures a card without its frame."""
    return max(map(measure, face.rows)) + (4 if face.arrows else 0)


def draw_card(
    canvas: Canvas, x: int, y: int, inner: int, face: Face | None, look: Look | None, ground: str, sign: str = ""
) -> None:
    """Draws a piece in a frame. `sign` is what an empty cell shows."""
    style = face.style if face else f"{palette.RULED} bg:{ground}"
    frame = palette.DASHED if face and face.is_turned_down else palette.THIN
    edge, paper = style, face.paper if face else style
    if look:
        frame = frame if look.frame == palette.THIN else look.frame
        # A mark that leaves the frame thin needs a lighter ground to be noticed.
        behind = look.ground or (palette.UNSHADED if look.frame == palette.THIN else ground)
        edge = f"{style} bold" if look.is_quiet else f"{style} fg:{look.ink} bg:{behind} bold"
    is_ringed = frame in (palette.HEAVY, palette.DOUBLE)
    top_left, bar, top_right, side, bottom_left, bottom_right = tuple(frame)
    left, right = (look.left.strip() or side, look.right.strip() or side) if look else (side, side)
    rows = face.rows if face else ("", (look and look.centre) or sign, "")
    for row, ends in enumerate(((top_left, top_right), (left, right), (bottom_left, bottom_right))):
        filler = bar if row != 1 else "░" if face and face.is_back else " "
        canvas.write(x, y + row, ends[0], edge)
        if face and face.arrows:
            west, middle, east = (ARROWS[name] if name in face.arrows else " " for name in _ROSE[row])
            canvas.write(x + 1, y + row, west + centred(rows[row] or middle, inner - 2) + east, f"{paper} bold")
        else:
            text = "" if face is BACK else rows[row]
            canvas.write(
                x + 1,
                y + row,
                centred(text, inner, filler),
                (paper, paper, style)[row] if row == 1 or text or not is_ringed else edge,
            )
        canvas.write(x + inner + 1, y + row, ends[1], edge)

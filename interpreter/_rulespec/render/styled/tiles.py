"""One cell or slot, as a chip of one row or as a card of three."""

from _rulespec.model.scene import Mark
from _rulespec.render import palette
from _rulespec.render.faces import ARROWS, BACK, Face
from _rulespec.render.palette import Look
from _rulespec.render.styled.canvas import Canvas
from _rulespec.render.styled.lines import centred, measure

CARD_HEIGHT = 3
_ROSE = (("northwest", "north", "northeast"), ("west", "", "east"), ("southwest", "south", "southeast"))


def draw_chip(
    canvas: Canvas, x: int, y: int, inner: int, face: Face | None, look: Look | None, ground: str, dot: str
) -> None:
    """Draws a piece in `inner` columns after `x`, and its mark takes one more on each side."""
    behind = f"bg:{ground}" if ground else ""
    ink = f"fg:{look.ink} {behind} bold" if look else ""
    if face:
        is_movable = look is palette.LOOKS[Mark.MOVABLE]
        canvas.write(x + 1, y, centred(face.short, inner), f"{face.style} underline" if is_movable else face.style)
    elif look and look.centre:
        canvas.write(x + 1, y, centred(look.centre, inner), ink)
    else:
        canvas.write(x + 1, y, centred(dot, inner), f"{palette.RULED} {behind}")
    if look and (face or look.centre != look.left):
        for column, side in ((x, look.left), (x + inner + 1, look.right)):
            if side != " ":
                canvas.write(column, y, side, ink)


def card_width(face: Face) -> int:
    """Measures a card without its frame."""
    return max(map(measure, face.rows)) + (4 if face.arrows else 0)


def draw_card(canvas: Canvas, x: int, y: int, inner: int, face: Face | None, look: Look | None, ground: str) -> None:
    style = face.style if face else f"{palette.RULED} bg:{ground}"
    frame = palette.DASHED if face and face.is_turned_down else palette.THIN
    edge, paper = style, face.paper if face else style
    if look:
        frame = frame if look.frame == palette.THIN else look.frame
        edge = f"{style} fg:{look.ink} bg:{look.ground} bold" if look.ground else f"{style} bold"
    is_ringed = frame in (palette.HEAVY, palette.DOUBLE)
    top_left, bar, top_right, side, bottom_left, bottom_right = tuple(frame)
    left, right = (look.left.strip() or side, look.right.strip() or side) if look else (side, side)
    rows = face.rows if face else ("", look.centre if look else "", "")
    for row, ends in enumerate(((top_left, top_right), (left, right), (bottom_left, bottom_right))):
        filler = bar if row != 1 else "░" if face is BACK else " "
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

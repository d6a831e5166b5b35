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
    canvas: Canvas, x: int, y: int, inner: int, face: Face | None, look: Look | None, ground: str, dot: tuple[str, str]
) -> None:
    """Draws a piece in `inner` columns after `x`, and its mark takes one more on each side.

    `dot` is the style and the sign of an empty cell.
    """
    behind = f"bg:{ground}"
    ink = f"fg:{look.ink} {behind}" + " bold" * bool(look.centre or look.ground) if look else ""
    underline = " underline" * (look is palette.LOOKS[Mark.MOVABLE])
    if face and face.is_bare:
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

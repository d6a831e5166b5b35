"""One cell or slot, as a chip of one row or as a card of three."""

from _rulespec.render import palette
from _rulespec.render.faces import ARROWS, BACK, Face
from _rulespec.render.palette import Mark
from _rulespec.render.styled.canvas import Canvas
from _rulespec.render.styled.lines import centred, measure

CARD_HEIGHT = 3
_ROSE = (("northwest", "north", "northeast"), ("west", "", "east"), ("southwest", "south", "southeast"))


def draw_chip(
    canvas: Canvas, x: int, y: int, inner: int, face: Face | None, mark: Mark | None, ground: str, dot: str
) -> None:
    """It takes `inner` columns after `x`, and its mark takes one more on each side."""
    behind = f"bg:{ground}" if ground else ""
    ink = f"fg:{mark.ink} {behind} bold" if mark else ""
    if face:
        canvas.write(x + 1, y, centred(face.short, inner), face.style + " underline" * (mark is palette.MOVABLE))
    elif mark and mark.centre:
        canvas.write(x + 1, y, centred(mark.centre, inner), ink)
    else:
        canvas.write(x + 1, y, centred(dot, inner), f"{palette.RULED} {behind}")
    if mark and (face or mark.centre != mark.left):
        for column, side in ((x, mark.left), (x + inner + 1, mark.right)):
            if side != " ":
                canvas.write(column, y, side, ink)


def card_width(face: Face) -> int:
    """Without its frame."""
    return max(map(measure, face.rows)) + 4 * bool(face.arrows)


def draw_card(canvas: Canvas, x: int, y: int, inner: int, face: Face | None, mark: Mark | None, ground: str) -> None:
    style = face.style if face else f"{palette.RULED} bg:{ground}"
    frame = palette.DASHED if face and face.is_turned_down else palette.THIN
    edge, paper = style, face.paper if face else style
    if mark:
        frame = frame if mark.frame == palette.THIN else mark.frame
        edge = f"{style} fg:{mark.ink} bg:{mark.ground} bold" if mark.ground else f"{style} bold"
    is_ringed = frame in (palette.HEAVY, palette.DOUBLE)
    top_left, bar, top_right, side, bottom_left, bottom_right = tuple(frame)
    left, right = (mark.left.strip() or side, mark.right.strip() or side) if mark else (side, side)
    rows = face.rows if face else ("", mark.centre if mark else "", "")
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

"""Pieces in a picture, alone and in stacks."""

from collections.abc import Iterator

from _rulespec.model.scene import Figure
from _rulespec.render import faces
from _rulespec.render.stacks import stack_at
from _rulespec.render.svg.plan import Plan
from _rulespec.render.svg.shapes import BACK, FAINT, INK, colours, element, tag, written
from rulespec.diagnostics import shortened, width_of
from rulespec.program import offsets

MOST_RIMS = 6


def stack(plan: Plan, cell: int, x: float, y: float) -> Iterator[str]:
    """Draws the top piece on the rims of those beneath it, and writes how high the stack is."""
    figures, half = stack_at(plan.scene, cell), plan.side * (0.33 if plan.scene.is_stacking else 0.43)
    rise = min(5, plan.side * 0.28 / max(1, len(figures) - 1))
    if not figures and cell in plan.lit:
        yield element("circle", cx=x, cy=y, r=3, fill=INK)
    for depth, figure in reversed(list(enumerate(figures))):
        yield from figure_at(plan, figure, x, y + rise * (depth - (len(figures) - 1) / 2), half, is_covered=bool(depth))
    if figures[1:]:
        yield from tag(x + plan.side * 0.33, y + plan.side * 0.36, str(len(figures)), 11, INK)


def is_plain_to_see(plan: Plan, cell: int) -> bool:
    """Tells whether a stack's rims tell all. One shows only its piece's owner, and only while it is thick enough."""
    beneath = stack_at(plan.scene, cell)[1:]
    are_usual = all(it.piece.kind == plan.scene.legend.main_kind and not it.piece.attributes for it in beneath)
    return are_usual and (len(beneath) <= MOST_RIMS or len(set(beneath)) == 1)


def figure_at(plan: Plan, figure: Figure, x: float, y: float, half: float, is_covered: bool = False) -> Iterator[str]:
    piece, face = figure.piece, faces.face_of(plan.scene.legend, figure)
    ink, fill = ("#ffffff", BACK) if piece.kind is None else colours(face.style)
    is_turned_down = piece.kind is not None and not piece.face_up
    rim = FAINT if plan.scene.is_stacking and fill == "#000000" else INK
    look = {"fill": fill, "stroke": rim} | ({"stroke_dasharray": "4 3", "opacity": "0.6"} if is_turned_down else {})
    if plan.has_cards:
        yield element("rect", "", x=x - half, y=y - half, width=2 * half, height=2 * half, rx=6, **look)
    else:
        yield element("circle", "", cx=x, cy=y, r=half, **look)
    if is_covered:
        return
    rows = [shortened(row, 16) for row in (face.rows if plan.has_cards else [face.short]) if row]
    for index, row in enumerate(rows):
        size = min(14, 3.1 * half / max(1, width_of(row)))
        yield written(x, y + (index - (len(rows) - 1) / 2) * 14, row, size, ink)
    for arrow in (name for name in face.arrows if name in offsets.COMPASS):
        east, north = offsets.vector_of(offsets.COMPASS.index(arrow))
        yield written(x + east * (half - 7), y - north * (half - 7), faces.ARROWS[arrow], 13, ink)

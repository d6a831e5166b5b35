"""What lies between and around the cells of a picture: links, edges, corners and seams."""

import math
from collections.abc import Iterator

from _rulespec.render.layout import Link, Sighting
from _rulespec.render.svg.pieces import figure_at
from _rulespec.render.svg.plan import Plan
from _rulespec.render.svg.shapes import (
    FAINT,
    INK,
    LIT,
    SHADE,
    VARS,
    Spot,
    element,
    segment,
    tag,
    toward,
)
from rulespec.program.borders import SIXTHS

# The gap between two links that join the same places.
LANE = 24


def _along(plan: Plan, link: Link, part: float, bend: float = 1) -> Spot:
    """Finds the point that far along a link."""
    (x, y), (end_x, end_y) = plan.centre(link.start), plan.centre(link.end)
    east, south = end_x - x, end_y - y
    aside = 4 * part * (1 - part) * bend * link.bow * LANE / (math.hypot(east, south) or 1)
    return x + east * part - south * aside, y + south * part + east * aside


def road(plan: Plan, link: Link) -> Iterator[str]:
    # A curve passes half way to its control point.
    points = (_along(plan, link, 0), _along(plan, link, 0.5, bend=2), _along(plan, link, 1))
    path = "M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*(value for point in points for value in point))
    bar = "" if link.edge is None else plan.bar(link.edge)
    thin = plan.tint(None if link.edge is None else plan.scene.shades.get(link.edge), FAINT)
    for ink, width in ((INK, 9), (bar, 7)) if bar else ((thin, 2),):
        yield element("path", d=path, fill="none", stroke=ink, stroke_width=width)
    if link.is_one_way:
        (x, y), (on_x, on_y) = _along(plan, link, 0.72), _along(plan, link, 0.74)
        turn = f"translate({x:.1f} {y:.1f}) rotate({math.degrees(math.atan2(on_y - y, on_x - x)):.0f})"
        yield element("path", d="M7 0L-5 6V-6Z", fill=FAINT, transform=turn)


def load(plan: Plan, link: Link) -> Iterator[str]:
    """Writes what a link carries."""
    if link.edge is not None:
        figure, scene = plan.scene.figures.get(link.edge), plan.scene
        words = figure and figure.caption, scene.captions.get(link.edge), scene.notes.get(link.edge)
        yield from tag(*_along(plan, link, 0.5 + 0.12 * link.bow), " ".join(filter(None, words)), 11, INK)


def seams(plan: Plan) -> Iterator[str]:
    """Draws a dashed line along each side that is joined to the one opposite."""
    layout, wraps = plan.layout, (False, False) if plan.grid.is_endless else plan.grid.wraps
    first, east, north = layout.rows[0][0], layout.width - 0.38, layout.height - 0.38
    sides = [((x, -0.5), (x, north - 0.12)) for x in (-0.62, east)] * wraps[0]
    for ends in sides + [((-0.5, y), (east - 0.12, y)) for y in (-0.62, north)] * wraps[1]:
        (x1, y1), (x2, y2) = (plan.centre(first, *end) for end in ends)
        yield element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=VARS, stroke_dasharray="5 4")


def _ends(plan: Plan, sighting: Sighting) -> tuple[Spot, ...]:
    spots = (plan.centre(sighting.cell, east / SIXTHS, north / SIXTHS) for east, north in sighting.ends)
    return tuple(sorted((round(x, 1), round(y, 1)) for x, y in spots))


def walls(plan: Plan) -> Iterator[str]:
    """Draws edges as bars that stop short of their ends, so that only a piece on the corner joins two."""
    scene, joints = plan.scene, plan.layout.joints()
    places = {_ends(plan, sighting): sighting.place for sighting in plan.layout.sightings}
    corners = {ends[0]: place for ends, place in places.items() if len(ends) == 1}
    bars = []
    for ends, place in places.items():
        if len(ends) == 2 and (ink := plan.bar(place)):
            gaps = [0 if not corners or corners.get(end) in joints else 0.12 for end in ends]
            bars.append((toward(ends[0], ends[1], gaps[0]), toward(ends[1], ends[0], gaps[1]), ink))
        elif place in scene.shades:
            yield segment(ends[0], ends[-1], plan.tint(scene.shades[place], SHADE), 3 * (4 - len(ends)) - 3)
    yield from (segment(start, end, INK, 8) for start, end, _ in bars)
    yield from (segment(start, end, ink, 6) for start, end, ink in bars)
    for x, y in () if corners else sorted({end for ends in places for end in ends}):
        yield element("circle", cx=x, cy=y, r=3.5, fill=INK)
    for (x, y), place in corners.items():
        if place in plan.lit:
            yield element("circle", cx=x, cy=y, r=6, fill=LIT, stroke=INK)
        elif place in scene.figures and place not in joints:
            yield from figure_at(plan, scene.figures[place], x, y, plan.side * 0.24)
    for ends, place in places.items():
        yield from tag(*toward(ends[0], ends[-1], 0.5), scene.notes.get(place, ""), 10, VARS)

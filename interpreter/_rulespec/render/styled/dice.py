"""Dice, side by side."""

from collections.abc import Sequence

from _rulespec.render import palette
from _rulespec.render.faces import PIPS
from _rulespec.render.styled.lines import Line, centred


def dice_lines(rolls: Sequence[int], colour: bool) -> list[Line]:
    """Draws three rows, or none. A roll that no common die shows is written as a number."""
    lines: list[Line] = [[], [], []] if rolls else []
    side = " " if colour else "│"
    for roll in rolls:
        rows = [" ".join(row) for row in PIPS[roll]] if roll in PIPS else ["", str(roll), ""]
        for line, row in zip(lines, rows, strict=True):
            line += [("", " "), (palette.DIE, side + centred(row, max(5, len(str(roll)))) + side)]
    return lines

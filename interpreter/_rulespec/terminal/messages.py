"""Turns a message into styled lines."""

import re

from _rulespec.render import palette
from _rulespec.render.styled.lines import Line, wrapped

_HEADINGS = {"error:": palette.WRONG, "warning:": palette.ACCENT, "note:": palette.ACCENT}
_QUOTED_RULE = re.compile(r"( *(?:\S+:)?\d+ \| )(.*)")
_LABEL = re.compile(r"  \S.{0,18}?  +(?=\S)")


def message_lines(text: str, style: str, width: int | None) -> list[Line]:
    """Styles a message. With a width, long lines wrap under their indentation, or under the second of two columns."""
    lines = []
    for row in text.split("\n"):
        heading, space, rest = row.partition(" ")
        line = [(_HEADINGS[heading], heading), (style, space + rest)] if heading in _HEADINGS else [(style, row)]
        if quoted := _QUOTED_RULE.fullmatch(row):
            from _rulespec.terminal.highlighting import coloured

            line = [(style, quoted[1]), *coloured(quoted[2])]
        label = _LABEL.match(row)
        spaces = len(row) - len(row.lstrip(" "))
        indent = label.end() if label else spaces + 2 if spaces else 0
        lines += wrapped(line, width, indent) if width else [line]
    return lines

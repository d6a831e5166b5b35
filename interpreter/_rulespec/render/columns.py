"""Lines text up in columns."""

from collections.abc import Container, Iterable, Sequence
from itertools import zip_longest

from rulespec.diagnostics import width_of


def aligned(rows: Iterable[Sequence[str]], gap: str = "  ", right: Container[int] = ()) -> list[str]:
    """Pads each column to its widest text. Those whose numbers are in `right` are flush right."""
    rows = list(rows)
    widths = [max(map(width_of, column)) for column in zip_longest(*rows, fillvalue="")]
    return [gap.join(padded(text, widths[i], i in right) for i, text in enumerate(row)).rstrip() for row in rows]


def padded(text: str, width: int, is_flush_right: bool = False) -> str:
    spaces = " " * (width - width_of(text))
    return spaces + text if is_flush_right else text + spaces

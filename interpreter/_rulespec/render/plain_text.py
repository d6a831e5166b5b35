"""Any game's state as plain text, with its secrets in the open."""

import itertools
from collections.abc import Collection, Sequence
from string import ascii_lowercase

from _rulespec.engines.plain.runtime import Data
from _rulespec.model import pieces
from _rulespec.model.history import Chapter
from _rulespec.model.notation.position_writer import rows_of, zones_of
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.render.captions import standing, variable_lines
from rulespec.diagnostics import printable, shortened, width_of
from rulespec.errors import RulesError
from rulespec.program.components import Components
from rulespec.program.notation import write_value

PAGE_WIDTH = 100
GAP = 4
# On a board too wide for the page, a piece that takes more than its share is drawn as a footnote.
SHORT_PIECE, LONGEST_PIECE = 6, 80


def draw(game: Game, data: Data) -> list[str]:
    """A piece in brackets lies face down."""
    components = game._program.components
    lines = board(components, data)
    for name, slots in zones_of(components).items():
        lines += wrapped(
            f"{name}:", " ".join(_piece(components, data, slot) for slot in _used(components, data, slots))
        )
    for line in variable_lines(components, data):
        lines += wrapped(*line.partition(" ")[::2])
    return [printable(line) for line in (*lines, standing(game.players, data))]


def scores(game: Game, data: Data) -> str:
    try:
        terms = State(game, data, Chapter(), None).scores
    except RulesError:
        return "score: an error"
    return "score: " + ", ".join(f"{player} {each[0] if each else 'none'}" for player, each in terms.items())


def board(components: Components, data: Data, lit: Collection[int] = ()) -> list[str]:
    """The cells that are `lit` are drawn as `#`."""
    grid = components.grid
    if not grid.size:
        return []
    rows = [
        ["#" if cell in lit else _piece(components, data, cell) if grid.cells >> cell & 1 else "" for cell in row]
        for row in rows_of(components)
    ]
    notes: dict[str, str] = {}
    if _width(rows) > PAGE_WIDTH:
        room = max(SHORT_PIECE, PAGE_WIDTH // grid.width - 2)
        for row in rows:
            row[:] = [text if width_of(text) <= room else notes.setdefault(text, f"*{len(notes) + 1}") for text in row]
    rows.append(list(ascii_lowercase[: grid.width]))
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    gap = " " if max(widths) == 1 else "  "
    if grid.hex:
        widths = [max(widths)] * grid.width
    lines = []
    for number, row in zip(range(grid.height, -1, -1), rows, strict=True):
        # A hex cell touches the one to its north-west, so each row lies half a cell east of the row below.
        indent = " " * (number * (widths[0] + len(gap)) // 2 if grid.hex else 0)
        cells = gap.join(_padded(text, width) for text, width in zip(row, widths, strict=True))
        lines.append(f"{indent}{number or '':>{len(str(grid.height))}} {cells}".rstrip())
    return lines + [f"{mark} is {text}" for text, mark in notes.items()]


def _width(rows: list[list[str]]) -> int:
    return sum(max(map(width_of, column)) + 2 for column in zip(*rows, strict=True))


def _used(components: Components, data: Data, slots: range) -> range:
    filled = [slot for slot in slots if pieces.identity_at(components, data, slot)]
    return range(slots.start, max(filled, default=slots.start) + 1)


def _piece(components: Components, data: Data, cell: int) -> str:
    identity = pieces.identity_at(components, data, cell)
    if identity is None:
        return "."
    kind = pieces.kind_of(components, identity)
    try:
        piece = pieces.piece_at(components, data, cell)
    except RulesError:
        return f"{kind.name}?"
    assert piece
    text = piece.shown
    if not kind.shown:
        fields = zip(kind.attributes.values(), identity.attributes, strict=True)
        changed = [write_value(components, field.type, value) for field, value in fields if value != field.default]
        text += f"({','.join(changed)})" if changed else ""
    if piece.owner and (kind.shown or not kind.letters):
        text = f"{components.players[identity.owner].spelling}:{text}"
    text = shortened(printable(text.replace(" ", "_")), LONGEST_PIECE)
    return text if piece.face_up else f"[{text}]"


def _padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def wrapped(label: str, text: str, width: int = PAGE_WIDTH) -> list[str]:
    """Breaks only at spaces, and indents the lines after the first."""
    lines = [label]
    for word in text.split():
        if width_of(f"{lines[-1]} {word}") > width and lines[-1] != label:
            lines.append(" ")
        lines[-1] += f" {word}" if lines[-1] else word
    return lines


def side_by_side(panels: Sequence[tuple[str, list[str]]]) -> list[str]:
    """Each panel is a title and its lines. They go one below the other if the page is too narrow."""
    columns = [[printable(title), *lines] for title, lines in panels]
    widths = [max(map(width_of, column)) + GAP for column in columns]
    if sum(widths) - GAP > PAGE_WIDTH:
        return [line for column in columns for line in ("", *column)][1:]
    rows = itertools.zip_longest(*columns, fillvalue="")
    return ["".join(map(_padded, row, widths)).rstrip() for row in rows]


def indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]

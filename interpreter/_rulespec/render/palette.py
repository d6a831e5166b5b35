"""Every colour and mark. Each mark has characters of its own, so that nothing is told by colour alone."""

from collections.abc import Sequence
from typing import NamedTuple

from _rulespec.model.scene import Destination, Mark, Scene

FAINT, STRONG = "fg:#808080", "bold"
WRONG, RIGHT, ACCENT = "fg:#ff5f5f bold", "fg:#00af5f bold", "fg:#d78700 bold"
SQUARES = ("#303030", "#3a3a3a")
RULED = "fg:#808080"
BACK = "fg:#5f8787 bg:#262626"
TURNED_DOWN = "fg:#9e9e9e bg:#444444 italic"
UNOWNED = ("fg:#000000 bg:#bcbcbc", "fg:#000000 bg:#d7d7af", "fg:#ffffff bg:#875f00", "fg:#000000 bg:#afd7d7")
_COLOURS = {
    "red": "fg:#ffffff bg:#d70000",
    "blue": "fg:#ffffff bg:#005fd7",
    "green": "fg:#ffffff bg:#008700",
    "yellow": "fg:#000000 bg:#ffd700",
    "purple": "fg:#ffffff bg:#8700af",
    "orange": "fg:#000000 bg:#ff8700",
    "white": "fg:#000000 bg:#eeeeee",
    "black": "fg:#ffffff bg:#000000",
}

THIN, DASHED, HEAVY, DOUBLE = "┌─┐│└┘", "┌┄┐┆└┘", "┏━┓┃┗┛", "╔═╗║╚╝"


class Look(NamedTuple):
    """How a mark is drawn: `centre` on an empty cell, and the sides around a piece or a cell with no `centre`."""

    left: str
    right: str
    ink: str
    ground: str
    frame: str = THIN
    centre: str = ""


LOOKS = {
    Mark.PLAYED: Look("(", ")", "#ffd75f", "#5f5f00"),
    Mark.CHANGED: Look(" ", "*", "#ffd75f", ""),
    Mark.FORESEEN: Look(" ", "!", "#ffafff", "#5f005f", DOUBLE),
    # It has no sides, since the piece itself is underlined.
    Mark.MOVABLE: Look(" ", " ", "#87d787", "", DOUBLE),
    Mark.SELECTED: Look("<", ">", "#000000", "#ffd75f", HEAVY),
    Mark.LIT: Look("{", "}", "#ffffff", "#8700af", DOUBLE, "#"),
}
_CURSOR = Look("[", "]", "#000000", "#d0d0d0", HEAVY)
_DESTINATIONS = (
    Look("+", "+", "#afffaf", "#005f00", DOUBLE, "+"),
    Look("^", "^", "#ffd787", "#875f00", DOUBLE, "^"),
    Look("=", "=", "#afffff", "#005f87", DOUBLE, "="),
    Look("%", "%", "#ffd7ff", "#870087", DOUBLE, "%"),
    Look("~", "~", "#ffd7d7", "#870000", DOUBLE, "~"),
    Look("&", "&", "#d7d7ff", "#5f5faf", DOUBLE, "&"),
)


def look_of(mark: Mark | Destination) -> Look:
    return LOOKS[mark] if isinstance(mark, Mark) else _DESTINATIONS[mark.number % len(_DESTINATIONS)]


def looks_in(scene: Scene) -> dict[int, Look]:
    """Gives the look of each marked cell. The cursor lets the centre of a mark beneath it show."""
    looks = {cell: look_of(mark) for cell, mark in scene.marks.items()}
    if scene.cursor is not None:
        looks[scene.cursor] = _CURSOR._replace(centre=looks.get(scene.cursor, _CURSOR).centre)
    return looks


def colour_of(players: Sequence[str], player: str) -> str:
    """Names a player's colour. One who is named for a colour has it, and the others take those that are left."""
    spare = [colour for colour in _COLOURS if colour not in players]
    others = [name for name in players if name not in _COLOURS]
    return player if player in _COLOURS else spare[others.index(player)]


def player_style(players: Sequence[str], player: str) -> str:
    return _COLOURS[colour_of(players, player)] + " bold"

"""Every colour and mark. Each mark has characters of its own, so that nothing is told by colour alone."""

from collections.abc import Sequence
from typing import NamedTuple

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


class Mark(NamedTuple):
    """`centre` is drawn on an empty cell, and the sides around a piece, or around an empty cell if there is none."""

    left: str
    right: str
    ink: str
    ground: str
    frame: str = THIN
    centre: str = ""


PLAYED = Mark("(", ")", "#ffd75f", "#5f5f00")
CHANGED = Mark(" ", "*", "#ffd75f", "")
FORESEEN = Mark(" ", "!", "#ffafff", "#5f005f", DOUBLE)
# It has no sides, since the piece itself is underlined.
MOVABLE = Mark(" ", " ", "#87d787", "", DOUBLE)
SELECTED = Mark("<", ">", "#000000", "#ffd75f", HEAVY)
CURSOR = Mark("[", "]", "#000000", "#d0d0d0", HEAVY)
LIT = Mark("{", "}", "#ffffff", "#8700af", DOUBLE, "#")
_DESTINATIONS = (
    Mark("+", "+", "#afffaf", "#005f00", DOUBLE, "+"),
    Mark("^", "^", "#ffd787", "#875f00", DOUBLE, "^"),
    Mark("=", "=", "#afffff", "#005f87", DOUBLE, "="),
    Mark("%", "%", "#ffd7ff", "#870087", DOUBLE, "%"),
    Mark("~", "~", "#ffd7d7", "#870000", DOUBLE, "~"),
    Mark("&", "&", "#d7d7ff", "#5f5faf", DOUBLE, "&"),
)


def destination(kind: int) -> Mark:
    return _DESTINATIONS[kind % len(_DESTINATIONS)]


def player_style(players: Sequence[str], player: str) -> str:
    """A player who is named for a colour has it, and the others take those that are left."""
    spare = [colour for colour in _COLOURS if colour not in players]
    others = [name for name in players if name not in _COLOURS]
    return _COLOURS[player if player in _COLOURS else spare[others.index(player)]] + " bold"

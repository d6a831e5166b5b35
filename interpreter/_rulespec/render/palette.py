"""Every colour and mark. Each mark has characters of its own, so that nothing is told by colour alone."""

from collections.abc import Sequence
from typing import NamedTuple

from _rulespec.model.scene import Destination, Mark, Scene

FAINT, STRONG = "fg:#808080", "bold"
WRONG, RIGHT, ACCENT = "fg:#ff5f5f bold", "fg:#00af5f bold", "fg:#d78700 bold"
SQUARES, UNSHADED = ("#262626", "#303030"), "#3a3a3a"
RULED, FENCE = "fg:#6c6c6c", "fg:#bcbcbc"
NOTE = "fg:#5f87d7 italic"
WALL, NAME, VARS = "fg:#d7af5f", "fg:#d0d0d0", "fg:#87d7d7"
# An empty place of a map.
PLACE = FENCE, "□"
DIE = "fg:#000000 bg:#eeeeee"
BACK = "fg:#5f8787 bg:#262626"
MARKED_BACK = "fg:#afd7d7 bg:#262626"
OBSTACLE = "fg:#bcbcbc bg:#585858"
TURNED_DOWN = "fg:#9e9e9e bg:#444444 italic"
UNOWNED = ("fg:#000000 bg:#bcbcbc", "fg:#000000 bg:#d7d7af", "fg:#ffffff bg:#875f00", "fg:#000000 bg:#afd7d7")
UNOWNED_INKS = ("fg:#bcbcbc", "fg:#d7d7af", "fg:#d7875f", "fg:#afd7d7")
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
# The same colours, for what is drawn straight on the dark ground.
_PLAYER_INKS = {
    "red": "#ff5f5f",
    "blue": "#5fafff",
    "green": "#5fd75f",
    "yellow": "#ffd75f",
    "purple": "#d787ff",
    "orange": "#ffaf5f",
    "white": "#ffffff",
    "black": "#bcbcbc",
}
# A black stone on a dark ground is its rim.
_STONES, _RIM = "●◉◆■▲▼★◈", "○"
_SHADES, _NOBODYS_SHADE = "▫▵◃▿▹◇▭▯", ":"
STAR_POINT = "╋"

THIN, DASHED, HEAVY, DOUBLE = "┌─┐│└┘", "┌┄┐┆└┘", "┏━┓┃┗┛", "╔═╗║╚╝"


class Look(NamedTuple):
    """How a mark is drawn: `centre` on an empty cell, and the sides around a piece or a cell with no `centre`.

    Only what the player points at has a `ground`. A mark that `is_quiet` leaves a card its own colours.
    """

    left: str
    right: str
    ink: str
    frame: str = THIN
    centre: str = ""
    ground: str = ""
    is_quiet: bool = False


LOOKS = {
    Mark.PLAYED: Look("(", ")", "#d7d787"),
    Mark.CHANGED: Look(" ", "*", "#afaf87", is_quiet=True),
    Mark.FORESEEN: Look(" ", "!", "#d7afd7", DOUBLE),
    # It has no sides, since the piece itself is underlined.
    Mark.MOVABLE: Look(" ", " ", "#87d787", DOUBLE, is_quiet=True),
    Mark.SELECTED: Look("<", ">", "#ffd75f", HEAVY, ground="#4e4e4e"),
    Mark.LIT: Look("{", "}", "#d7afff", DOUBLE, "#", "#4e4e4e"),
}
_CURSOR = Look("[", "]", "#ffffff", HEAVY, ground="#4e4e4e")
_DESTINATIONS = tuple(
    Look(sign, sign, ink, DOUBLE, sign)
    for sign, ink in zip("+^=%~&", ("#87d787", "#d7af5f", "#87d7d7", "#d787d7", "#ffafaf", "#afafff"), strict=True)
)


def look_of(mark: Mark | Destination) -> Look:
    return LOOKS[mark] if isinstance(mark, Mark) else _DESTINATIONS[mark.number % len(_DESTINATIONS)]


def looks_in(scene: Scene) -> dict[int, Look]:
    """Gives the look of each marked cell. The cursor lets the centre of a mark beneath it show."""
    looks = {cell: look_of(mark) for cell, mark in scene.marks.items()}
    for cell, slots in scene.covered.items():
        if any(scene.marks.get(slot) is Mark.LIT for slot in slots):
            looks[cell] = LOOKS[Mark.LIT]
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


def player_ink(players: Sequence[str], player: str) -> str:
    return f"fg:{_PLAYER_INKS[colour_of(players, player)]}"


def stone_of(players: Sequence[str], player: str) -> str:
    """Gives a stone of the player's own shape; or "" unless every player is named for a colour."""
    if not all(name in _COLOURS for name in players):
        return ""
    return _RIM if player == "black" else _STONES[[name for name in players if name != "black"].index(player)]


def shade_of(players: Sequence[str], player: str) -> tuple[str, str]:
    """Gives the style and the sign of an empty cell that is shaded for that player, or for nobody."""
    return (player_ink(players, player), _SHADES[players.index(player)]) if player else (RULED, _NOBODYS_SHADE)

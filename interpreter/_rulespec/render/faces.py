"""How a piece looks: in a few characters, and as a card of three rows."""

from collections.abc import Iterable
from typing import NamedTuple

from _rulespec.model.figures import Figure
from _rulespec.model.scene import Legend
from _rulespec.render import palette
from rulespec.program.offsets import COMPASS

ARROWS = dict(zip(COMPASS, "↑↗→↘↓↙←↖", strict=True))
PIPS = {
    1: ("   ", " ● ", "   "),
    2: ("●  ", "   ", "  ●"),
    3: ("●  ", " ● ", "  ●"),
    4: ("● ●", "   ", "● ●"),
    5: ("● ●", " ● ", "● ●"),
    6: ("● ●", "● ●", "● ●"),
}
# With more kinds than a man and a king, the first is no plain stone, and keeps its letter as the others do.
MOST_KINDS_WITH_STONES = 2


class Face(NamedTuple):
    """A piece's looks. `style` tells the owner. `paper`, inside a card's frame, tells any kind but the main one.

    One that `is_bare` has no ground of its own. `tag` is the end of `short` that names the owner.
    """

    short: str
    rows: tuple[str, str, str]
    style: str
    paper: str
    arrows: tuple[str, ...] = ()
    is_turned_down: bool = False
    is_bare: bool = False
    tag: str = ""
    is_back: bool = False


BACK = Face("?", ("", "?", ""), palette.BACK, palette.BACK, is_back=True)


def face_of(legend: Legend, figure: Figure, holder: str | None = None) -> Face:
    """Dresses a piece. `holder` is the player whose zone it lies in: there it needs no owner's name."""
    piece, _, words, arrows, is_worded = figure[:5]
    if piece.kind is None:
        return _back(words)
    owner = piece.owner if piece.owner != holder and len(legend.players) > 1 else None
    has_letter = not is_worded and piece.shown != piece.kind
    tag = initials(owner, legend.players) if owner and not has_letter else ""
    if is_worded or has_letter:
        short = " ".join(words)
    else:
        is_only_kind = len(legend.kinds) == 1 and tag
        short = " ".join(["" if is_only_kind else initials(piece.kind, legend.kinds).upper(), *words[1:]]).strip()
    short += "".join(ARROWS[name] for name in arrows) + tag
    rows = (" ".join(words[:-1]), words[-1] if words else "", legend.names[owner] if owner else "")
    if arrows:
        rows = ("", " ".join([*words, tag]).strip(), "")
    plain = palette.UNOWNED[legend.kinds.index(piece.kind) % len(palette.UNOWNED)]
    style = palette.player_style(legend.players, piece.owner) if piece.owner else plain
    return Face(short, rows, style, style if piece.kind == legend.main_kind else plain, arrows, tag=tag)


def _back(words: tuple[str, ...]) -> Face:
    """Dresses a face-down piece, with what has been shown of it."""
    if not words:
        return BACK
    known = " ".join(words)
    return BACK._replace(
        short=f"?{known}", rows=("", f"?{known}", ""), style=palette.MARKED_BACK, paper=palette.MARKED_BACK
    )


def stone_face(legend: Legend, player: str) -> Face | None:
    """Dresses a player's main kind of piece as a stone, in a game that has such."""
    owned = sum(bool(figure.piece.owner) for figure in legend.samples)
    if legend.has_cards or not 0 < owned <= MOST_KINDS_WITH_STONES:
        return None
    style = f"{palette.player_ink(legend.players, player)} bold"
    sign = palette.stone_of(legend.players, player) or letter_of(legend, player)
    return Face(sign, ("", sign, ""), style, style, is_bare=True)


def bare_face(legend: Legend, figure: Figure, face: Face) -> Face:
    """Takes a player's piece out of its box, if it is a stone or a word. Among stones, nobody's piece is dimmed."""
    piece = figure.piece
    if not (piece.kind and piece.face_up):
        return face
    if not piece.owner:
        return face._replace(style=palette.OBSTACLE) if stone_face(legend, legend.players[0]) else face
    if figure.is_worded:
        return face._replace(style=f"{palette.player_ink(legend.players, piece.owner)} bold", is_bare=True)
    return (piece.kind == legend.main_kind and stone_face(legend, piece.owner)) or face


def outlined_face(legend: Legend, figure: Figure, face: Face) -> Face:
    """Draws a card in coloured lines on the board's own ground, so that a board full of them stays quiet."""
    piece, ground = figure.piece, f"bg:{palette.SQUARES[0]}"
    if not (piece.kind and piece.face_up):
        return face
    plain = f"{palette.UNOWNED_INKS[legend.kinds.index(piece.kind) % len(palette.UNOWNED_INKS)]} {ground}"
    style = f"{palette.player_ink(legend.players, piece.owner)} {ground} bold" if piece.owner else plain
    return face._replace(style=style, paper=style if piece.kind == legend.main_kind else plain)


def letter_of(legend: Legend, player: str) -> str:
    return legend.letters[legend.players.index(player)] if legend.letters else initials(player, legend.players)


def turned_down(face: Face) -> Face:
    """Dims a face-down piece that the player has seen."""
    dim = palette.TURNED_DOWN
    return face._replace(short=f"~{face.short}", style=dim, paper=dim, is_turned_down=True)


def initials(name: str, names: Iterable[str]) -> str:
    """Gives enough of the name to tell it from the others."""
    others = [other for other in names if other != name]
    tries = (name[:1], name[:1] + name[-1:], *(name[:size] for size in range(2, len(name))))
    for attempt, short in enumerate(tries):
        if all(short != (other[:1] + other[-1:] if attempt == 1 else other[: len(short)]) for other in others):
            return short
    return name


def described(figure: Figure | None) -> str:
    """Tells what lies on a cell, in words."""
    if figure is None or figure.piece.kind is None:
        return "empty" if figure is None else figure.name
    return figure.name if figure.piece.face_up else f"{figure.name} (face down)"

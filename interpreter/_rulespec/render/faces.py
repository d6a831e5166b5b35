"""How a piece looks: in a few characters, and as a card of three rows."""

from collections.abc import Iterable
from typing import NamedTuple

from _rulespec.model.figures import Figure
from _rulespec.model.scene import Legend
from _rulespec.render import palette
from rulespec.program.offsets import COMPASS

ARROWS = dict(zip(COMPASS, "↑↗→↘↓↙←↖", strict=True))


class Face(NamedTuple):
    """A piece's looks. `style` tells the owner. `paper`, inside a card's frame, tells any kind but the main one."""

    short: str
    rows: tuple[str, str, str]
    style: str
    paper: str
    arrows: tuple[str, ...] = ()
    is_turned_down: bool = False


BACK = Face("?", ("", "?", ""), palette.BACK, palette.BACK)


def face_of(legend: Legend, figure: Figure, holder: str | None = None) -> Face:
    """Dresses a piece. `holder` is the player whose zone it lies in: there it needs no owner's name."""
    piece, _, words, arrows, is_worded = figure[:5]
    if piece.kind is None:
        return BACK
    owner = piece.owner if piece.owner != holder and len(legend.players) > 1 else None
    has_letter = not is_worded and piece.shown != piece.kind
    tag = initials(owner, legend.players) if owner and not has_letter else ""
    if is_worded or has_letter:
        short = " ".join(words)
    else:
        is_only_kind = len(legend.kinds) == 1 and tag
        short = " ".join(["" if is_only_kind else initials(piece.kind, legend.kinds).upper(), *words[1:]]).strip()
    short += "".join(ARROWS[name] for name in arrows) + tag
    rows = (" ".join(words[:-1]), words[-1] if words else "", owner or "")
    if arrows:
        rows = ("", " ".join([*words, tag]).strip(), "")
    plain = palette.UNOWNED[legend.kinds.index(piece.kind) % len(palette.UNOWNED)]
    style = palette.player_style(legend.players, piece.owner) if piece.owner else plain
    return Face(short, rows, style, style if piece.kind == legend.main_kind else plain, arrows)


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
        return "empty" if figure is None else "face down"
    piece, _, words, arrows, is_worded = figure[:5]
    is_named = piece.kind in words or (is_worded and len(words) > 1)
    name = words if is_named else (piece.kind, *(words if is_worded else words[1:]))
    parts = [piece.owner, *name, "".join(ARROWS[arrow] for arrow in arrows), "" if piece.face_up else "(face down)"]
    return " ".join(part for part in parts if part)

"""How a piece looks: in a few characters, and as a card of three rows."""

from collections.abc import Iterable
from typing import NamedTuple

from _rulespec.model.pieces import Piece
from _rulespec.render import palette
from rulespec.program.components import Components, Kind

ARROWS = {
    "north": "↑",
    "northeast": "↗",
    "east": "→",
    "southeast": "↘",
    "south": "↓",
    "southwest": "↙",
    "west": "←",
    "northwest": "↖",
}


class Face(NamedTuple):
    """`style` tells the owner. `paper`, inside a card's frame, tells the kind, unless that is the first kind."""

    short: str
    rows: tuple[str, str, str]
    style: str
    paper: str
    arrows: tuple[str, ...] = ()
    is_turned_down: bool = False


BACK = Face("?", ("", "?", ""), palette.BACK, palette.BACK)


def face_of(components: Components, piece: Piece, holder: str | None = None) -> Face:
    """`holder` is the player whose zone it lies in: there it needs no owner's name."""
    if piece.kind is None:
        return BACK
    kind, players = components.kinds[piece.kind], [player.name for player in components.players]
    owner = piece.owner if piece.owner != holder and len(players) > 1 else None
    words, arrows = _words(components, kind, piece)
    has_letter = not kind.shown and piece.shown != kind.name
    tag = initials(owner, players) if owner and not has_letter else ""
    if kind.shown or has_letter:
        short = " ".join(words)
    else:
        is_only_kind = len(components.kinds) == 1 and tag
        short = " ".join(["" if is_only_kind else initials(kind.name, components.kinds).upper(), *words[1:]]).strip()
    short += "".join(ARROWS[name] for name in arrows) + tag
    rows = (" ".join(words[:-1]), words[-1] if words else "", owner or "")
    if arrows:
        rows = ("", " ".join([*words, tag]).strip(), "")
    plain = palette.UNOWNED[list(components.kinds).index(kind.name) % len(palette.UNOWNED)]
    style = palette.player_style(players, piece.owner) if piece.owner else plain
    is_main_kind = kind is next((each for each in components.kinds.values() if not each.neutral), None)
    return Face(short, rows, style, style if is_main_kind else plain, arrows)


def turned_down(face: Face) -> Face:
    """A face-down piece that the player has seen."""
    return face._replace(
        short=f"~{face.short}", style=palette.TURNED_DOWN, paper=palette.TURNED_DOWN, is_turned_down=True
    )


def _words(components: Components, kind: Kind, piece: Piece) -> tuple[list[str], tuple[str, ...]]:
    """The piece's text without its patterns, and the directions that those hold."""
    words, arrows = piece.shown.split(), list[str]()
    for name, field in kind.attributes.items():
        value = piece.attributes[name]
        if field.type.kind == "steps":
            written = "|".join(value) or "{}"
            words = " ".join(words).replace(written, "").split()
            arrows += value
        elif not kind.shown:
            words += [name] * value if isinstance(value, bool) else [] if value is None else [_written(value)]
        elif len(values := components.enums.get(field.type.name, ())) == 2 and value != values[field.default]:
            # Of two values, the one that is not the default is the exception, and should catch the eye.
            words = [f"★{word.upper()}" if word == value and len(word) > 3 else word for word in words]
    return words, tuple(arrows)


def _written(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def initials(name: str, names: Iterable[str]) -> str:
    """Enough of the name to tell it from the others."""
    others = [other for other in names if other != name]
    tries = (name[:1], name[:1] + name[-1:], *(name[:size] for size in range(2, len(name))))
    for attempt, short in enumerate(tries):
        if all(short != (other[:1] + other[-1:] if attempt == 1 else other[: len(short)]) for other in others):
            return short
    return name


def described(components: Components, piece: Piece | None) -> str:
    if piece is None or piece.kind is None:
        return "empty" if piece is None else "face down"
    kind = components.kinds[piece.kind]
    words, arrows = _words(components, kind, piece)
    is_named = kind.name in words or (kind.shown and len(words) > 1)
    name = words if is_named else [kind.name, *(words if kind.shown else words[1:])]
    parts = [piece.owner, *name, "".join(ARROWS[arrow] for arrow in arrows), "" if piece.face_up else "(face down)"]
    return " ".join(part for part in parts if part)

"""A piece with the words that draw it, so that no renderer has to look into the rules."""

import functools
from typing import NamedTuple

from _rulespec.engines.dealing import Front
from _rulespec.model.pieces import UNSEEN, Piece, piece_of
from rulespec.diagnostics import printable, shortened
from rulespec.program.components import Components, Kind
from rulespec.program.notation import write_value

LONGEST_LABEL = 80


class Figure(NamedTuple):
    """`label` tells the whole piece in one word. `words` leave out its patterns, whose directions are the `arrows`.

    It `is_worded` if the rule file says how it is `shown`.
    """

    piece: Piece
    label: str
    words: tuple[str, ...] = ()
    arrows: tuple[str, ...] = ()
    is_worded: bool = False


BACK = Figure(UNSEEN, "[?]")


@functools.lru_cache(maxsize=4096)
def figure_of(components: Components, front: Front, face_up: bool) -> Figure:
    """Words a piece. Raises RulesError if its kind's `shown` goes wrong."""
    kind, piece = front.kind_in(components), piece_of(components, front, face_up)
    return Figure(piece, _label(components, front, piece), *_words(components, kind, piece), bool(kind.shown))


def _label(components: Components, front: Front, piece: Piece) -> str:
    """Writes the owner and attributes wherever `shown` or the letter does not. Brackets mean face down."""
    kind, text = front.kind_in(components), piece.shown
    fields = zip(kind.attributes.values(), front.attributes, strict=True)
    changed = [write_value(components, field.type, value) for field, value in fields if value != field.default]
    if changed and not kind.shown:
        text += f"({','.join(changed)})"
    if piece.owner and (kind.shown or not kind.letters):
        text = f"{components.players[front.owner].spelling}:{text}"
    text = shortened(printable(text.replace(" ", "_")), LONGEST_LABEL)
    return text if piece.face_up else f"[{text}]"


def _words(components: Components, kind: Kind, piece: Piece) -> tuple[tuple[str, ...], tuple[str, ...]]:
    words, arrows = piece.shown.split(), list[str]()
    for name, field in kind.attributes.items():
        value = piece.attributes[name]
        if field.type.kind == "steps":
            words = " ".join(words).replace("|".join(value) or "{}", "").split()
            arrows += value
        elif kind.shown:
            if len(values := components.enums.get(field.type.name, ())) == 2 and value != values[field.default]:
                # Of two values, the one that is not the default is the exception, and should catch the eye.
                words = [f"★{word.upper()}" if word == value and len(word) > 3 else word for word in words]
        elif value is True:
            words.append(name)
        elif value is not None and value is not False:
            words.append(",".join(map(str, value)) if isinstance(value, tuple) else str(value))
    return tuple(words), tuple(arrows)

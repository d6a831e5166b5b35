"""A piece with the words that draw it, so that no renderer has to look into the rules."""

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from _rulespec.engines.dealing import Front
from _rulespec.model.pieces import UNSEEN, Piece, piece_of, type_of
from _rulespec.model.snapshot import Snapshot
from _rulespec.model.words import in_words
from rulespec.attachments import PICTURE
from rulespec.diagnostics import listed, printable, shortened
from rulespec.errors import RulesError
from rulespec.program.components import Components, Kind
from rulespec.program.evaluator import Evaluator
from rulespec.program.looks import Hole, Look
from rulespec.program.notation import write_value, write_word
from rulespec.program.types import NUMBER, PLAYER, SINGLES, Type

LONGEST_LABEL = 80


class Picture(NamedTuple):
    """A picture's file. It `tells_owner` if each player has their own."""

    path: Path
    tells_owner: bool


class Figure(NamedTuple):
    """`label` tells the whole piece in one word. `words` leave out its patterns, whose directions are the `arrows`.

    It `is_worded` if the rule file says how it is `shown`. `name` is the piece in a sentence, and `caption`
    what is written on it where it is drawn in its owner's colour. A die has `pips`.
    """

    piece: Piece
    label: str
    words: tuple[str, ...] = ()
    arrows: tuple[str, ...] = ()
    is_worded: bool = False
    name: str = ""
    caption: str = ""
    picture: Picture | None = None
    pips: int = 0


BACK = Figure(UNSEEN, "[?]", name="face down")


def figure_at(snapshot: Snapshot, cell: int, forgiving: bool = False) -> Figure:
    """Words the piece on a filled cell. If `forgiving`, a piece whose `shown` goes wrong is its kind."""
    components, front = snapshot.rules.components, snapshot.front_at(cell)
    if front is None:
        return _back(components, snapshot.glimpse_at(cell))
    try:
        return figure_of(components, front, snapshot.is_face_up(cell))
    except RulesError:
        if not forgiving:
            raise
        kind = front.kind_in(components).name
        return Figure(Piece(kind, None, {}, True, kind), f"{kind}?", name=kind, caption="?")


def _back(components: Components, glimpse: dict[str, int]) -> Figure:
    """Words an unseen piece. What has been shown of it is in its words alone, so that it is still drawn as a back."""
    typed = [(type_of(components, aspect), value) for aspect, value in glimpse.items()]
    words = tuple(write_word(components, *pair) for pair in typed)
    name = f"face down, {listed(in_words(components, *pair) for pair in typed)}"
    return Figure(UNSEEN, f"[?{','.join(words)}]", words, name=name, caption=" ".join(words)) if words else BACK


@functools.lru_cache(maxsize=4096)
def figure_of(components: Components, front: Front, face_up: bool) -> Figure:
    """Words a piece. Raises RulesError if its kind's `shown` goes wrong."""
    kind, piece = front.kind_in(components), piece_of(components, front, face_up)
    (words, arrows), picture = _words(components, kind, piece), _picture(components, front)
    is_die = [(field.type, field.domain) for field in kind.attributes.values()] == [(NUMBER, range(1, 7))]
    pips = front.attributes[0] if is_die and (kind.neutral or not (kind.shown or picture)) else 0
    name, caption = _name(components, front, piece), _caption(components, front, piece, bool(picture))
    label = _label(components, front, piece)
    return Figure(piece, label, words, arrows, bool(kind.shown), name, caption, picture, pips)


def _filled(
    components: Components, front: Front, keyword: str, write: Callable[[Components, Type, object], str]
) -> tuple[str, Look] | None:
    """Fills in the first of a kind's `called`, `marked` or `picture` texts that applies to the piece."""
    kind = front.kind_in(components)
    known = {"kind": front.kind, "owner": front.owner} | dict(zip(kind.attributes, front.attributes, strict=True))

    def value(look: Look, hole: Hole) -> object:
        bound = {var: known[name] for var, name in zip(hole.function.parameters, look.reads, strict=True)}
        return Evaluator().value(hole.function.body, bound)

    for look in components.looks.pieces.get((keyword, kind.name), ()):
        with suppress(RulesError):
            if look.condition is None or value(look, look.condition):
                parts = (p if isinstance(p, str) else write(components, p.type, value(look, p)) for p in look.parts)
                return "".join(parts), look
    return None


def _picture(components: Components, front: Front) -> Picture | None:
    with suppress(RulesError):
        if (found := _filled(components, front, "picture", write_value)) and (
            path := PICTURE.find(found[0], found[1].span)
        ):
            return Picture(path, "owner" in found[1].reads)
    return None


def _details(components: Components, front: Front) -> list[tuple[Type, str]]:
    """Words each attribute that has something to say."""
    fields = zip(front.kind_in(components).attributes.values(), front.attributes, strict=True)
    return [
        (
            field.type,
            field.name.replace("_", " ") if field.type.kind == "truth" else in_words(components, field.type, value),
        )
        for field, value in fields
        if field.type == NUMBER or (value >= 0 if field.type.kind in SINGLES else value)
    ]


def _name(components: Components, front: Front, piece: Piece) -> str:
    text, look = _filled(components, front, "called", in_words) or ("", None)
    if not text.strip():
        kind = components.looks.called(front.kind_in(components).name)
        text = " ".join([kind, *(words for _, words in _details(components, front))])
    if piece.owner and components.players[1:] and not (look and "owner" in look.reads):
        text = f"{in_words(components, PLAYER, front.owner)} {text}"
    return shortened(text.strip(), LONGEST_LABEL)


def _caption(components: Components, front: Front, piece: Piece, has_picture: bool) -> str:
    kind = front.kind_in(components)
    if found := _filled(components, front, "marked", functools.partial(write_value, spelled=True)):
        text = found[0]
    elif kind.shown:
        text = _spaced(kind, piece)
        for name in (name for name, field in kind.attributes.items() if field.type.kind == "steps"):
            text = text.replace("|".join(piece.attributes[name]) or "{}", "")
    else:
        owned = [each for each in components.kinds.values() if not each.neutral]
        # Beside one other kind, as a man beside a king, the first needs no letter.
        is_plain = has_picture or len(components.kinds) == 1 or (owned[:1] == [kind] and len(owned) <= 2)
        details = [words for type, words in _details(components, front) if type.kind != "steps"]
        text = " ".join(details if is_plain else [_initial(kind, owned), *details])
    return shortened(" ".join(text.split()), LONGEST_LABEL)


def _initial(kind: Kind, owned: list[Kind]) -> str:
    """Gives a kind's first letter; or its letter in position text, if kinds begin alike, as a king and a knight do."""
    initials = [each.spelling[0] for each in owned if not each.shown]
    return (kind.letters if kind.letters and len(set(initials)) < len(initials) else kind.spelling)[0].upper()


def _spaced(kind: Kind, piece: Piece) -> str:
    """Gives the text of `shown`, with spaces for the underscores in the names of its values."""
    names = (value for value in piece.attributes.values() if isinstance(value, str) and kind.shown)
    return functools.reduce(lambda text, name: text.replace(name, name.replace("_", " ")), names, piece.shown)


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
    words, arrows = _spaced(kind, piece).split(), list[str]()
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

"""A piece in plain values, as players see it."""

from typing import Any

import attrs

from _rulespec.engines.dealing import Front
from rulespec.program.components import Components, Kind
from rulespec.program.evaluator import Evaluator
from rulespec.program.notation import plain_value, write_wording
from rulespec.program.types import KIND, NOWHERE, PLAYER, Type


@attrs.frozen
class Piece:
    """What stands on a cell. In a view, a piece that the player has not seen has no `kind`, `owner` or `attributes`,
    but for those that they were shown alone.

    `shown` is how the rule file says to draw it, else its letter, else its kind; for an unseen piece, `?`.
    """

    kind: str | None
    owner: str | None
    attributes: dict[str, Any] = attrs.field(hash=False)
    face_up: bool
    shown: str


UNSEEN = Piece(None, None, {}, False, "?")


def type_of(components: Components, aspect: str) -> Type:
    return {"kind": KIND, "owner": PLAYER}.get(aspect) or components.attributes[aspect[1:]].type


def unseen_piece(components: Components, glimpse: dict[str, int]) -> Piece:
    known = {aspect: plain_value(components, type_of(components, aspect), it) for aspect, it in glimpse.items()}
    attributes = {aspect[1:]: value for aspect, value in known.items() if aspect[0] == "."}
    return Piece(known.get("kind"), known.get("owner"), attributes, False, "?") if known else UNSEEN


def letter_of(kind: Kind, owner: int) -> str:
    """Gives a piece's letter, or the empty text if it has none."""
    return kind.letters if kind.neutral else kind.letters[owner : owner + 1] if owner != NOWHERE else ""


def piece_of(components: Components, front: Front, face_up: bool) -> Piece:
    """Puts a front into words. Raises RulesError if its kind's `shown` goes wrong."""
    kind = front.kind_in(components)
    shown = letter_of(kind, front.owner) or kind.name
    if kind.shown:
        wording, function = kind.shown
        values = Evaluator().value(function.body, dict(zip(function.parameters, front.attributes, strict=True)))
        shown = write_wording(components, wording, values, spelled=True)
    fields = zip(kind.attributes.values(), front.attributes, strict=True)
    attributes = {field.name: plain_value(components, field.type, value) for field, value in fields}
    owner = None if front.owner == NOWHERE else components.players[front.owner].name
    return Piece(kind.name, owner, attributes, face_up, shown)

"""The piece on a cell: as the numbers that describe it, and as users see it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from rulespec.diagnostics import shortened
from rulespec.errors import PositionError
from rulespec.program.components import FACE_DOWN, FILLED, Components, Kind
from rulespec.program.evaluator import Evaluator
from rulespec.program.notation import cell_name, plain_value, write_wording
from rulespec.program.types import NOWHERE


@attrs.frozen
class Piece:
    """In a view, a piece that the player has not seen has no `kind`, `owner` or `attributes`.

    `shown` is how the rule file says to draw it, else its letter, else its kind; for an unseen piece, `?`.
    """

    kind: str | None
    owner: str | None
    attributes: dict[str, Any] = attrs.field(hash=False)
    face_up: bool
    shown: str


UNSEEN = Piece(None, None, {}, False, "?")


class Identity(NamedTuple):
    """What a face-down piece hides. The kind is its slot in the state."""

    kind: int
    owner: int
    attributes: tuple[int, ...]


def kind_of(components: Components, identity: Identity) -> Kind:
    return next(kind for kind in components.kinds.values() if kind.slot == identity.kind)


def identity_at(components: Components, data: Sequence[Any], cell: int) -> Identity | None:
    if not data[FILLED] >> cell & 1:
        return None
    kind = next(kind for kind in components.kinds.values() if data[kind.slot] >> cell & 1)
    owners = (seat for seat, slot in enumerate(components.per_player(components.owners)) if data[slot] >> cell & 1)
    return Identity(
        kind.slot, next(owners, NOWHERE), tuple(data[field.slot + cell] for field in kind.attributes.values())
    )


def put_identity(components: Components, state: list[Any], cell: int, identity: Identity) -> None:
    """Leaves alone which way up the piece lies, and who has seen it."""
    bit = 1 << cell
    for slot in (*components.per_player(components.owners), *(kind.slot for kind in components.kinds.values())):
        state[slot] &= ~bit
    for field in components.attributes.values():
        state[field.slot + cell] = 0
    state[FILLED] |= bit
    state[identity.kind] |= bit
    if identity.owner != NOWHERE:
        state[components.owners + identity.owner] |= bit
    for field, value in zip(kind_of(components, identity).attributes.values(), identity.attributes, strict=True):
        state[field.slot + cell] = value


def letter_of(kind: Kind, owner: int) -> str:
    """Empty if it has none."""
    return kind.letters if kind.neutral else kind.letters[owner : owner + 1] if owner != NOWHERE else ""


def piece_at(components: Components, data: Sequence[Any], cell: int) -> Piece | None:
    identity = identity_at(components, data, cell)
    if identity is None:
        return None
    kind = kind_of(components, identity)
    shown = letter_of(kind, identity.owner) or kind.name
    if kind.shown:
        wording, function = kind.shown
        values = Evaluator().value(function.body, dict(zip(function.parameters, identity.attributes, strict=True)))
        shown = write_wording(components, wording, values, spelled=True)
    fields = zip(kind.attributes.values(), identity.attributes, strict=True)
    attributes = {field.name: plain_value(components, field.type, value) for field, value in fields}
    owner = None if identity.owner == NOWHERE else components.players[identity.owner].name
    return Piece(kind.name, owner, attributes, not data[FACE_DOWN] >> cell & 1, shown)


def cells_by_name(components: Components) -> dict[str, int]:
    """Holes too. The slots of a `per player` zone have their player's name in front."""
    return {cell_name(components, cell): cell for cell in range(components.cell_count)}


def find_cell(cells: dict[str, int], name: str, player: str) -> int:
    """A slot without a player's name in front is that player's."""
    text = str(name).strip()
    for spelling in (text, f"{player}.{text}", text.lower()):
        if spelling in cells:
            return cells[spelling]
    names = list(cells)
    extent = f"they go from {names[0]} to {names[-1]}" if names else "it has no board and no zones"
    raise PositionError(f"this game has no cell called `{shortened(text)}`; {extent}")

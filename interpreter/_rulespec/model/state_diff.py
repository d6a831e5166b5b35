"""Compares positions of two sets of rules, by the names that both use. A field that only one has is left out."""

from collections.abc import Iterator
from operator import itemgetter

from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from rulespec.diagnostics import listed
from rulespec.errors import RulesError
from rulespec.program.notation import plain_value
from rulespec.program.schema import Shape, StateField, Use

SCORE = "another score"


class StateDiff:
    def __init__(self, old: Rules, new: Rules) -> None:
        ours, theirs = _compared(old), _compared(new)
        shared = [(field, theirs[name]) for name, field in ours.items() if name in theirs]
        self._getters = None
        if (old.players, old.topology.cells) == (new.players, new.topology.cells) and _encode_alike(old, new, shared):
            runs = ([field.run for field in side] for side in zip(*shared, strict=True))
            self._getters = [itemgetter(*slices) for slices in runs]

    def difference(self, old: Position, new: Position) -> str | None:
        """Names the first difference, in words that follow "the new rules give"."""
        is_alike = self._getters and self._getters[0](old.data) == self._getters[1](new.data)
        if not is_alike and (found := next(_differences(old, new), None)):
            return found
        return SCORE if old.over and _first_terms(old) != _first_terms(new) else None


def _compared(rules: Rules) -> dict[tuple[str, Shape, bool], StateField]:
    """Keys the fields so that no var, attribute or kind is taken for a built-in field of the same name."""
    return {(f.name, f.shape, bool(f.declared)): f for f in rules.schema.fields if Use.DIFF in f.uses}


def _encode_alike(old: Rules, new: Rules, shared: list[tuple[StateField, StateField]]) -> bool:
    """Tells whether equal numbers in the fields that they share mean the same."""
    one, other = old.components, new.components
    lists = [(list(one.kinds), list(other.kinds))]
    lists += [(list(values), list(other.enums.get(name, values))) for name, values in one.enums.items()]
    return (
        one.grid.cells == other.grid.cells
        and (one.unseen is None) == (other.unseen is None)
        and all(a[: len(b)] == b[: len(a)] for a, b in lists)
        and all((a.type, a.per_player) == (b.type, b.per_player) for a, b in shared)
    )


def _differences(old: Position, new: Position) -> Iterator[str]:
    one, other = old.rules.topology, new.rules.topology
    if old.rules.players != new.rules.players:
        yield "other players"
    if (one.grid.width, one.grid.cells) != (other.grid.width, other.grid.cells):
        yield "another board"
    if cells := [name for name in one.cells | other.cells if _changed(_piece(old, name), _piece(new, name))]:
        yield f"another position, at {listed(cells, most=8)}"
    if names := _changed(old.variables, new.variables):
        yield f"another value of {listed(f'`{name}`' for name in names)}"
    if old.results != new.results:
        yield f"another result: {new.standing}, instead of {old.standing}"
    if (old.player, old.retired) != (new.player, new.retired):
        yield "another order of play"


def _changed(old: dict[str, object], new: dict[str, object]) -> list[str]:
    return [name for name, value in old.items() if new.get(name, value) != value]


def _piece(position: Position, name: str) -> dict[str, object]:
    components, cell = position.rules.components, position.rules.topology.cells.get(name)
    if cell is None or not (front := position.front_at(cell)):
        return {"~kind": None}
    kind = front.kind_in(components)
    fields = zip(kind.attributes.values(), front.attributes, strict=True)
    return {
        "~kind": kind.name,
        "~owner": front.owner,
        "~up": position.is_face_up(cell),
        "~unseen": [position.unseen_by(seat) >> cell & 1 for seat in range(len(components.players))],
        **{field.name: plain_value(components, field.type, value) for field, value in fields},
    }


def _first_terms(position: Position) -> list[int] | None:
    """Works out each player's first term of the score. The later ones only break ties, which the result shows."""
    rules, seats = position.rules, range(len(position.rules.players))
    try:
        return [rules.engine.evaluate(term, position.data, seat) for term in rules.program.score[:1] for seat in seats]
    except RulesError:
        return None

"""Compares states of two sets of rules, by the names that both use. A var or attribute of only one is left out."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from _rulespec.engines.plain.runtime import Data
from _rulespec.model import pieces
from _rulespec.model.history import Chapter
from _rulespec.model.observation import unseen_by
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.render.captions import standing
from rulespec.diagnostics import listed
from rulespec.errors import RulesError
from rulespec.program.components import ASKED, DRAWN, FACE_DOWN, FILLED, RETIRED, WINNERS, Components
from rulespec.program.notation import plain_value

SCORE = "another score"


class StateDiff:
    def __init__(self, old: Game, new: Game) -> None:
        self.old, self.new = old, new
        one, other = old._program.components, new._program.components
        self._getters = None
        if old.players == new.players and old._cells == new._cells and _encode_alike(one, other):
            self._getters = itemgetter(*_shared_slots(one, other)), itemgetter(*_shared_slots(other, one))

    def difference(self, old: Data, new: Data) -> str | None:
        """In words that follow "the new rules give"."""
        if not (self._getters and self._getters[0](old) == self._getters[1](new)):
            found = next(
                self._differences(State(self.old, old, Chapter(), None), State(self.new, new, Chapter(), None)), None
            )
            if found:
                return found
        if old[ASKED] < 0 and _first_terms(self.old, old) != _first_terms(self.new, new):
            return SCORE
        return None

    def _differences(self, old: State, new: State) -> Iterator[str]:
        one, other = self.old._program.components, self.new._program.components
        if self.old.players != self.new.players:
            yield "other players"
        if (one.grid.width, one.grid.cells) != (other.grid.width, other.grid.cells):
            yield "another board"
        names = {**self.old._cells, **self.new._cells}
        if cells := [name for name in names if not _same_piece(_piece(old, name), _piece(new, name))]:
            yield f"another position, at {listed(cells, most=8)}"
        ours, theirs = old.variables, new.variables
        if changed := [f"`{name}`" for name in ours if ours[name] != theirs.get(name, ours[name])]:
            yield f"another value of {listed(changed)}"
        if old.results != new.results:
            was, now = standing(self.old.players, old._data), standing(self.new.players, new._data)
            yield f"another result: {now}, instead of {was}"
        if old.player != new.player or old._data[RETIRED] != new._data[RETIRED]:
            yield "another order of play"


def _encode_alike(one: Components, other: Components) -> bool:
    """Whether equal numbers in their states mean the same."""
    lists = [(list(one.kinds), list(other.kinds))]
    lists += [(list(values), list(other.enums.get(name, values))) for name, values in one.enums.items()]
    fields = [(one.variables, other.variables), (one.attributes, other.attributes)]
    return (
        one.grid.cells == other.grid.cells
        and (one.unseen is None) == (other.unseen is None)
        and all(a[: len(b)] == b[: len(a)] for a, b in lists)
        and all((a[n].type, a[n].per_player) == (b[n].type, b[n].per_player) for a, b in fields for n in a if n in b)
    )


def _shared_slots(own: Components, other: Components) -> list[int | slice]:
    slots: list[int | slice] = [ASKED, WINNERS, DRAWN, RETIRED, FILLED, FACE_DOWN]
    slots += [*own.per_player(own.owners), *own.per_player(own.unseen)]
    slots += [kind.slot for name, kind in own.kinds.items() if name in other.kinds]
    for name in sorted(own.variables.keys() & other.variables.keys()):
        slots += own.slots_of(own.variables[name])
    for name in sorted(own.attributes.keys() & other.attributes.keys()):
        slots.append(slice(own.attributes[name].slot, own.attributes[name].slot + own.cell_count))
    return slots


def _piece(state: State, name: str) -> dict[str, Any]:
    game, data, cell = state.game, state._data, state.game._cells.get(name)
    components = game._program.components
    identity = None if cell is None else pieces.identity_at(components, data, cell)
    if cell is None or identity is None:
        return {"~kind": None}
    kind = pieces.kind_of(components, identity)
    fields = zip(kind.attributes.values(), identity.attributes, strict=True)
    return {
        "~kind": kind.name,
        "~owner": identity.owner,
        "~down": data[FACE_DOWN] >> cell & 1,
        "~unseen": [unseen_by(components, data, seat) >> cell & 1 for seat in range(len(game.players))],
        **{field.name: plain_value(components, field.type, value) for field, value in fields},
    }


def _same_piece(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return all(other.get(key, value) == value for key, value in one.items())


def _first_terms(game: Game, data: Data) -> list[int] | None:
    """The later terms only break ties, which the result shows."""
    try:
        terms, seats = game._program.score[:1], range(len(game.players))
        return [game._engine.evaluate(term, data, seat) for term in terms for seat in seats]
    except RulesError:
        return None

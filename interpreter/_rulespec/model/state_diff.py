"""Compares positions of two sets of rules, by the names that both use. A field that only one has is left out.

Differences are of three kinds. Say that a variant pays 2 coins for a capture where its parent paid 1. After a capture
the var `coins` differs, which is BOOKKEEPING. If coins count at the end, the SCORES differ. If they buy a piece or
decide who wins, so does PLAY.
"""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from rulespec.diagnostics import listed
from rulespec.errors import RulesError
from rulespec.program.notation import names_of, write_value
from rulespec.program.schema import Shape, StateField, Use
from rulespec.program.types import CELL, PLAYER, Type

# The kinds of difference, the weightiest first.
KINDS = PLAY, SCORES, BOOKKEEPING = "play", "scores", "bookkeeping"
CELLS_NAMED = 8


class Difference(NamedTuple):
    """`words` follow "the new rules give". `facts` tell what a drawing may not show."""

    kind: str
    words: str
    facts: Mapping[str, str] = {}


class Slots(NamedTuple):
    """Slots of one side's states. Those of vars and attributes are `bookkeeping`."""

    play: tuple[int, ...]
    bookkeeping: tuple[int, ...]


class StateDiff:
    """`told_by_slots` holds the kinds in which two positions cannot differ while their alike slots are equal."""

    def __init__(self, old: Rules, new: Rules) -> None:
        ours, theirs = _compared(old), _compared(new)
        self._alike: dict[str, list[tuple[StateField, StateField]]] = {PLAY: [], BOOKKEEPING: []}
        self.told_by_slots = {PLAY, BOOKKEEPING} if _have_like_pieces(old, new) else {BOOKKEEPING}
        for one, other in ((field, theirs[key]) for key, field in ours.items() if key in theirs):
            kind = BOOKKEEPING if one.declared else PLAY
            if _encode_alike(old, new, one, other):
                self._alike[kind].append((one, other))
            else:
                self.told_by_slots.discard(kind)
        self._runs = {kind: [(a.run, b.run) for a, b in self._alike[kind]] for kind in self.told_by_slots}

    def alike_slots(self) -> tuple[Slots, Slots]:
        """Gives the old rules' slots and the new rules', in matching order, where equal numbers mean the same."""

        def slots(kind: str, side: int) -> tuple[int, ...]:
            return tuple(slot for pair in self._alike[kind] for slot in pair[side].slots)

        return Slots(slots(PLAY, 0), slots(BOOKKEEPING, 0)), Slots(slots(PLAY, 1), slots(BOOKKEEPING, 1))

    def weightiest(self, old: Position, new: Position, kinds: Container[str] = KINDS) -> Difference | None:
        """Finds the weightiest difference that is of one of those kinds."""
        for kind, find in ((PLAY, _in_play), (SCORES, _in_scores), (BOOKKEEPING, _in_bookkeeping)):
            runs = self._runs.get(kind)
            may_differ = kind in kinds and (
                runs is None or old.over or any(old.data[a] != new.data[b] for a, b in runs)
            )
            if may_differ and (found := next(find(old, new), None)):
                return found
        return None

    def difference(self, old: Position, new: Position) -> str | None:
        """Names the weightiest difference, in words that follow "the new rules give"."""
        found = self.weightiest(old, new)
        return found.words if found else None


def _compared(rules: Rules) -> dict[tuple[str, Shape, bool], StateField]:
    """Keys the fields so that no var, attribute or kind is taken for a built-in field of the same name."""
    return {(f.name, f.shape, bool(f.declared)): f for f in rules.schema.fields if Use.DIFF in f.uses}


def _have_like_pieces(old: Rules, new: Rules) -> bool:
    """Tells whether any difference between pieces shows in a field that both have."""
    one, other = set(old.components.kinds), set(new.components.kinds)
    return (one <= other or other <= one) and (old.components.unseen is None) == (new.components.unseen is None)


def _encode_alike(old: Rules, new: Rules, one: StateField, other: StateField) -> bool:
    """Tells whether equal numbers in a field that they share mean the same."""
    keys = [field.keys and (field.keys.type, field.keys.members) for field in (one, other)]
    if (one.type, one.per_player, keys[0]) != (other.type, other.per_player, keys[1]):
        return False
    types = [one.type, *([one.keys.type] if one.keys else [])]
    if one.per_player or not one.declared:
        types.append(PLAYER)
    if one.shape != Shape.VALUE:
        types.append(CELL)
    if one.shape == Shape.ARRAY:
        kinds = [(kind, new.components.kinds.get(name, kind)) for name, kind in old.components.kinds.items()]
        if any((one.name in a.attributes) != (one.name in b.attributes) for a, b in kinds):
            return False
    return all(_number_alike(old, new, type) for type in types)


def _number_alike(old: Rules, new: Rules, type: Type) -> bool:
    """Tells whether both give the values of a type the same numbers. One may have more kinds, or enum values."""
    if type.member:
        return _number_alike(old, new, type.member)
    if type.kind in ("enum", "kind"):
        return all(a == b for a, b in zip(*(names_of(r.components, type) for r in (old, new)), strict=False))
    if type == CELL:
        return _board(old) == _board(new) and old.topology.cells == new.topology.cells
    return type != PLAYER or old.players == new.players


def _board(rules: Rules) -> tuple[int, int]:
    return rules.topology.grid.width, rules.topology.grid.cells


def _in_play(old: Position, new: Position) -> Iterator[Difference]:
    if old.rules.players != new.rules.players:
        yield Difference(PLAY, "other players")
    if _board(old.rules) != _board(new.rules):
        yield Difference(PLAY, "another board")
    if cells := [name for name in _cells(old, new) if _piece(old, name) != _piece(new, name)]:
        seers = {
            name: [_seers(each, each.rules.topology.cells.get(name)) for each in (old, new)]
            for name in cells[:CELLS_NAMED]
        }
        facts = {f"{name} is seen by": f"{b}, instead of {a}" for name, (a, b) in seers.items() if a and b and a != b}
        yield Difference(PLAY, f"another position, at {listed(cells, most=CELLS_NAMED)}", facts)
    if old.results != new.results:
        yield Difference(PLAY, f"another result: {new.standing}, instead of {old.standing}")
    elif old.over and (old.rules.program.has_payoff or new.rules.program.has_payoff) and _paid(old) != _paid(new):
        yield Difference(PLAY, f"another payoff: {_paid(new)}, instead of {_paid(old)}")
    if (old.player, old.retired) != (new.player, new.retired):
        yield Difference(PLAY, "another order of play")


def _paid(position: Position) -> str:
    payoffs = first_terms(position) if position.rules.program.has_payoff else position.payoffs
    return listed(f"{payoff} for {player}" for player, payoff in (payoffs or {}).items()) or "an error"


def _in_scores(old: Position, new: Position) -> Iterator[Difference]:
    if old.over and first_terms(old) != first_terms(new):
        yield Difference(SCORES, "another score")


def _in_bookkeeping(old: Position, new: Position) -> Iterator[Difference]:
    names, facts = _changed(old.variables, new.variables), {}
    for cell in _cells(old, new):
        before, after = _attributes(old, cell), _attributes(new, cell)
        for name in _changed(before, after):
            facts[f"{cell}.{name}"] = f"{after[name]}, instead of {before[name]}"
    if names or facts:
        quoted = listed([f"`{name}`" for name in (*names, *facts)], most=CELLS_NAMED)
        yield Difference(BOOKKEEPING, f"another value of {quoted}", dict(list(facts.items())[:CELLS_NAMED]))


def differing_cells(one: Position, other: Position) -> list[str]:
    """Names the cells whose pieces differ in any way."""
    return [
        name
        for name in _cells(one, other)
        if _piece(one, name) != _piece(other, name) or _changed(_attributes(one, name), _attributes(other, name))
    ]


def first_terms(position: Position) -> dict[str, int] | None:
    """Works out each player's first term of the score. The later ones only break ties, which the result shows."""
    rules = position.rules
    try:
        return {
            player: int(rules.engine.evaluate(term, position.data, seat))
            for term in rules.program.score[:1]
            for seat, player in enumerate(rules.players)
        }
    except RulesError:
        return None


def _cells(old: Position, new: Position) -> Mapping[str, int]:
    """Gives the cells of both by name, but for the slots of covered pieces: those count toward their stacks."""
    topologies = ((each.rules.topology, each.rules.components.stacks) for each in (old, new))
    return {
        name: cell for it, stacks in topologies for name, cell in it.cells.items() if not stacks or cell < stacks.first
    }


def _changed(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [name for name, value in old.items() if _unordered(new.get(name, value)) != _unordered(value)]


def _unordered(value: object) -> object:
    """Forgets the order of a set's members, which is only that of their declaration."""
    if isinstance(value, dict):
        return {player: _unordered(each) for player, each in value.items()}
    return set(value) if isinstance(value, tuple) else value


def _piece(position: Position, name: str) -> tuple[object, ...]:
    cell = position.rules.topology.cells.get(name)
    return tuple(
        (front.kind_in(position.rules.components).name, front.owner, position.is_face_up(each), _seers(position, each))
        for each in ([] if cell is None else [cell, *position.covered.get(cell, ())])
        if (front := position.front_at(each))
    )


def _seers(position: Position, cell: int | None) -> str:
    """Names the players who have seen the piece on a cell, if it holds one."""
    players = position.rules.players
    if cell is None or not position.filled >> cell & 1:
        return ""
    return " and ".join(p for seat, p in enumerate(players) if not position.unseen_by(seat) >> cell & 1) or "nobody"


def _attributes(position: Position, name: str) -> dict[str, str]:
    components, cell = position.rules.components, position.rules.topology.cells.get(name)
    if cell is None or not (front := position.front_at(cell)):
        return {}
    fronts = filter(None, [front, *map(position.front_at, position.covered.get(cell, ()))])
    return {
        field.name + f" at depth {depth}" * (depth > 0): write_value(components, field.type, value)
        for depth, each in enumerate(fronts)
        for field, value in zip(each.kind_in(components).attributes.values(), each.attributes, strict=True)
    }

"""Steps as users see them: their text, name and choices."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any

import attrs

from _rulespec.engines.plain.engine import Engine, pairs
from _rulespec.engines.plain.runtime import Candidate, Data
from rulespec.errors import mistake
from rulespec.program import code
from rulespec.program.components import ASKED, CURRENT_MOVE
from rulespec.program.graph import SKIPPED, TAKEN
from rulespec.program.notation import plain_value, write_value, write_wording
from rulespec.program.types import CELL

MOST_REMEMBERED = 100_000


@attrs.define(eq=False, repr=False)
class Spelling:
    """What a step is called. `parts` are the plain names of its choices, whatever `written` and `as` say."""

    text: str
    name: str
    parts: tuple[str, ...]
    choices: dict[str, Any]
    candidate: Candidate
    has_given: bool


class Move:
    """One legal step. `str(move)` is its text."""

    __slots__ = ("_givens", "_spelling", "_text")

    def __init__(self, spelling: Spelling, givens: "Givens | dict[str, tuple[Any, ...]] | None" = None) -> None:
        self._spelling = spelling
        self._text = spelling.text
        self._givens = givens

    @property
    def name(self) -> str:
        """The move that it belongs to. Outside a turn: the rule that asks, or "play"."""
        return self._spelling.name

    @property
    def choices(self) -> dict[str, Any]:
        """What each `choose` picked, by the name in the rule file."""
        return dict(self._spelling.choices)

    @property
    def given(self) -> dict[str, tuple[Any, ...]]:
        """For each `given`, every member that allows this step."""
        if isinstance(self._givens, Givens):
            return self._givens.members(self)
        return dict(self._givens or {})

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self._text}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and (self._text, self.name) == (other._text, other.name)

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (self._spelling, self.given)


def by_text(moves: list[Move]) -> dict[str, Move]:
    return {move._text: move for move in moves}


class Givens:
    """The members behind one position's steps. They are slow to list, so that waits until someone asks."""

    __slots__ = ("_data", "_namer", "_ways")

    def __init__(self, namer: "Namer", data: Data) -> None:
        self._namer, self._data = namer, data
        self._ways: dict[tuple[Any, ...], list[Candidate]] | None = None

    def ways(self, move: Move) -> list[Candidate]:
        """The step, once for each value of its `given`s."""
        engine = self._namer.engine
        if self._ways is None:
            self._ways = {}
            for way in engine.every_way(self._data):
                self._ways.setdefault(engine.without_givens(way)[1::2], []).append(way)
        return self._ways[engine.without_givens(move._spelling.candidate)[1::2]]

    def members(self, move: Move) -> dict[str, tuple[Any, ...]]:
        engine, found = self._namer.engine, dict[str, dict[Any, None]]()
        for index, answer in (pair for way in self.ways(move) for pair in pairs(way)):
            if isinstance(choice := engine.nodes[index].action, code.Choose) and choice.given:
                member = plain_value(engine.program.components, choice.type, answer, self._data[ASKED])
                found.setdefault(choice.var.name, {})[member] = None
        return {name: tuple(members) for name, members in found.items()}

    def spellings(self, move: Move) -> list[tuple[str, ...]]:
        """Its parts with the `given`s written in."""
        return [tuple(text for text, _ in self._namer.parts(way, self._data[ASKED], True)) for way in self.ways(move)]


@attrs.define
class _Known:
    """Steps that have been spelled. One with a `given` is only a pattern, since its members depend on the position."""

    moves: dict[Candidate, Move] = attrs.Factory(dict)
    texts: set[str] = attrs.Factory(set)
    has_givens: bool = False


class Namer:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.components = engine.program.components
        self._shortcuts = {node.shortcut for node in engine.nodes}
        self._known = defaultdict[tuple[int, int], _Known](_Known)

    def moves(self, data: Data) -> dict[str, Move]:
        """The legal steps, by their text."""
        return by_text(self.listed(data))

    def listed(self, data: Data) -> list[Move]:
        candidates, known = self.engine.candidates(data), self._known[data[ASKED], data[CURRENT_MOVE]]
        try:
            moves = list(map(known.moves.__getitem__, candidates))
        except KeyError:
            self._learn(known, candidates, data)
            moves = list(map(known.moves.__getitem__, candidates))
        givens = Givens(self, data)
        if len(known.texts) < len(known.moves) and len({move._text for move in moves}) < len(moves):
            return list(self._told_apart([move._spelling for move in moves], givens).values())
        if known.has_givens:
            return [Move(move._spelling, givens) if move._spelling.has_given else move for move in moves]
        return moves

    def _learn(self, known: _Known, candidates: list[Candidate], data: Data) -> None:
        if len(known.moves) > MOST_REMEMBERED:
            known.moves.clear()
            known.texts.clear()
        for candidate in candidates:
            if candidate not in known.moves:
                spelling = self.spell(candidate, data)
                known.moves[candidate] = Move(spelling)
                known.texts.add(spelling.text)
                known.has_givens |= spelling.has_given

    def _told_apart(self, spellings: list[Spelling], givens: Givens) -> dict[str, Move]:
        alike = Counter(spelling.text for spelling in spellings)
        moves: dict[str, Move] = {}
        for spelling in spellings:
            text = f"{spelling.name}:{spelling.text}" if alike[spelling.text] > 1 else spelling.text
            if text in moves:
                rules = [rule.span for rule in self.engine.program.moves if rule.name == spelling.name]
                span = rules[0] if rules else self.engine.program.span_of(spelling.candidate[0])
                message = f"two steps of `{spelling.name}` both read `{spelling.text}`"
                raise mistake(span, message, "write every choice into its text, or make one a `given`")
            moves[text] = Move(attrs.evolve(spelling, text=text), givens if spelling.has_given else None)
        return moves

    def spell(self, candidate: Candidate, data: Data) -> Spelling:
        me, nodes, rules = data[ASKED], self.engine.nodes, self.engine.program.moves
        first = nodes[candidate[0]]
        is_first_step = isinstance(first.action, code.Turn)
        move = candidate[1] if is_first_step else data[CURRENT_MOVE]
        name = rules[move].name if move >= 0 else first.routine.name if first.routine else "play"
        parts = self.parts(candidate, me)
        text = "".join(
            part + _separator(is_cell, after) for (part, is_cell), (after, _) in pairwise([*parts, ("", False)])
        )
        choices, has_given = {}, False
        for index, answer in pairs(candidate):
            action = nodes[index].action
            has_given |= index in self._shortcuts or self.engine.is_given(index)
            if isinstance(action, code.Label) and not action.of_choice:
                text = write_wording(self.components, action.wording, answer, me, spelled=True).strip()
            elif isinstance(action, code.Choose) and not action.given:
                choices[action.var.name] = plain_value(self.components, action.type, answer, me)
        text = text or (name if is_first_step else "yes")
        plain = tuple(part for part, _ in self.parts(candidate, me, as_written=False))
        return Spelling(text, name, plain, choices, candidate, has_given)

    def parts(
        self, candidate: Candidate, me: int, with_givens: bool = False, as_written: bool = True
    ) -> list[tuple[str, bool]]:
        """The text of each choice, and whether it is a cell of the board."""
        parts: list[tuple[str, bool]] = []
        says_yes = False
        for index, answer in pairs(candidate):
            action = self.engine.nodes[index].action
            if isinstance(action, code.Choose) and (with_givens or not action.given):
                is_cell = action.type == CELL and answer < self.components.grid.size
                parts.append((write_value(self.components, action.type, answer, me, as_written), is_cell))
                says_yes = False
            elif isinstance(action, code.Label) and action.of_choice and as_written:
                parts[-1] = write_wording(self.components, action.wording, answer, me, spelled=True).strip(), False
            elif isinstance(action, code.May):
                says_yes = answer == TAKEN or (says_yes and answer != SKIPPED)
                parts += [("skip", False)] * (answer == SKIPPED)
        return parts + [("yes", False)] * says_yes


def _separator(after_cell: bool, following: str) -> str:
    return "" if not following or (after_cell and following[0].isalpha()) else ":"

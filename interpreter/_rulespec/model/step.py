"""Steps as players know them: their text, their name and what they choose."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import attrs

from _rulespec.engines.candidates import Answer, Candidate, answers, chosen, last_node, move_of, without_givens
from _rulespec.engines.protocol import Engine
from _rulespec.engines.step_text import name_of, parts_of, read_alike, text_of
from rulespec.program import code
from rulespec.program.masks import members
from rulespec.program.notation import plain_value
from rulespec.program.schema import Data
from rulespec.program.slots import ASKED, CURRENT_MOVE
from rulespec.program.types import CELL, CELLS

MOST_REMEMBERED = 100_000
_NO_CELLS = frozenset[int]()


@attrs.define(unsafe_hash=True)
class Step:
    """The choices that a player makes in one go. Two are equal when they read alike and belong to the same move.

    `parts` are the plain names of the choices, whatever `written` and `as` say. `cells` are the ones that it chooses.
    """

    text: str
    name: str
    parts: tuple[str, ...] = attrs.field(eq=False)
    choices: dict[str, object] = attrs.field(eq=False)
    cells: frozenset[int] = attrs.field(eq=False)
    candidate: Candidate = attrs.field(eq=False)
    has_given: bool = attrs.field(eq=False)
    # The same steps come up in position after position, so the public API makes its object once and leaves it here.
    wrapper: Any = attrs.field(default=None, init=False, eq=False)

    @property
    def sort(self) -> tuple[str, int]:
        """Its move and the last question that it answers, so that `skip` is a sort of its own."""
        return self.name, last_node(self.candidate)

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[object, ...]:
        return Step, (self.text, self.name, self.parts, self.choices, self.cells, self.candidate, self.has_given)


class Givens:
    """The members that allow one position's steps. They are slow to list, so that waits until someone asks."""

    __slots__ = ("_data", "_namer", "_ways")

    def __init__(self, namer: "Namer", data: Data) -> None:
        self._namer, self._data = namer, data
        self._ways: dict[Candidate, list[Candidate]] | None = None

    def ways(self, step: Step) -> list[Candidate]:
        """Lists the step once for each value of its `given`s."""
        if not step.has_given:
            return [step.candidate]
        if self._ways is None:
            self._ways = defaultdict(list)
            for way in self._namer.engine.every_way(self._data):
                self._ways[self._namer.split(way, self._data[ASKED])[0]].append(way)
        return self._ways[self._namer.split(step.candidate, self._data[ASKED])[0]]

    def members(self, step: Step) -> dict[str, tuple[object, ...]]:
        """Gives, for each `given`, every member that allows the step."""
        found = defaultdict[str, dict[object, None]](dict)
        for way in self.ways(step):
            for name, member in self._namer.split(way, self._data[ASKED])[1]:
                found[name][member] = None
        return {name: tuple(its) for name, its in found.items()}

    def spellings(self, step: Step) -> Iterator[tuple[str, ...]]:
        """Yields the step's parts with its `given`s written in, in each way."""
        program, me = self._namer.program, self._data[ASKED]
        for way in self.ways(step) if step.has_given else ():
            yield tuple(part.text for part in parts_of(program, chosen(program, way), me, with_givens=True))


@attrs.define
class _Known:
    """The steps that have been named for one player within one move, and their texts."""

    steps: dict[Candidate, Step] = attrs.Factory(dict)
    texts: set[str] = attrs.Factory(set)


def _cells_in(answered: list[Answer]) -> frozenset[int]:
    cells = set[int]()
    for _, question, value in answered:
        if isinstance(question, code.Choose) and not question.given and question.type in (CELL, CELLS):
            cells.update([value] if question.type == CELL else members(value))
    return frozenset(cells) if cells else _NO_CELLS


class Namer:
    """Turns an engine's candidates into steps, and remembers them."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.program = engine, engine.program
        self._shortcuts = {node.shortcut for node in self.program.graph.nodes}
        # Whether a choice can read otherwise than by its plain name.
        self._respells = any(
            isinstance(action, code.Label)
            or (isinstance(action, code.Choose) and action.type.kind not in ("number", "cell", "offset"))
            for action in (node.action for node in self.program.graph.nodes)
        )
        self._known = defaultdict[tuple[int, int], _Known](_Known)
        self.cells_of = functools.lru_cache(1 << 16)(self._cells_of)
        self.split = functools.lru_cache(1 << 16)(self._split)

    def _cells_of(self, candidate: Candidate) -> frozenset[int]:
        return _cells_in(chosen(self.program, candidate))

    def _split(self, way: Candidate, me: int) -> tuple[Candidate, list[tuple[str, object]]]:
        """Parts what a step chooses from its `given`s. It drops the nodes, which may differ from member to member."""
        values = tuple(answer.value for answer in answers(self.program, without_givens(self.program, way)))
        return values, [
            (question.var.name, plain_value(self.program.components, question.type, value, me))
            for _, question, value in answers(self.program, way)
            if isinstance(question, code.Choose) and question.given
        ]

    def legal(self, data: Data) -> list[Step]:
        """Lists the legal steps, each with a text of its own."""
        candidates, known = self.engine.candidates(data), self._known[data[ASKED], data[CURRENT_MOVE]]
        try:
            steps = list(map(known.steps.__getitem__, candidates))
        except KeyError:
            self._learn(known, candidates, data)
            steps = list(map(known.steps.__getitem__, candidates))
        if len(known.texts) < len(known.steps) and len({step.text for step in steps}) < len(steps):
            return self._told_apart(steps)
        return steps

    def among(self, candidate: Candidate, legal: list[Candidate], data: Data) -> Step:
        """Makes one legal step. It names the others only if they are of several moves, and so might read like it."""
        if move_of(self.program, legal[0]) == move_of(self.program, legal[-1]):
            return self.named(candidate, data)
        return self.legal(data)[legal.index(candidate)]

    def _learn(self, known: _Known, candidates: list[Candidate], data: Data) -> None:
        if len(known.steps) > MOST_REMEMBERED:
            known.steps.clear()
            known.texts.clear()
        for candidate in candidates:
            if candidate not in known.steps:
                known.steps[candidate] = step = self.named(candidate, data)
                known.texts.add(step.text)

    def _told_apart(self, steps: list[Step]) -> list[Step]:
        """Puts the move's name in front of each step that reads like another."""
        alike, distinct = Counter(step.text for step in steps), dict[str, Step]()
        for step in steps:
            text = f"{step.name}:{step.text}" if alike[step.text] > 1 else step.text
            if text in distinct:
                raise read_alike(self.program, step.candidate, step.name, step.text)
            distinct[text] = step if text == step.text else attrs.evolve(step, text=text)
        return list(distinct.values())

    def named(self, candidate: Candidate, data: Data) -> Step:
        """Makes a step of one candidate, with no regard to how the others read."""
        program, me, answered = self.program, data[ASKED], chosen(self.program, candidate)
        choices, has_given = {}, False
        for node, question, value in answered:
            is_given = isinstance(question, code.Choose) and question.given
            has_given = has_given or is_given or node in self._shortcuts
            if isinstance(question, code.Choose) and not is_given:
                choices[question.var.name] = plain_value(program.components, question.type, value, me)
        parts = parts_of(program, answered, me, as_written=False)
        text = text_of(program, candidate, me, None if self._respells else parts)
        plain, name = tuple([part.text for part in parts]), name_of(program, candidate, data[CURRENT_MOVE])
        return Step(text, name, plain, choices, _cells_in(answered), candidate, has_given)

"""Steps as players know them: their text, their name and what they choose."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import attrs

from _rulespec.engines.candidates import Answer, Candidate, answers, chosen, last_node, without_givens
from _rulespec.engines.protocol import Engine
from _rulespec.engines.step_text import name_of, parts_of, read_alike, text_of
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.masks import members
from rulespec.program.notation import plain_value
from rulespec.program.schema import Data
from rulespec.program.slots import ASKED, CURRENT_MOVE
from rulespec.program.types import CELL, CELLS

MOST_REMEMBERED = 100_000
_NO_CELLS = frozenset[int]()


class Step:
    """The choices that a player makes in one go. Two are equal when they read alike and belong to the same move.

    `parts` are the plain names of the choices, whatever `written` and `as` say. `cells` are the ones that it chooses.
    """

    __slots__ = ("__dict__", "candidate", "has_given", "name", "wrapper")

    def __init__(
        self,
        text: str,
        name: str,
        parts: tuple[str, ...],
        choices: dict[str, object],
        cells: frozenset[int],
        candidate: Candidate,
        has_given: bool,
    ) -> None:
        # The same steps come up in position after position, so the public API makes its object once and leaves it here.
        self.wrapper: Any = None
        self.name, self.candidate, self.has_given = name, candidate, has_given
        self.text, self.parts, self.choices, self.cells = text, parts, choices, cells

    @property
    def sort(self) -> tuple[str, int]:
        """Its move and the last question that it answers, so that `skip` is a sort of its own."""
        return self.name, last_node(self.candidate)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Step {self.text} of {self.name}>"

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Step) and self.name == other.name and self.text == other.text)

    def __hash__(self) -> int:
        return hash((self.text, self.name))

    def __reduce__(self) -> tuple[object, ...]:
        return Step, (self.text, self.name, self.parts, self.choices, self.cells, self.candidate, self.has_given)


class _LazyStep(Step):
    """Works out how it reads and what it chooses when somebody asks, as few ever do."""

    __slots__ = ("_me", "_program")

    def __init__(self, program: Program, me: int, name: str, candidate: Candidate, has_given: bool) -> None:
        self.wrapper = None
        self.name, self.candidate, self.has_given, self._program, self._me = name, candidate, has_given, program, me

    @functools.cached_property
    def text(self) -> str:  # type: ignore[override]
        return text_of(self._program, self.candidate, self._me)

    @functools.cached_property
    def parts(self) -> tuple[str, ...]:  # type: ignore[override]
        answered = chosen(self._program, self.candidate)
        return tuple([part.text for part in parts_of(self._program, answered, self._me, as_written=False)])

    @functools.cached_property
    def choices(self) -> dict[str, object]:  # type: ignore[override]
        return {
            question.var.name: plain_value(self._program.components, question.type, value, self._me)
            for _, question, value in chosen(self._program, self.candidate)
            if isinstance(question, code.Choose) and not question.given
        }

    @functools.cached_property
    def cells(self) -> frozenset[int]:  # type: ignore[override]
        return _cells_in(chosen(self._program, self.candidate))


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
    """The steps that have been met for one player within one move, and the texts of all but the `unread` ones."""

    steps: dict[Candidate, Step] = attrs.Factory(dict)
    numbered: dict[int, Step] = attrs.Factory(dict)
    texts: set[str] = attrs.Factory(set)
    unread: list[Step] = attrs.Factory(list)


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
        nodes = self.program.graph.nodes
        shortcuts = {node.shortcut for node in nodes}
        questions = enumerate(getattr(node.action, "choice", None) or node.action for node in nodes)
        self._of_givens = {
            index
            for index, question in questions
            if (getattr(question, "given", False) or index in shortcuts) and not getattr(question, "is_silent", False)
        }
        self._turns = {index for index, node in enumerate(nodes) if isinstance(node.action, code.Turn)}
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
        numbers, known = self.engine.numbers(data), self._known[data[ASKED], data[CURRENT_MOVE]]
        if numbers is None:
            steps = self._steps(known, data)
        else:
            try:
                steps = list(map(known.numbered.__getitem__, numbers))
            except KeyError:
                steps = self._steps(known, data)
                known.numbered.update(zip(numbers, steps, strict=True))
        if len(known.texts) < len(known.steps) and steps and self._differ(steps[0].candidate, steps[-1].candidate):
            if known.unread:
                unread, known.unread = known.unread, []
                known.texts.update([step.text for step in unread])
            if len(known.texts) < len(known.steps) and len({step.text for step in steps}) < len(steps):
                return self._told_apart(steps)
        return steps

    def _differ(self, first: Candidate, last: Candidate) -> bool:
        """Tells whether two steps begin different moves. The engine sees to it that those of one never read alike."""
        return first[0] in self._turns and first[1] != last[1]

    def among(self, candidate: Candidate, legal: list[Candidate], data: Data) -> Step:
        """Makes one legal step. It names the others only if they are of several moves, and so might read like it."""
        if not self._differ(legal[0], legal[-1]):
            return self.named(candidate, data)
        return self.legal(data)[legal.index(candidate)]

    def _steps(self, known: _Known, data: Data) -> list[Step]:
        candidates = self.engine.candidates(data)
        try:
            return list(map(known.steps.__getitem__, candidates))
        except KeyError:
            if len(known.steps) > MOST_REMEMBERED:
                for part in (known.steps, known.numbered, known.texts, known.unread):
                    part.clear()
        for candidate in candidates:
            if candidate not in known.steps:
                known.steps[candidate] = step = self.named(candidate, data)
                known.unread.append(step)
        return list(map(known.steps.__getitem__, candidates))

    def _told_apart(self, steps: list[Step]) -> list[Step]:
        """Puts the move's name in front of each step that reads like another."""
        alike, distinct = Counter(step.text for step in steps), dict[str, Step]()
        for step in steps:
            text = f"{step.name}:{step.text}" if alike[step.text] > 1 else step.text
            if text in distinct:
                raise read_alike(self.program, step.candidate, step.name, step.text)
            distinct[text] = step
            if text != step.text:
                distinct[text] = Step(
                    text, step.name, step.parts, step.choices, step.cells, step.candidate, step.has_given
                )
        return list(distinct.values())

    def named(self, candidate: Candidate, data: Data) -> Step:
        """Makes a step of one candidate, with no regard to how the others read."""
        name, has_given = (
            name_of(self.program, candidate, data[CURRENT_MOVE]),
            not self._of_givens.isdisjoint(candidate[::2]),
        )
        return _LazyStep(self.program, data[ASKED], name, candidate, has_given)

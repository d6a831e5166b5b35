"""Reads a step as engines hold it: a flat tuple, with the node that asks and then the answer, for each question.

Flat tuples are the quickest to build and to hash. Everything but the engines' own loops reads them through here.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rulespec.program import code, offsets
from rulespec.program.game import Program
from rulespec.program.graph import PASSED_OVER, SKIPPED
from rulespec.program.types import OFFSET

Candidate = tuple[Any, ...]


class Answer(NamedTuple):
    """One part of a step. The `question` is a Turn, a Choose, a May or a Label, whose answer is its values."""

    node: int
    question: object
    value: Any

    @property
    def is_given(self) -> bool:
        return isinstance(self.question, code.Choose) and self.question.given


def answers(program: Program, candidate: Candidate) -> list[Answer]:
    nodes, parts = program.graph.nodes, iter(candidate)
    return [Answer(node, nodes[node].action, next(parts)) for node in parts]


def chosen(program: Program, candidate: Candidate) -> list[Answer]:
    """Gives the answers as players know them: a set is one, in place of the numbers that the engines pick it by."""
    return [
        Answer(node, question.choice, *value) if isinstance(question, code.Label) and question.choice else answer
        for answer in answers(program, candidate)
        for node, question, value in [answer]
        if not (isinstance(question, code.Choose) and question.is_silent)
    ]


def candidate_of(parts: Iterable[Answer]) -> Candidate:
    return tuple(item for answer in parts for item in (answer.node, answer.value))


def last_node(candidate: Candidate) -> int:
    return int(candidate[-2])


def move_of(program: Program, candidate: Candidate) -> int | None:
    """Gives the index of the move that a step begins, or None if it begins no turn."""
    return candidate[1] if isinstance(program.graph.nodes[candidate[0]].action, code.Turn) else None


def without_labels(program: Program, candidate: Candidate) -> Candidate:
    return candidate_of(each for each in answers(program, candidate) if not isinstance(each.question, code.Label))


def without_givens(program: Program, candidate: Candidate) -> Candidate:
    """Keeps what tells one step from another. Declining a `may` is one step, even if some `given` leaves it empty."""
    kept = [answer for answer in answers(program, candidate) if not answer.is_given]
    if kept and isinstance(kept[-1].question, code.May) and kept[-1].value == PASSED_OVER:
        kept[-1] = kept[-1]._replace(value=SKIPPED)
    return candidate_of(kept)


def rank(program: Program, candidate: Candidate) -> list[tuple[float, ...]]:
    """Gives the key that puts steps in their order, whatever their `given`s."""
    return [_rank(answer) for answer in answers(program, without_givens(program, candidate))]


def _rank(answer: Answer) -> tuple[float, ...]:
    if isinstance(answer.question, code.Choose) and answer.question.type == OFFSET:
        return offsets.order(answer.value)
    return (0,) if isinstance(answer.question, code.Label) else (answer.value,)

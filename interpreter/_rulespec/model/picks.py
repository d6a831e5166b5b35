"""A step as someone would point it out: cell by cell, and word by word."""

from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.engines.candidates import Candidate, chosen
from _rulespec.model.position import Position
from _rulespec.model.step import Step
from rulespec.program import code
from rulespec.program.graph import SKIPPED
from rulespec.program.masks import members
from rulespec.program.notation import write_value
from rulespec.program.types import CELL, CELLS

# A cell, or a word of a menu.
Target = int | str


class Pick(NamedTuple):
    """One thing to point at. If it answers a `choose`, `subject` is what that asks for, and `prompt` its comment."""

    target: Target
    subject: str = ""
    prompt: str = ""
    is_enum: bool = False
    is_given: bool = False
    is_skip: bool = False
    # Of a set, whose members may be picked in any order.
    is_one_of_several: bool = False


def ways_to_pick(position: Position, step: Step) -> list[tuple[Pick, ...]]:
    """Lists a legal step's picks, once for each cell that its `given`s could be."""
    return list(dict.fromkeys(tuple(_picks(position, way)) for way in position.givens.ways(step)))


def _picks(position: Position, way: Candidate) -> Iterator[Pick]:
    for _, question, value in chosen(position.rules.program, way):
        if isinstance(question, code.Choose) and question.type.kind == "set":
            # Any other set is offered whole, by the text of its step.
            cells = members(value) if question.type == CELLS else ()
            yield from (
                Pick(cell, question.var.name, question.span.documentation, is_one_of_several=True) for cell in cells
            )
        elif isinstance(question, code.Choose) and (question.type == CELL or not question.given):
            type_, prompt = question.type, question.span.documentation
            target = value if type_ == CELL else write_value(position.rules.components, type_, value, position.asked)
            yield Pick(target, type_.name or question.var.name, prompt, type_.kind == "enum", question.given)
        elif isinstance(question, code.May) and value == SKIPPED:
            yield Pick("skip", is_skip=True)

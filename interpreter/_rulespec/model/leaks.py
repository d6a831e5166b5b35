"""Finds the line of the rules that makes two positions offer different steps."""

from itertools import accumulate

from _rulespec.engines.candidates import Candidate, answers, candidate_of, move_of
from _rulespec.model.position import Position
from rulespec.diagnostics import Span
from rulespec.errors import RulesError
from rulespec.program import code


def culprit(one: Position, other: Position) -> Span:
    """Gives the `require` that refuses a step in one of the two, or else the choice at which they part."""
    program, engine = one.rules.program, one.rules.engine
    ways, suspects = (engine.every_way(one.data), engine.every_way(other.data)), []

    def beginnings(way: Candidate) -> list[Candidate]:
        return list(accumulate(candidate_of([answer]) for answer in answers(program, way)))

    for own, theirs, their_position in ((ways[0], ways[1], other), (ways[1], ways[0], one)):
        shared = {beginning for way in theirs for beginning in beginnings(way)}
        for way in own:
            parting = next((at for at, beginning in enumerate(beginnings(way)) if beginning not in shared), None)
            if parting is not None:
                # A forced step hides all others, which are then not to blame for going missing.
                is_forced = (move := move_of(program, way)) is not None and program.moves[move].priority == "forced"
                suspects.append(((is_forced, parting), way, their_position))
    if not suspects:
        return program.header
    (_, parting), way, their_position = max(suspects, key=lambda suspect: suspect[0])
    try:
        their_position.successor(way)
    except RulesError as error:
        if (span := error.diagnostics[0].span) and span.text.startswith("require"):
            return span
    rest = answers(program, way)[parting:]
    choices = [answer for answer in rest if isinstance(answer.question, code.Choose)]
    if not choices and (move := move_of(program, way)) is not None:
        return program.moves[move].span
    return program.span_of((choices or rest)[0].node)

"""The text of a step, and whether two steps of one move can have the same."""

from itertools import pairwise, permutations
from typing import NamedTuple

from _rulespec.engines.candidates import Answer, Candidate, answers, move_of
from rulespec.errors import RulesError, mistake
from rulespec.lowering.flow import successors
from rulespec.program import code
from rulespec.program.components import Components
from rulespec.program.game import Program
from rulespec.program.graph import SKIPPED, TAKEN, Branch
from rulespec.program.notation import names_of, write_value, write_wording
from rulespec.program.types import CELL, NUMBER, Type


class Part(NamedTuple):
    """The text of one choice. No colon is needed between a cell of the board and a letter."""

    text: str
    is_cell: bool = False


def parts_of(
    program: Program, answered: list[Answer], me: int, with_givens: bool = False, as_written: bool = True
) -> list[Part]:
    """Writes each choice. A `may` that is taken, with no choice after it, is a `yes`."""
    components, parts, says_yes = program.components, list[Part](), False
    for _, question, value in answered:
        if isinstance(question, code.Choose) and (with_givens or not question.given):
            is_cell = question.type.kind == "cell" and value < components.grid.size
            parts.append(Part(write_value(components, question.type, value, me, as_written), is_cell))
            says_yes = False
        elif isinstance(question, code.Label) and question.of_choice and as_written:
            parts[-1] = Part(write_wording(components, question.wording, value, me, spelled=True).strip())
        elif isinstance(question, code.May):
            says_yes = value == TAKEN or (says_yes and value != SKIPPED)
            if value == SKIPPED:
                parts.append(Part("skip"))
    return [*parts, Part("yes")] if says_yes else parts


def text_of(program: Program, candidate: Candidate, me: int, parts: list[Part] | None = None) -> str:
    """Writes a step, with no regard to how the others read. `parts` are its own, if they are at hand."""
    for node, values in zip(candidate[-2::-2], candidate[::-2], strict=True):
        if isinstance(label := program.graph.nodes[node].action, code.Label) and not label.of_choice:
            text = write_wording(program.components, label.wording, values, me, spelled=True).strip()
            break
    else:
        text = _joined(parts or parts_of(program, answers(program, candidate), me))
    return text or ("yes" if (begun := move_of(program, candidate)) is None else program.moves[begun].name)


def _joined(parts: list[Part]) -> str:
    text, is_after_cell = "", False
    for number, (part, is_cell) in enumerate(parts):
        text += part if not (number and part) or (is_after_cell and part[0].isalpha()) else ":" + part
        is_after_cell = is_cell
    return text


def name_of(program: Program, candidate: Candidate, current_move: int) -> str:
    """Names the move that a step belongs to; outside a turn, its rule."""
    begun, routine = move_of(program, candidate), program.graph.nodes[candidate[0]].routine
    move = current_move if begun is None else begun
    return program.moves[move].name if move >= 0 else routine.name if routine else "play"


def read_alike(program: Program, candidate: Candidate, name: str, text: str) -> RulesError:
    span = next((move.span for move in program.moves if move.name == name), program.span_of(candidate[0]))
    hint = "write every choice into its text, or make one a `given`"
    return mistake(span, f"two steps of `{name}` both read `{text}`", hint)


def may_read_alike(program: Program, start: int) -> bool:
    """Tells whether two steps from that node might have one text. Where they cannot, no engine need compare them.

    Two steps part at some choice, whose members read differently. That can be undone by a `written`, or by a
    member that is spelled `skip` or has a colon in it.
    """
    nodes, reached, pending = program.graph.nodes, {start: None}, [start]
    while pending:
        node = nodes[pending.pop()]
        onward = [node.shortcut] if node.shortcut else successors(node)
        fresh = [target for target in onward if nodes[target].continues and target not in reached]
        reached |= dict.fromkeys(fresh)
        pending += fresh
    asked = [nodes[index] for index in reached if nodes[index].continues and not nodes[index].shortcut]
    choices = [node.action for node in asked if isinstance(node.action, code.Choose)]
    labels = [node.action for node in asked if isinstance(node.action, code.Label)]
    has_may = any(isinstance(node.action, code.May) for node in asked)
    forks = any(sum(nodes[target].continues for target in successors(node)) > 1 for node in asked)
    spellings = [text for choose in choices for text in _spellings(program.components, choose.type)]
    if any(":" in text or (has_may and text == "skip") for text in spellings):
        return True
    if not labels or not (choices or has_may):
        return False
    if has_may or forks or any(isinstance(node.action, Branch) for node in asked) or len(labels) > 1:
        return True
    chosen = {choose.var for choose in choices if not choose.given}
    return not (chosen <= set(labels[0].values) and is_legible(program, labels[0].wording))


def _spellings(components: Components, type: Type) -> list[str]:
    return [*names_of(components, type, spelled=True)] if type.kind in ("player", "kind", "enum") else []


def is_legible(program: Program, wording: code.Wording) -> bool:
    """Tells whether a text shows where each of its values ends, so that different values give different texts."""

    def is_ended(type: Type, following: str | Type) -> bool:
        if type in (NUMBER, CELL):
            return following == CELL or (isinstance(following, str) and not following[0].isdigit())
        spellings = _spellings(program.components, type)
        longer = {
            other[len(one)] for one, other in permutations([*spellings, "nothing"], 2) if other[:-1].startswith(one)
        }
        return bool(spellings) and (following[0] not in longer if isinstance(following, str) else not longer)

    parts = [part for part in (*wording, "\n") if part != ""]
    return all(isinstance(part, str) or is_ended(part, following) for part, following in pairwise(parts))

"""The text of a step, and whether two steps of one move can have the same."""

from string import ascii_lowercase, digits
from typing import NamedTuple

from _rulespec.engines.candidates import Answer, Candidate, chosen, move_of
from rulespec.errors import RulesError, mistake
from rulespec.lowering.flow import successors
from rulespec.program import code
from rulespec.program.components import Components
from rulespec.program.game import Program
from rulespec.program.graph import SKIPPED, TAKEN, Branch
from rulespec.program.grid import CELL_NAME
from rulespec.program.masks import members, span
from rulespec.program.notation import NONE, cell_name, names_of, write_choice, write_wording
from rulespec.program.types import CELL, NUMBER, PLAYER, Type


class Part(NamedTuple):
    """The text of one choice. No colon is needed between a cell such as `a1` and a letter."""

    text: str
    is_cell: bool = False


def parts_of(
    program: Program, answered: list[Answer], me: int, with_givens: bool = False, as_written: bool = True
) -> list[Part]:
    """Writes each choice. A `may` that is taken, with no choice after it, is a `yes`."""
    components, parts, says_yes = program.components, list[Part](), False
    for _, question, value in answered:
        if isinstance(question, code.Choose) and (with_givens or not question.given):
            text = write_choice(components, question.type, value, me, as_written)
            is_cell = question.type == CELL and value < components.grid.size and bool(CELL_NAME.fullmatch(text))
            parts.append(Part(text, is_cell))
            says_yes = False
        elif isinstance(question, code.Label) and question.of_choice and as_written:
            parts[-1] = Part(write_wording(components, question.wording, value, me, spelled=True).strip())
        elif isinstance(question, code.May):
            says_yes = value == TAKEN or (says_yes and value != SKIPPED)
            if value == SKIPPED:
                parts.append(Part("skip"))
    return [*parts, Part("yes")] if says_yes else parts


def text_of(program: Program, candidate: Candidate, me: int) -> str:
    """Writes a step, with no regard to how the others read."""
    for node, values in zip(candidate[-2::-2], candidate[::-2], strict=True):
        if isinstance(label := program.graph.nodes[node].action, code.Label) and not label.of_choice:
            text = write_wording(program.components, label.wording, values, me, spelled=True).strip()
            break
    else:
        text = _joined(parts_of(program, chosen(program, candidate), me))
    return text or ("yes" if (begun := move_of(program, candidate)) is None else program.moves[begun].name)


def _joined(parts: list[Part]) -> str:
    text, is_after_cell = "", False
    for part, is_cell in parts:
        text += part if not (text and part) or (is_after_cell and part[0].isalpha()) else ":" + part
        is_after_cell = is_cell
    return text


def name_of(program: Program, candidate: Candidate, current_move: int) -> str:
    """Names the move that a step belongs to; outside a turn, its rule."""
    begun, routine = move_of(program, candidate), program.graph.nodes[candidate[0]].routine
    move = current_move if begun is None else begun
    return program.moves[move].name if move >= 0 else routine.name if routine else "play"


def read_alike(program: Program, candidate: Candidate, name: str, text: str) -> RulesError:
    place = next((move.span for move in program.moves if move.name == name), program.span_of(candidate[0]))
    hint = "write every choice into its text, or make one a `given`"
    return mistake(place, f"two steps of `{name}` both read `{text}`", hint)


def may_read_alike(program: Program, start: int) -> bool:
    """Tells whether two steps from that node might have one text. Where they cannot, no engine need compare them.

    Two steps part at some choice, whose members read differently. That can be undone by a `written`, or by a
    member that is spelled `skip`, `none`, with a colon or with no text.
    """
    nodes, reached, pending = program.graph.nodes, {start: None}, [start]
    while pending:
        node = nodes[pending.pop()]
        onward = [node.shortcut] if node.shortcut else successors(node)
        fresh = [target for target in onward if nodes[target].continues and target not in reached]
        reached |= dict.fromkeys(fresh)
        pending += fresh
    asked = [nodes[index] for index in reached if nodes[index].continues and not nodes[index].shortcut]
    actions = [getattr(node.action, "choice", None) or node.action for node in asked]
    choices = [action for action in actions if isinstance(action, code.Choose) and not action.is_silent]
    labels = [action for action in actions if isinstance(action, code.Label)]
    has_may = any(isinstance(node.action, code.May) for node in asked)
    forks = any(sum(nodes[target].continues for target in successors(node)) > 1 for node in asked)
    spellings = [
        (text, it.type) for it in choices for text in _spellings(program.components, it.type.member or it.type)
    ]
    if any(":" in text or (has_may and text == "skip") or (type.member and text == NONE) for text, type in spellings):
        return True
    if not labels and any(not text for text, _ in spellings):
        return True
    if not labels or not (choices or has_may):
        return False
    if has_may or forks or any(isinstance(node.action, Branch) for node in asked) or len(labels) > 1:
        return True
    written = {choose.var for choose in choices if not choose.given}
    return not (written <= set(labels[0].values) and is_legible(program, labels[0].wording))


def _spellings(components: Components, type: Type) -> list[str]:
    if type == CELL and (components.cell_names or components.borders or components.grid.names):
        cells, seats = (
            members(components.places | span(components.first_slot, components.cell_count - 1)),
            components.players,
        )
        return list({cell_name(components, cell, seat) for seat in range(len(seats)) for cell in cells})
    return [*names_of(components, type, spelled=True)] if type.kind in ("player", "kind", "enum") else []


def is_legible(program: Program, wording: code.Wording) -> bool:
    """Tells whether a text shows where each of its values ends, so that different values give different texts."""

    def is_ended(type: Type, following: set[str]) -> bool:
        """Tells whether nothing that can follow a value could be taken for more of it."""
        spellings = {*_spellings(program.components, type)}
        if not spellings:
            return type in (NUMBER, CELL) and not {*digits} & following
        spellings.add("nothing")
        return not any(text[at] in following for text in spellings for at in range(len(text)) if text[:at] in spellings)

    def beginnings(part: str | Type, following: set[str]) -> set[str]:
        if isinstance(part, str):
            return {*part[:1]} or following
        spellings = _spellings(program.components, part)
        if not spellings and part == CELL:
            spellings = [*ascii_lowercase, *program.components.zones, *_spellings(program.components, PLAYER)]
        firsts = {text[:1] for text in (*spellings, "nothing")} if spellings else {*digits, "-"}
        return firsts | following if "" in firsts else firsts

    following = {"\n"}
    for part in reversed(wording):
        if not (isinstance(part, str) or is_ended(part, following)):
            return False
        following = beginnings(part, following)
    return True

"""What is written can be read back: steps, positions and records."""

from collections.abc import Callable

from _rulespec.model import Position
from _rulespec.model.notation.position_reader import read_position
from _rulespec.model.notation.step_reader import read_steps
from _rulespec.model.records import Record, replay
from _rulespec.testing.search.tree import Fault, TreeNode
from rulespec.diagnostics import Diagnostic
from rulespec.errors import AmbiguousMoveError, RulespecError


def _move_text(node: TreeNode) -> str | None:
    if not node.parent:
        return None
    node.arena.meter.spent += 100 + 25 * len(node.parent.steps())
    try:
        read = [step.text for step in read_steps(node.parent.position, node.step, exact_first=False)]
    except AmbiguousMoveError:
        # Only loosely read, such as `A` and `a`. A step's exact text always plays that step.
        return None
    return None if read == [node.step] else f"`{node.step}` is read as `{' '.join(read)}`"


def _position_text(node: TreeNode) -> str | None:
    """Compares the texts, not the positions, since text does not hold the count of turns or the generator."""
    node.arena.meter.spent += 200 + 25 * node.rules.components.cell_count
    text = node.position.text()
    is_whole = not (node.position.is_in_turn or node.rules.program.has_play)
    again = Position(node.rules, tuple(read_position(node.rules, text, node.path()[0].position.data, is_whole))).text()
    return None if again == text else f"`{text}` is read as `{again}`"


def _record(node: TreeNode) -> str | None:
    rules, case = node.rules, node.case()
    record = Record(rules.name, rules.program.fingerprint, dict(rules.options), case.seed, None, case.steps)
    position = replay(rules, Record.from_json(record.to_json()))
    return None if position.data == node.position.data else f"the record leads to `{position.text()}`"


LAWS: dict[str, Callable[[TreeNode], str | None]] = {
    "move_text": _move_text,
    "position_text": _position_text,
    "record": _record,
}


def broken_round_trip(name: str, node: TreeNode) -> Fault | None:
    try:
        problem = LAWS[name](node)
    except RulespecError as error:
        problem = str(error)
    if problem is None:
        return None
    message = f"this game's {name.replace('_', ' ')} cannot be read back as it was written"
    return Fault("law", Diagnostic(message), name, {"what happens": problem})

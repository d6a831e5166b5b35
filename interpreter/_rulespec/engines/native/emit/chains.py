"""Finds where a step's choices follow each other in a straight line: a *chain*.

    move go:
        choose a in 1..2
        choose b in a..3

With `require a + b != 3` after the choices, the chain is not *exact*: a step must be tried before it is played. With an
`if` between the choices there is no chain, and `move_generation` lists the steps.
"""

from math import prod

import attrs

from _rulespec.engines.native.emit.frame import Job
from _rulespec.engines.native.hazards import HARMLESS, longest
from rulespec import limits
from rulespec.lowering import expressions as build
from rulespec.program import code
from rulespec.program.graph import Enter, Node
from rulespec.program.operations import Op

Item = code.Assign | code.Require | code.Choose
Labelled = tuple[Item | code.Label, ...]
# Choices with more combinations than this are counted toward the limit on steps.
MOST_UNCOUNTED = limits.CANDIDATES // 10


@attrs.frozen
class Chain:
    """Choices in a straight line, and the node of each.

    `items` lead to the node `whole_at`. If the chain is not `exact`, what follows may still refuse a step.
    `trial` is all that can, or None if that is more than a straight line of locals and `require`s that cannot fail.
    `in_full` has the labels too, and goes on to the last of them. The rest say what counting the steps would overlook.
    """

    items: tuple[Item, ...]
    choices: dict[code.Choose, int]
    whole_at: int
    trial: tuple[Item, ...] | None
    in_full: Labelled
    trial_may_fail: bool
    label_may_fail: bool
    may_read_alike: bool

    @property
    def exact(self) -> bool:
        return self.trial == ()


def chain_from(job: Job, index: int) -> Chain | None:
    """Finds the chain that starts at a node, if there is one."""
    items: list[Item] = []
    choices: dict[code.Choose, int] = {}
    last_choice: tuple[int, int] | None = None
    start, in_full, full_length = index, list[Item | code.Label](), 0
    while not (node := job.nodes[index]).is_planned:
        action = node.action
        if node.shortcut:
            index = node.shortcut
            continue
        if not node.continues and not (node.refusable and isinstance(action, code.Assign | code.Require)):
            # What follows the last choice is left to advancing, which runs for the chosen step alone.
            length, whole_at = last_choice or (len(items), index)
            return _chain(job, start, tuple(items[:length]), choices, whole_at, tuple(in_full[:full_length]))
        known = len(items)
        if isinstance(action, code.Choose) and not action.given and action not in choices:
            choices[action], last_choice = index, (len(items) + 1, node.targets[0])
            items.append(action)
        elif isinstance(action, Enter):
            items += [code.Assign(var, argument) for var, argument in action.arguments]
            items.append(code.Assign(action.return_address, code.Const(node.targets[1])))
        elif isinstance(action, code.Assign | code.Require):
            items.append(action)
        elif not isinstance(action, code.Label):
            return None
        in_full += [action] if isinstance(action, code.Label) else items[known:]
        # The set that some silent choices stand for cannot fail, so only a later label needs it worked out.
        if isinstance(action, code.Choose) or (isinstance(action, code.Label) and not action.choice) or not choices:
            full_length = len(in_full)
        index = node.targets[0]
    return None


def _chain(
    job: Job, start: int, items: tuple[Item, ...], choices: dict[code.Choose, int], whole_at: int, in_full: Labelled
) -> Chain:
    most_steps, after = _most_steps(job, items), job.nodes[whole_at]
    trial, after = _straight_from(job, whole_at) if after.refusable else ((), after)
    unseen = [part for part in in_full if isinstance(part, code.Label) or part not in items]
    costs = job.hazards.cost_of_trial(whole_at), sum(map(job.hazards.cost, unseen))
    trial_may_fail, label_may_fail = (cost * most_steps > limits.ROUNDS for cost in costs)
    if most_steps > MOST_UNCOUNTED:
        job.wide_choices.update(choices)
    elif trial and not after.refusable and in_full[-1:] == items[-1:] and (fused := _fused(job, items[-1], trial)):
        choices = {fused if choose is items[-1] else choose: node for choose, node in choices.items()}
        items, in_full, trial, trial_may_fail = (*items[:-1], fused), (*in_full[:-1], fused), (), False
    is_plain = not (after.refusable or (trial and (trial_may_fail or costs[0] > HARMLESS)))
    doubts = trial_may_fail, label_may_fail, start in job.doubts
    return Chain(items, choices, whole_at, trial if is_plain else None, in_full, *doubts)


def _most_steps(job: Job, items: tuple[Item, ...]) -> int:
    return prod(longest(job.shapes[item.sequence]) for item in items if isinstance(item, code.Choose))


def _fused(job: Job, last: Item, trial: tuple[Item, ...]) -> code.Choose | None:
    """Makes a choice of only those members that the `require`s behind it let through, if they can be found at once."""
    condition: code.Expr = build.ONE
    for item in reversed(trial):
        if isinstance(item, code.Assign):
            condition = code.Let(item.var, item.value, condition, item.value.free | condition.free - {item.var})
        elif isinstance(item, code.Require):
            condition = item.condition if condition is build.ONE else build.both(item.condition, condition)
    job.shapes.cover([condition])
    match last:
        case code.Choose(var, code.Apply(op=Op.MEMBERS, arguments=[among])):
            if legal := job.conditions.members_where(var, among, condition):
                job.shapes.cover([fused := attrs.evolve(last, sequence=build.members(legal))])
                return fused
    return None


def _straight_from(job: Job, index: int) -> tuple[tuple[Item, ...], Node]:
    """Gives the choices, locals and `require`s that a step meets in a straight line from there, and the next node."""
    items, node = list[Item](), job.nodes[index]
    while isinstance(node.action, Item) and (node.continues or node.refusable):
        if node.is_planned or node.action in items:
            break
        items += [] if node.shortcut else [node.action]
        node = job.nodes[node.shortcut or node.targets[0]]
    return tuple(items), node


def chain_of_move(job: Job, move: int) -> Chain | None:
    return chain_from(job, job.program.graph.move_entries[move])


def opening_of(job: Job, move: int) -> tuple[Item, ...]:
    """Gives the straight line that a move begins with, or as much of it as is quick to go through."""
    items, _ = _straight_from(job, job.program.graph.move_entries[move])
    while _most_steps(job, items) > MOST_UNCOUNTED:
        items = items[:-1]
    return items

"""What can follow each node of the graph, and which locals are still needed there."""

from collections.abc import Callable, Iterable

from rulespec.program import code
from rulespec.program.code import Free, Mark, Traits, Var, free_in
from rulespec.program.graph import Branch, Enter, Leave, Node
from rulespec.stack import deep

LOOP_MARKS = (Mark.LOOP_START, Mark.ROUND_END, Mark.LOOP_END)


def closes_step(action: object) -> bool:
    """Says whether an action that asks nothing ends the step that is being chosen."""
    if action in LOOP_MARKS or not isinstance(action, code.Statement):
        return action is None
    return bool(code.traits_of(action) & Traits.CLOSES_STEP)


def is_one_step(move: code.Procedure) -> bool:
    """Says whether each step of the move is a whole turn."""
    closed = False
    for traits in map(code.traits_of, move.body):
        closed |= bool(traits & Traits.CLOSES_STEP)
        if closed and traits & Traits.ASKS:
            return False
    return True


def successors(node: Node) -> list[int]:
    return node.targets[:1] if isinstance(node.action, Enter) else node.targets


def mark_paths(nodes: list[Node]) -> None:
    """Sets `is_join`, `continues` and `refusable`."""
    arrivals: list[list[int]] = [[] for _ in nodes]
    for index, node in enumerate(nodes):
        for target in successors(node):
            arrivals[target].append(index)

    def leading_to(goal: Callable[[Node], bool], passes: Callable[[Node, int], bool]) -> set[int]:
        pending = [index for index, node in enumerate(nodes) if goal(node)]
        found = set(pending)
        while pending:
            target = pending.pop()
            fresh = {index for index in arrivals[target] if index not in found and passes(nodes[index], target)}
            found |= fresh
            pending += fresh
        return found

    continuing = leading_to(_asks, lambda node, _: not closes_step(node.action))
    refusable = leading_to(_requires, _leaves_step_answerable)
    for index, node in enumerate(nodes):
        node.is_join, node.continues, node.refusable = len(arrivals[index]) > 1, index in continuing, index in refusable


def _asks(node: Node) -> bool:
    return isinstance(node.action, code.Choose | code.May | code.Label | code.Turn)


def _requires(node: Node) -> bool:
    """Says whether the node can refuse a step.

    In a planned move, each later step must have something legal, which is as good as a `require`.
    """
    if _asks(node):
        return node.is_planned
    return isinstance(node.action, code.Statement) and bool(code.traits_of(node.action) & Traits.REQUIRES)


def _leaves_step_answerable(node: Node, target: int) -> bool:
    if isinstance(node.action, code.May):
        return target == node.targets[1]
    return not isinstance(node.action, code.Choose | code.Turn) and node.action not in (Mark.CHANCE, Mark.TURN_END)


def live_locals(nodes: list[Node]) -> list[Free]:
    """Finds, for each node, the locals of its own routine that are read there or later."""
    onward = [_within_routine(node) for node in nodes]
    reads, writes = [_reads(node.action) - {code.STATE} for node in nodes], [set(written(node)) for node in nodes]
    live = list(reads)
    changed = True
    while changed:
        changed = False
        for index, targets in enumerate(onward):
            for later in (live[target] - writes[index] if writes[index] else live[target] for target in targets):
                if later is not live[index] and not later <= live[index]:
                    # Most nodes need just what the next one does, and share its set.
                    live[index], changed = later if live[index] <= later else later | live[index], True
    return live


def written(node: Node) -> list[Var]:
    return [node.action.var] if isinstance(node.action, code.Assign | code.Draw | code.Choose) else []


def _within_routine(node: Node) -> list[int]:
    if isinstance(node.action, Enter):
        return node.targets[1:]
    return [] if isinstance(node.action, Leave) else node.targets


def _reads(action: object) -> Free:
    match action:
        case code.Assign():
            return action.value.free
        case code.Store():
            return free_in(action.target, action.value)
        case code.If():
            return action.condition.free | block_reads(action.then) | block_reads(action.otherwise)
        case code.Loop():
            return action.subject.free | (block_reads(action.body) - {action.var})
        case code.Do():
            return free_in(*action.arguments)
        case code.Require() | Branch():
            return action.condition.free
        case code.Draw():
            return free_in(action.count, action.among)
        case code.Emit() | code.Label() | code.Handling():
            return free_in(*action.values)
        case code.Choose():
            return free_in(action.sequence, action.chooser)
        case code.May():
            return action.chooser.free
        case Enter():
            return free_in(*(value for _, value in action.arguments))
        case Leave():
            return action.return_address.free
    return frozenset()


@deep
def block_reads(block: Iterable[code.Statement]) -> Free:
    reads: set[Var] = set()
    for statement in reversed(tuple(block)):
        if isinstance(statement, code.Assign | code.Draw):
            reads -= {statement.var}
        reads |= _reads(statement)
    return frozenset(reads)

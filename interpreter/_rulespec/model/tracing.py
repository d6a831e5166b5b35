"""Finds which lines of the rule file a step runs."""

import functools

from _rulespec.engines.plain.tracer import Reading, Tracer
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from _rulespec.model.step import Step
from _rulespec.model.trace_text import trace_text
from rulespec.lowering import flow
from rulespec.program.code import STATE, Free
from rulespec.program.game import Program
from rulespec.program.graph import Leave
from rulespec.program.slots import RESTING_AT

LINES_IN_A_REPORT = 15


def trace_lines(before: Position, step: Step) -> list[str]:
    """Tells in 15 lines at most what a legal step runs, as far as the error if it breaks down. It keeps no secret."""
    return trace_text(before.rules, step.text, readings_of(before, step), LINES_IN_A_REPORT)


def readings_of(before: Position, step: Step) -> list[Reading]:
    return _tracer(before.rules, before.rules.program).play(before.data, step.candidate)[0]


@functools.lru_cache(4)
def _tracer(rules: Rules, program: Program) -> Tracer:
    """The program is in the key because rules that are equal may lie in other files, or on other lines."""
    return Tracer(rules.spec, dict(rules.chosen), program)


def keeps_locals(position: Position) -> bool:
    """Tells whether the rules may yet read a local that an earlier step set, other than `me`."""
    graph, at = position.rules.program.graph, position.data[RESTING_AT]
    returns = {node.routine: node.action.return_address for node in graph.nodes if isinstance(node.action, Leave)}
    while True:
        address = returns.get(graph.nodes[at].routine)
        if any(var not in (address, STATE) and var.name != "me" for var in _live(position.rules.program)[at]):
            return True
        if address is None:
            return False
        at = position.data[graph.slots[address]]


@functools.lru_cache(4)
def _live(program: Program) -> list[Free]:
    return flow.live_locals(program.graph.nodes)

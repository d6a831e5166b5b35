"""Reads the course of a game back from its graph, as one block of statements.

The graph was built backward, so what follows a statement has a lower number than any node of the statement itself.
"""

from __future__ import annotations

import attrs

from rulespec.program import code
from rulespec.program.code import Block, Mark, Statement
from rulespec.program.game import Graph
from rulespec.program.graph import Branch, Enter
from rulespec.program.operations import Op
from rulespec.stack import deep


@attrs.frozen
class Course:
    """The game is set up, `judged` and then played, unless it is over. Each turn is followed by `finish_turn`."""

    setup: Block
    judged: code.Do
    play: Block
    finish_turn: Statement


def course_of(graph: Graph) -> Course:
    reader, resume = _Reader(graph), graph.nodes[graph.resume]
    assert isinstance(resume.action, code.Do)
    opening, course = (graph.nodes[graph.nodes[at].targets[0]].targets[1] for at in (graph.begin, graph.resume))
    play = reader.block(opening, course) + reader.block(course, 0)
    turn = next((node for node in graph.nodes if isinstance(node.action, code.Turn)), None)
    finish_turn = graph.nodes[graph.nodes[turn.targets[0]].targets[1]].action if turn else Mark.SEAM
    assert isinstance(finish_turn, code.Do | Mark)
    return Course(reader.block(graph.start, graph.begin), resume.action, play, finish_turn)


class _Reader:
    def __init__(self, graph: Graph) -> None:
        self.nodes = graph.nodes

    def block(self, index: int, end: int) -> Block:
        statements = []
        while index != end:
            statement, index = self.statement(index)
            statements.append(statement)
        return tuple(statements)

    @deep
    def statement(self, index: int) -> tuple[Statement, int]:
        """Gives the statement that starts at a node, and the node after it."""
        nodes = self.nodes
        action, targets = nodes[index].action, nodes[index].targets
        match action:
            case Mark.LOOP_START:
                return self.loop(targets[0])
            case Branch():
                places, sides = list(targets), (list[Statement](), list[Statement]())
                while places[0] != places[1]:
                    side = places.index(max(places))
                    statement, places[side] = self.statement(places[side])
                    sides[side].append(statement)
                return code.If(action.condition, tuple(sides[0]), tuple(sides[1])), places[0]
            case Enter():
                procedure = nodes[targets[0]].routine
                assert procedure
                return code.Do(procedure, tuple(value for _, value in action.arguments)), targets[1]
            case code.May():
                return action, targets[1]
            case code.Turn():
                finish = nodes[nodes[targets[0]].targets[1]]
                return action, nodes[finish.targets[0]].targets[1]
        assert isinstance(action, Statement)
        return action, targets[0]

    def loop(self, test: int) -> tuple[Statement, int]:
        branch, (first, end) = self.nodes[test].action, self.nodes[test].targets
        assert isinstance(branch, Branch)
        body, after = self.block(first, test), self.nodes[end].targets[0]
        match body:
            case (code.Assign(var=member), code.Assign(var=waiting, value=code.Apply(op=Op.REST)), *rest):
                return code.Loop(member, waiting, tuple(rest)), after
        return code.Loop(None, branch.condition, body), after

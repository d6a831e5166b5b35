"""Writes the nodes of the graph that ask nothing, for both `apply_step` and `advance`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from _rulespec.engines.native.emit import statements
from _rulespec.engines.native.emit.expressions import integer, value
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.llvm.builder import FAILED
from _rulespec.engines.native.llvm.integers import Int
from rulespec.lowering.flow import LOOP_MARKS, closes_step
from rulespec.program import code
from rulespec.program.graph import Branch, Enter, Leave, Node
from rulespec.program.slots import TURNS, UNCOUNTED_STEP


class GraphWriter(ABC):
    """Writes a block for each node that it is led to. Subclasses say what a choice does."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.function, self.job = frame, frame.function, frame.job
        self._pending: list[int] = []
        self._labels: dict[int, str] = {}

    def label(self, index: int) -> str:
        if index not in self._labels:
            self._labels[index] = self.function.fresh()
            self._pending.append(index)
        return self._labels[index]

    def go(self, index: int) -> None:
        self.function.jump(self.label(index))

    def go_by(self, number: Int, targets: dict[int, int]) -> None:
        self.function.switch(number, {case: self.label(target) for case, target in targets.items()})

    def write_from(self, start: Int, entries: Iterable[int]) -> None:
        self.go_by(start, {entry: entry for entry in entries})
        while self._pending:
            index = self._pending.pop()
            self.function.begin(self._labels[index])
            self.node(index)

    def node(self, index: int) -> None:
        node, frame = self.job.nodes[index], self.frame.binding()
        match action := node.action:
            case Branch():
                condition = integer(frame, action.condition)
                statements.count_branch(frame, action.span, condition)
                self.function.jump_if(condition, self.label(node.targets[0]))
                self.go(node.targets[1])
            case Enter():
                for parameter, argument in action.arguments:
                    statements.assign(frame, parameter, value(frame, argument))
                statements.assign(frame, action.return_address, node.targets[1])
                self.frame.forget(node.forget)
                self.go(node.targets[0])
            case Leave():
                address = integer(frame, action.return_address)
                self.frame.forget(node.forget)
                if node.targets:
                    self.go_by(address, {target: target for target in node.targets})
                self.function.give(FAILED)
            case None | code.Choose() | code.May() | code.Turn() | code.Label():
                self.ask(index, node)
            case _:
                if action in LOOP_MARKS or closes_step(action):
                    self.count_step()
                test = self.job.nodes[node.targets[0]].action
                if action is code.Mark.ROUND_END and isinstance(test, Branch) and test.span:
                    frame.spend()
                statements.write(frame, action)
                self.go(node.targets[0])

    def count_step(self) -> None:
        frame = self.frame
        if self.job.program.has_play:
            frame[TURNS], frame[UNCOUNTED_STEP] = frame[TURNS] + frame[UNCOUNTED_STEP], 0

    @abstractmethod
    def ask(self, index: int, node: Node) -> None: ...

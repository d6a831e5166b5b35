"""Writes the Python that plays a step: it follows the graph, taking the step's answers, until it next has to ask.

A *runner* takes the state, the answers with the first one last, and the log. It returns the runner to go on with, or
None once the state rests. `choose to in empty` comes out much like this:

    if not answers:
        s[RESTING_AT] = 17; s[ASKED] = s[me]
        return None
    s[to] = answers.pop()
"""

from _rulespec.engines.plain import expressions, move_generation, statements
from _rulespec.engines.plain.module import Module
from _rulespec.engines.plain.writer import Scope, Writer
from rulespec.lowering import expressions as build
from rulespec.lowering.flow import LOOP_MARKS, closes_step
from rulespec.program import code
from rulespec.program.code import Mark
from rulespec.program.graph import PASSED_OVER, TAKEN, Branch, Enter, Leave, Node
from rulespec.program.slots import ASKED, CURRENT_MOVE, MOVER, RESTING_AT, TURNS, UNCOUNTED_STEP
from rulespec.stack import deep


def runner(module: Module, index: int) -> str:
    """Names the function that runs on from a node."""

    def write(name: str) -> str:
        writer = _RunWriter(module)
        writer.go(index, is_entry=True)
        return writer.source(name, "s", "answers", "log")

    return module.function(("run", index), write)


class _RunWriter(Writer):
    @deep
    def go(self, index: int | None, is_entry: bool = False) -> None:
        """Writes lines that end in a `return`."""
        may_be_trial = True
        while index is not None:
            node = self.module.program.graph.nodes[index]
            if not is_entry and (node.is_join or self.is_too_deep):
                self.line(f"return {runner(self.module, index)}")
                return
            if may_be_trial and not self.is_tried(node):
                # An error further on is met only when the step is played.
                self.line("if log is False: raise Settled")
                may_be_trial = False
            index, is_entry = self.node(index, node), False

    def is_tried(self, node: Node) -> bool:
        """Tells whether a trial goes on here: to a `require`, or through a planned turn for its worth."""
        program = self.module.program
        inside = program.graph.nodes[node.targets[0]] if isinstance(node.action, Enter) else node
        return node.refusable or (program.prefers and (inside.is_planned or isinstance(node.action, code.Turn)))

    def node(self, index: int, node: Node) -> int | None:
        """Writes one node, and gives the one to write next, if any."""
        action, scope = node.action, Scope()
        match action:
            case None:
                self.finish(index)
                return None
            case Branch():
                with self.block(f"if {self.forked(index, expressions.test(self, action.condition, scope))}"):
                    self.cover(action.span, True)
                    self.go(node.targets[0])
                self.cover(action.span, False)
                return node.targets[1]
            case Enter():
                return self.enter(node, action)
            case Leave():
                return self.leave(node, action)
            case code.Turn():
                return self.turn(index, node, action)
            case code.May():
                return self.may(index, node, action)
            case code.Choose():
                with self.block("if not answers"):
                    self.count_step()
                    self.rest(index, node, action.chooser)
                if node.shortcut:
                    return node.shortcut
                statements.assign(self, action.var, "answers.pop()", scope)
            case code.Label() if self.module.is_watched:
                self.line(f"log.label(({expressions.values(self, action.values, scope)}), answers.pop())")
            case code.Label():
                self.line("answers.pop()")
            case _:
                if action in LOOP_MARKS or closes_step(action):
                    self.count_step()
                if action is Mark.ROUND_END:
                    test = self.module.program.graph.nodes[node.targets[0]].action
                    self.count_round(test.span if isinstance(test, Branch) else None)
                statements.write(self, action, scope)
        return node.targets[0]

    def forked(self, index: int, condition: str) -> str:
        if self.module.is_watched:
            condition = self.named(condition)
            self.line(f"if log: log.fork({index}, {condition}, s)")
        return condition

    def count_step(self) -> None:
        if self.module.program.has_play:
            self.line(f"if s[{UNCOUNTED_STEP}] and not answers: s[{UNCOUNTED_STEP}] = 0; s[{TURNS}] += 1")

    def forget(self, node: Node) -> None:
        if node.forget:
            self.line("".join(f"{self.local(var, Scope())} = " for var in node.forget) + "0")

    def rest(self, index: int, node: Node, chooser: code.Expr) -> None:
        self.line(f"s[{RESTING_AT}] = {index}")
        self.line(f"s[{ASKED}] = {expressions.value(self, chooser, Scope())}")
        if self.module.program.has_play and not isinstance(node.action, code.Turn):
            self.line(f"s[{UNCOUNTED_STEP}] = s[{CURRENT_MOVE}] < 0")
        self.forget(node)
        if node.is_planned:
            span = self.module.constant(self.module.program.span_of(index))
            lister = move_generation.continuation(self.module, index)
            self.line(f"if log is False and not has_step({index}, {lister}, s): raise Refused({span})")
        self.line("return None")

    def finish(self, index: int) -> None:
        first_local = self.module.program.components.size
        self.line(f"s[{RESTING_AT}], s[{ASKED}] = {index}, -1")
        self.line(f"s[{first_local}:] = [0] * {self.module.size - first_local}")
        self.line("return None")

    def enter(self, node: Node, call: Enter) -> int:
        for parameter, argument in call.arguments:
            statements.write(self, code.Assign(parameter, argument), Scope())
        self.line(f"{self.local(call.return_address, Scope())} = {node.targets[1]}")
        self.forget(node)
        return node.targets[0]

    def leave(self, node: Node, leave: Leave) -> int | None:
        address = self.named(self.local(leave.return_address, Scope())) if len(node.targets) > 1 else None
        self.forget(node)
        for target in node.targets[1:]:
            self.line(f"if {address} == {target}: return {runner(self.module, target)}")
        return node.targets[0]

    def turn(self, index: int, node: Node, turn: code.Turn) -> int:
        with self.block("if not answers"):
            self.rest(index, node, build.load(MOVER))
        self.line(f"move = s[{CURRENT_MOVE}] = answers.pop()")
        for move, target in zip(turn.moves[:-1], node.targets, strict=False):
            with self.block(f"if move == {move}"):
                self.go(target)
        return node.targets[-1]

    def may(self, index: int, node: Node, may: code.May) -> int:
        with self.block("if not answers"):
            self.count_step()
            lister = move_generation.continuation(self.module, node.targets[0])
            offers = f"has_step({index}, {lister}, s) if log is False else any(True for _ in follow({lister}, s, ()))"
            with self.block(f"if {self.forked(index, offers)}"):
                self.rest(index, node, may.chooser)
        with self.block(f"if (answers.pop() if answers else {PASSED_OVER}) == {TAKEN}"):
            self.cover(may.span, True)
            self.go(node.targets[0])
        return node.targets[1]

"""Flattens the statements that hold choices into the graph. The rest stay whole."""

from collections.abc import Sequence

from rulespec.lowering import expressions as build
from rulespec.lowering import flow, outcomes
from rulespec.lowering.fusion import fused
from rulespec.program import code
from rulespec.program.code import Block, Free, Mark, Statement, Traits, Var
from rulespec.program.components import Components
from rulespec.program.game import Graph, MoveRule
from rulespec.program.graph import Branch, Enter, Leave, Node
from rulespec.program.operations import Op
from rulespec.program.probes import is_probe
from rulespec.program.slots import MOVER
from rulespec.stack import deep

GAME_OVER = 0


class GraphBuilder:
    """Builds backward: each method takes the node to go on to, and returns the node to start at."""

    def __init__(self, components: Components, moves: Sequence[MoveRule], finish: outcomes.Finish) -> None:
        self.components = components
        self.moves = moves
        self.finish = finish
        self.routine: code.Procedure | None = None
        self.nodes = [Node(None, [], self.routine)]
        # For each procedure, its first node, its Leave and its return address.
        self.bodies: dict[code.Procedure, tuple[int, int, Var]] = {}

    def build(self, setup: Block, first_ends: Statement, opening: Block, play: Block, run_out: Block) -> Graph:
        """`opening` runs before the `play` of a new game, but not of one that goes on from a position."""
        course = self.block(play, self.block((Mark.SEAM, *run_out), GAME_OVER))
        resume = self.add(first_ends, self.unless_over(course))
        begin = self.add(first_ends, self.unless_over(self.block(opening, course))) if opening else resume
        start = self.block(setup, begin)
        entries = [self.body_of(move.procedure)[0] for move in self.moves]
        for _, leave, _ in self.bodies.values():
            self.nodes[leave].targets = list(dict.fromkeys(self.nodes[leave].targets))
        live = flow.live_locals(self.nodes)
        self.add_shortcuts(live)
        flow.mark_paths(self.nodes)
        locals_ = self.plan_forgetting(live)
        slots = {var: self.components.size + index for index, var in enumerate(locals_)}
        return Graph(self.nodes, start, begin, resume, entries, slots)

    def add(self, action: Statement | Branch | Enter | Leave, *targets: int) -> int:
        self.nodes.append(Node(action, list(targets), self.routine))
        return len(self.nodes) - 1

    @deep
    def block(self, block: Block, after: int) -> int:
        for statement in reversed(block):
            after = self.statement(statement, after)
        return after

    def statement(self, statement: Statement, after: int) -> int:
        if statement is Mark.TOGETHER_END:
            return self.add(Mark.SEAM, self.add(code.Do(self.finish.together, ()), self.unless_over(after)))
        if not code.traits_of(statement) & Traits.ASKS:
            return self.add(statement, after)
        match statement:
            case code.If():
                then, otherwise = self.block(statement.then, after), self.block(statement.otherwise, after)
                return self.add(Branch(statement.condition, statement.span), then, otherwise)
            case code.Loop():
                return self.loop(statement, after)
            case code.Do():
                return self.call(statement.procedure, statement.arguments, after)
            case code.May():
                end = self.add(Mark.SEAM, after)
                return self.add(statement, self.block(statement.body, end), end)
            case code.Turn():
                if statement.is_sealed:
                    end = self.add(code.Do(self.finish.sealed, ()), after)
                else:
                    end = self.add(code.Do(self.finish.turn, (build.load(MOVER),)), self.unless_over(after))
                calls = [self.call(self.moves[move].procedure, (build.load(MOVER),), end) for move in statement.moves]
                return self.add(Mark.SEAM, self.add(statement, *calls))
        return self.add(statement, after)

    def loop(self, loop: code.Loop, after: int) -> int:
        opening: Block = ()
        condition, body = loop.subject, loop.body
        if loop.var:
            waiting = Var("waiting")
            opening = (code.Assign(waiting, loop.subject),)
            condition = build.some(waiting)
            rest = build.apply(Op.REST, waiting)
            body = (code.Assign(loop.var, build.item(waiting, 0)), code.Assign(waiting, rest), *body)
        test = self.add(Branch(condition, loop.span))
        self.nodes[test].targets += [self.block((*body, Mark.ROUND_END), test), self.add(Mark.LOOP_END, after)]
        return self.block((*opening, Mark.LOOP_START), test)

    def call(self, procedure: code.Procedure, arguments: Sequence[code.Expr], after: int) -> int:
        entry, leave, return_address = self.body_of(procedure)
        self.nodes[leave].targets.append(after)
        return self.add(Enter(tuple(zip(procedure.parameters, arguments, strict=True)), return_address), entry, after)

    def body_of(self, procedure: code.Procedure) -> tuple[int, int, Var]:
        if procedure not in self.bodies:
            caller, self.routine = self.routine, procedure
            return_address = Var("return")
            leave = self.add(Leave(return_address))
            self.bodies[procedure] = self.block(procedure.body, leave), leave, return_address
            self.routine = caller
        return self.bodies[procedure]

    def unless_over(self, after: int) -> int:
        return self.add(Branch(outcomes.is_over(), None), GAME_OVER, after)

    def add_shortcuts(self, live: list[Free]) -> None:
        """Gives each `given` that can be fused a shortcut.

        Later nodes were built first, so a run of `given`s folds into the choice behind it.
        """
        for index, node in enumerate(self.nodes[:]):
            if isinstance(node.action, code.Choose) and node.action.given:
                following = self.nodes[node.targets[0]]
                while is_probe(following.action):
                    following = self.nodes[following.targets[0]]
                following = self.nodes[following.shortcut] if following.shortcut else following
                choice = fused(node.action, following.action)
                if choice and node.action.var not in live[following.targets[0]]:
                    node.shortcut = len(self.nodes)
                    self.nodes.append(Node(choice, following.targets, node.routine))
                    live.append(live[index])

    def plan_forgetting(self, live: list[Free]) -> list[Var]:
        """Sets each node's `forget`, and returns every local that needs a slot."""
        owned: dict[code.Procedure | None, dict[Var, None]] = {None: {}}
        for procedure, (_, _, return_address) in self.bodies.items():
            owned[procedure] = dict.fromkeys([return_address, *procedure.parameters])
        needed = frozenset().union(*live)
        for node in self.nodes:
            chosen = isinstance(node.action, code.Choose)
            owned[node.routine] |= dict.fromkeys(var for var in flow.written(node) if chosen or var in needed)
        for index, node in enumerate(self.nodes):
            match node.action:
                case code.Choose() | code.May() | code.Turn():
                    kept = live[index]
                case Enter():
                    kept = live[node.targets[1]]
                case Leave():
                    kept = frozenset()
                case _:
                    continue
            node.forget = tuple(var for var in owned[node.routine] if var not in kept)
        return [var for locals_ in owned.values() for var in locals_]

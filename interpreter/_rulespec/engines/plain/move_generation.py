"""Writes the Python that lists the legal steps: generators that follow the graph through every choice, changing
nothing.

Each choice is a loop, and a step is its questions' nodes with their answers. `choose to in empty`, at node 17, comes
out much like this:

    for to in MEMBERS(511 & ~s[OCCUPIED]):
        yield (turn, move, 17, to)

Where a `require` lies beyond the step's effects, the step is first played on a copy, as a trial.
"""

import attrs

from _rulespec.engines.plain import advance, expressions, statements
from _rulespec.engines.plain.module import Module
from _rulespec.engines.plain.writer import Scope, Writer
from rulespec.lowering.statements import procedure
from rulespec.program import code
from rulespec.program.code import Mark
from rulespec.program.graph import PASSED_OVER, SKIPPED, TAKEN, Branch, Enter, Leave, Node
from rulespec.program.operations import Op
from rulespec.stack import deep


@attrs.frozen
class Progress:
    """How far a step has come.

    A choice in a loop starts a new step, unless all that was chosen so far is which move to play. `loops` counts those
    entered since the last choice. With `every_given`, no shortcut is taken.
    """

    only_picked: bool = False
    loops: int = 0
    every_given: bool = False

    def after_choice(self) -> "Progress":
        return Progress(every_given=self.every_given)


def continuation(module: Module, index: int, progress: Progress | None = None) -> str:
    """Names the generator of the steps on from a node. It takes the state and the step so far; `follow` runs it."""
    so_far = progress or Progress()

    def write(name: str) -> str:
        writer = _ListWriter(module)
        writer.go(index, Scope(), "", so_far, is_entry=True)
        return writer.generator(name, "s", "path")

    return module.function(("list", index, so_far), write)


def move_lister(module: Module, move: int, every_given: bool = False) -> str:
    """Names the generator of a move's steps. It takes the state, the step so far, and the player."""

    def write(name: str) -> str:
        writer = _ListWriter(module)
        # Building a step in one go is quicker than joining two tuples.
        writer.line("turn, move = path")
        writer.opening, writer.may_return = "(turn, move, ", False
        scope = Scope({module.program.moves[move].procedure.parameters[0]: "me"})
        writer.go(module.program.graph.move_entries[move], scope, "", Progress(True, 0, every_given), is_entry=True)
        return writer.generator(name, "s", "path", "me")

    return module.function(("move", move, every_given), write)


def can_move(module: Module, moves: tuple[int, ...]) -> str:
    def write(name: str) -> str:
        writer = Writer(module)
        for move in moves:
            writer.line(f"for _ in {move_lister(module, move)}(s, (0, 0), me): return True")
        writer.line("return False")
        return writer.source(name, "s", "me")

    return module.function(("can move", moves), write)


class _ListWriter(Writer):
    """Writes one generator. `chosen` is the source of what it has added to `path`.

    Locals set while listing are Python's own, until another function needs them: then they go into a copy of the state.
    """

    # How a step's source begins, and whether `follow` runs the generator, which may then return the next.
    opening, may_return = "path + (", True

    def generator(self, name: str, *parameters: str) -> str:
        self.line("return; yield")
        return self.source(name, *parameters)

    @deep
    def go(self, index: int, scope: Scope, chosen: str, progress: Progress, is_entry: bool = False) -> None:
        scope = scope.extended()
        while True:
            node = self.module.program.graph.nodes[index]
            action, elsewhere = node.action, not is_entry and (node.is_join or self.is_too_deep)
            is_quick = isinstance(action, code.Assign | code.Require | Branch) and not elsewhere
            if not (node.continues or (node.refusable and is_quick)) or self.starts_next_step(node, progress):
                return self.offer(index, scope, chosen)
            if elsewhere:
                return self.jump(continuation(self.module, index, progress), scope, chosen)
            match action:
                case code.Assign():
                    scope[action.var] = self.named(expressions.value(self, action.value, scope))
                case Enter():
                    scope |= {var: self.named(expressions.value(self, value, scope)) for var, value in action.arguments}
                    scope[action.return_address] = str(node.targets[1])
                case Mark():
                    step = {Mark.LOOP_START: 1, Mark.LOOP_END: -1}.get(action, 0)
                    progress = attrs.evolve(progress, loops=progress.loops + step)
                case code.Label():
                    chosen += f"{index}, {self.named(f'({expressions.values(self, action.values, scope)})')}, "
                    progress = progress.after_choice()
                case code.Emit():
                    pass
                case _:
                    return self.fork(index, node, scope, chosen, progress)
            index, is_entry = node.targets[0], False

    def starts_next_step(self, node: Node, progress: Progress) -> bool:
        if node.action in (Mark.ROUND_END, Mark.LOOP_END):
            return progress.loops == 0
        return isinstance(node.action, code.Choose | code.May) and progress.loops > 0 and not progress.only_picked

    def fork(self, index: int, node: Node, scope: Scope, chosen: str, progress: Progress) -> None:
        match action := node.action:
            case code.Choose() if node.shortcut and not progress.every_given:
                self.go(node.shortcut, scope, chosen, progress, is_entry=True)
            case code.Choose():
                self.choose(index, action, scope, chosen, progress)
            case code.May():
                answer, block = self.fresh(), continuation(self.module, node.targets[0], progress.after_choice())
                self.line(f"{answer} = {PASSED_OVER}")
                with self.block(f"for step in follow({block}, {self.copy(scope)}, path + ({chosen}{index}, {TAKEN}))"):
                    self.line(f"{answer} = {SKIPPED}")
                    self.line("yield step")
                self.offer(node.targets[1], scope, f"{chosen}{index}, {answer}, ")
            case code.Require() | Branch():
                with self.block(f"if {expressions.test(self, action.condition, scope)}"):
                    self.go(node.targets[0], scope, chosen, progress)
                if isinstance(action, Branch):
                    with self.block("else"):
                        self.go(node.targets[1], scope, chosen, progress)
            case Leave():
                self.leave(node, self.local(action.return_address, scope), scope, chosen, progress)
            case code.If() | code.Loop() | code.Do():
                state = self.copy(scope)
                tried = statements.procedure(self.module, procedure("trial", (), [action]))
                with self.block("try"):
                    self.line(f"{tried}({state}, False)")
                self.line("except Refused: pass")
                with self.block("else"):
                    self.go(node.targets[0], Scope(state=state), chosen, progress)

    def choose(self, index: int, action: code.Choose, scope: Scope, chosen: str, progress: Progress) -> None:
        sequence, member = action.sequence, self.fresh()
        mask = sequence.arguments[0] if isinstance(sequence, code.Apply) and sequence.op is Op.MEMBERS else None
        source = self.named(expressions.value(self, mask or sequence, scope))
        with self.block(f"if {source}"):
            members = self.named(f"MEMBERS({source})") if mask else source
            self.line(f"tries -= {'len' if mask else 'LENGTH'}({members})")
            self.line(f"if tries < 0: too_many_candidates({self.module.constant(action.span)})")
            with self.block(f"for {member} in {members}"):
                inner, target = scope.extended({action.var: member}), self.module.program.graph.nodes[index].targets[0]
                self.go(target, inner, f"{chosen}{index}, {member}, ", progress.after_choice())

    def leave(self, node: Node, address: str, scope: Scope, chosen: str, progress: Progress) -> None:
        if address.isdigit() or len(node.targets) == 1:
            self.go(int(address) if address.isdigit() else node.targets[0], scope, chosen, progress)
            return
        listers = ", ".join(f"{target}: {continuation(self.module, target, progress)}" for target in node.targets)
        self.jump(f"{{{listers}}}[{address}]", scope, chosen)

    def copy(self, scope: Scope) -> str:
        state, slots = self.named(f"list({scope.state})"), self.module.program.graph.slots
        for var, name in scope.items():
            if var in slots:
                self.line(f"{state}[{slots[var]}] = {name}")
        return state

    def jump(self, lister: str, scope: Scope, chosen: str) -> None:
        onward = f"{lister}, {self.copy(scope)}, path + ({chosen})"
        self.count_round(self.module.program.header)
        self.line(f"return {onward}" if self.may_return and not self.loops else f"yield from follow({onward})")

    def offer(self, index: int, scope: Scope, chosen: str) -> None:
        """Yields a step that is whole. If a `require` lies ahead, a trial on a copy decides."""
        if self.module.program.graph.nodes[index].refusable:
            self.line(f"if survives({advance.runner(self.module, index)}, {self.copy(scope)}): yield path + ({chosen})")
        else:
            self.line(f"yield {self.opening}{chosen})")

"""Tells whether everybody can know who has looked at which piece.

After `for p in players: show hand(p) to p` they can. After `show role(spy) to merlin` they cannot: who looked, and at
what, depends on the cards. So a value is secret if it reads what a player may not see, and so is whatever is set under
a condition that is. Looks are public if no piece is shown or moved by a secret.
"""

from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.graph import Branch, Enter
from rulespec.program.walking import within
from rulespec.stack import deep


def are_looks_public(program: Program) -> bool:
    parts = list(within((node.action for node in program.graph.nodes), lambda _: True))
    if not any(isinstance(part, code.Handling) and part.what is code.Handled.SHOWN for part in parts):
        return True
    if any(isinstance(part, code.Choose | code.May) and part.is_secret for part in parts):
        return False
    flow, known = _Flow(program), -1
    while known < len(flow.secret) and not flow.tells:
        known = len(flow.secret)
        flow.follow_graph()
    return not flow.tells


class _Flow:
    """`secret` gathers the locals that may hold a secret."""

    def __init__(self, program: Program) -> None:
        schema, self._nodes = program.schema(), program.graph.nodes
        self._slots = {*schema.secret_masks, *schema.private[-1]}
        self._slots |= {first + cell for first in schema.secret_arrays for cell in range(program.components.cell_count)}
        self._reads: dict[code.Expr, bool] = {}
        self._followed: set[tuple[code.Procedure, bool]] = set()
        self.secret: set[code.Var] = set()
        self.tells = False

    def _is_secret(self, value: code.Expr) -> bool:
        if value not in self._reads:
            self._reads[value] = any(
                isinstance(part, code.CanMove) or (isinstance(part, code.Load) and part.base in self._slots)
                for part in within([value], lambda _: True)
            )
        return self._reads[value] or not self.secret.isdisjoint(value.free)

    def follow_graph(self) -> None:
        """Follows each node once. Everybody sees which way play goes at a branch that leads to a choice."""
        self._followed.clear()
        for node in self._nodes:
            if isinstance(node.action, Enter):
                self._follow(tuple(code.Assign(*pair) for pair in node.action.arguments), False)
            elif isinstance(node.action, code.Statement) and not isinstance(node.action, Branch | code.May):
                self._follow((node.action,), False)

    @deep
    def _follow(self, block: code.Block, by_secret: bool) -> None:
        for statement in block:
            match statement:
                case code.Assign() if by_secret or self._is_secret(statement.value):
                    self.secret.add(statement.var)
                case code.If():
                    self._follow(
                        statement.then + statement.otherwise, by_secret or self._is_secret(statement.condition)
                    )
                case code.Loop():
                    is_secret = by_secret or self._is_secret(statement.subject)
                    self.secret.update([statement.var] if statement.var and is_secret else ())
                    self._follow(statement.body, is_secret)
                case code.Do(procedure=procedure):
                    self._follow(tuple(map(code.Assign, procedure.parameters, statement.arguments)), by_secret)
                    if (procedure, by_secret) not in self._followed:
                        self._followed.add((procedure, by_secret))
                        self._follow(procedure.body, by_secret)
                case code.Handling(what=code.Handled.SHOWN | code.Handled.SWAPPED):
                    self.tells |= by_secret or any(map(self._is_secret, statement.values))

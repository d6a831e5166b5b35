"""The course of a game, as a graph. A state rests at a node that asks something, and holds that node's number."""

import attrs

from rulespec.diagnostics import Span
from rulespec.program.code import Expr, Procedure, Statement, Var

# The answers to a `may`. It is PASSED_OVER when its block offers nothing.
TAKEN, SKIPPED, PASSED_OVER = range(3)


@attrs.frozen(eq=False, repr=False)
class Branch:
    condition: Expr
    span: Span | None


@attrs.frozen(eq=False, repr=False)
class Enter:
    """Calls a rule or move that holds choices. Nothing is recursive, so its locals have fixed slots."""

    arguments: tuple[tuple[Var, Expr], ...]
    return_address: Var


@attrs.frozen(eq=False, repr=False)
class Leave:
    return_address: Var


@attrs.define(eq=False, repr=False)
class Node:
    """An action, and the nodes that may follow it.

    Branch, May:  if so, and if not. A May's body is in the graph.
    Turn:         an Enter for each of its moves.
    Enter:        the first node of the body, and the node to return to.
    Leave:        every node that it may return to; the return address holds one of them.
    None:         none. The game is over.
    The rest:     the next.
    """

    action: Statement | Branch | Enter | Leave | None
    targets: list[int]
    # None for the `play`.
    routine: Procedure | None
    # The locals to clear on resting, entering or leaving here, so that equal positions are equal states.
    forget: tuple[Var, ...] = ()
    # For a `given`: a node that offers the same steps without trying each member.
    shortcut: int | None = None
    # From here, may the step have another choice? May a `require` still refuse it?
    continues: bool = False
    refusable: bool = False
    is_join: bool = False

    @property
    def is_planned(self) -> bool:
        return self.routine is not None and self.routine.is_planned

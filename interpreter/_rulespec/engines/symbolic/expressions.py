"""Works out expressions in a state whose slots depend on the inputs of a circuit."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from _rulespec.engines.symbolic.circuit import FALSE, TRUE, Circuit
from _rulespec.engines.symbolic.operations import Operations
from _rulespec.engines.symbolic.states import Layout
from _rulespec.engines.symbolic.values import Bits, Cases, Unsupported, Value, from_truth, is_known
from rulespec import limits
from rulespec.errors import RulesError
from rulespec.program import code, slots
from rulespec.program.code import Expr, Traits, Var
from rulespec.program.evaluator import operate
from rulespec.program.game import Program
from rulespec.program.operations import Op
from rulespec.stack import deep

Bound = Mapping[Var, Value]
# The masks that each `count` was given, apart from those that it was given within a `before`.
Counted = dict[tuple[code.Apply, bool], list[Value]]


class Failed(Exception):
    """The rules break down here, whatever the inputs."""


class Encoding:
    """What all the code of one program shares."""

    def __init__(self, program: Program, circuit: Circuit) -> None:
        self.program, self.circuit = program, circuit
        self.values = Operations(circuit, program.components.cell_count)
        self.layout = Layout(program, self.values)
        self.can_move: dict[Hashable, tuple[int, int]] = {}
        self.counted: Counted | None = None


class Expressions:
    """`failures` collects the literals that say when the rules break down. The value is then of no account."""

    def __init__(self, encoding: Encoding, state: Sequence[Value], began: Sequence[Value] | None = None) -> None:
        self.encoding, self.values, self.circuit = encoding, encoding.values, encoding.circuit
        self.state, self.began = state, began
        self.failures: list[int] = []

    @deep
    def value(self, expression: Expr, bound: Bound) -> Value:
        match expression:
            case code.Const():
                constant: Value = expression.value
                return constant
            case code.Var() if expression in bound:
                return bound[expression]
            case code.Load(base=base, index=None):
                return self.state[base]
            case code.Load():
                return self.values.one_of([(when, self.state[slot]) for slot, when in self.slots(expression, bound)])
            case code.Apply():
                return self._apply(expression, [self.value(argument, bound) for argument in expression.arguments])
            case code.Select():
                return self._select(expression, bound)
            case code.Let():
                return self.value(expression.body, {**bound, expression.var: self.value(expression.value, bound)})
            case code.Call(function=function):
                arguments = [self.value(argument, bound) for argument in expression.arguments]
                self.circuit.keep_time()
                return self.value(function.body, dict(zip(function.parameters, arguments, strict=True)))
            case code.Fold():
                return self._fold(expression, bound)
            case code.Fail():
                raise Failed
            case code.Before() if self.began:
                earlier = Expressions(self.encoding, self.began, self.began)
                earlier.failures = self.failures
                return earlier.value(expression.body, bound)
            case code.CanMove(is_within_a_move=False):
                seats = self.values.cases(self.value(expression.player, bound), self.encoding.layout.seats).items()
                ways = (self.circuit.both(when, self.can_move(seat, expression.moves)) for seat, when in seats)
                return from_truth(self.circuit.any(ways))
        raise Unsupported

    def slots(self, load: code.Load, bound: Bound) -> list[tuple[int, int]]:
        """Lists the slots that a load may mean, and when. Lowering checks each index that could leave its field."""
        index = self.value(load.index, bound) if load.index else 0
        among = self.encoding.layout.reach(load)
        return [(load.base + offset, when) for offset, when in self.values.cases(index, range(len(among))).items()]

    def only_when(self, condition: int, work: Callable[[], Value]) -> Value | None:
        """Does work that counts only under a condition. Gives None if it is sure to fail."""
        outer, self.failures = self.failures, []
        try:
            return work()
        except Failed:
            self.failures = [TRUE]
            return None
        finally:
            if self.failures:
                outer.append(self.circuit.both(condition, self.circuit.any(self.failures)))
            self.failures = outer

    def _select(self, select: code.Select, bound: Bound) -> Value:
        condition = self.values.truth(self.value(select.condition, bound))
        if abs(condition) == TRUE:
            return self.value(select.then if condition == TRUE else select.otherwise, bound)
        then = self.only_when(condition, lambda: self.value(select.then, bound))
        otherwise = self.only_when(-condition, lambda: self.value(select.otherwise, bound))
        if then is not None and otherwise is not None:
            return self.values.select(condition, then, otherwise)
        if (either := otherwise if then is None else then) is None:
            raise Failed
        return either

    def _apply(self, operation: code.Apply, arguments: list[Any]) -> Value:
        op, values = operation.op, self.values
        if op is Op.OCCURRENCES:
            return self.circuit.any_number(0, limits.LARGEST_NUMBER >> 2)
        if op is Op.COUNT and self.encoding.counted is not None:
            self.encoding.counted.setdefault((operation, self.state is self.began), []).append(arguments[0])
        if all(map(is_known, arguments)):
            try:
                return operate(operation, arguments)
            except RulesError:
                raise Failed from None
            except (IndexError, ValueError, OverflowError, MemoryError):
                # A check that lowering put before this fails, so play does not come here.
                raise Unsupported from None
        result = values.apply(op, operation.grid, arguments)
        if operation.span:
            self.failures.append(-values.within(result, limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER))
            if op in (Op.DIVIDE, Op.REMAINDER):
                self.failures.append(-values.truth(arguments[1]))
        return result

    def _fold(self, fold: code.Fold, bound: Bound) -> Value:
        circuit, values = self.circuit, self.values
        inner, going = {**bound, fold.total: self.value(fold.start, bound)}, TRUE
        for is_member, member in values.sequence(self.value(fold.sequence, bound)):
            circuit.keep_time()
            inner[fold.var], runs = member, circuit.both(going, is_member)
            total = None if runs == FALSE else self.only_when(runs, lambda: self.value(fold.step, inner))
            if total is not None:
                if fold.done:
                    done = values.truth(self.value(fold.done, {**inner, fold.total: total}))
                    going = circuit.both(going, -circuit.both(is_member, done))
                inner[fold.total] = values.select(runs, total, inner[fold.total])
        return inner[fold.total]

    def can_move(self, seat: int, moves: Sequence[int]) -> int:
        """Says when one of those moves has a step. Where that is too hard, it is free, but alike in one state."""
        outcome = (slots.ENDING, slots.WINNERS, slots.DRAWN)
        state = tuple(_key(value) for slot, value in enumerate(self.state) if slot not in outcome)
        known, found = self.encoding.can_move, []
        for move in moves:
            if (state, seat, move) not in known:
                procedure, lister = self.encoding.program.moves[move].procedure, Expressions(self.encoding, self.state)
                try:
                    opening = list(_opening(procedure))
                    has_step = lister._has_step(opening, {procedure.parameters[0]: seat}, may_branch=True)
                    known[state, seat, move] = has_step, self.circuit.any(lister.failures)
                except (Unsupported, Failed):
                    known[state, seat, move] = self.circuit.free(), FALSE
            has_step, may_fail = known[state, seat, move]
            found.append(has_step)
            # An engine stops at the first step that it finds, which may come before the failure.
            if may_fail != FALSE:
                self.failures.append(self.circuit.both(may_fail, self.circuit.free()))
        return self.circuit.any(found)

    @deep
    def _has_step(self, opening: Sequence[code.Statement], bound: Bound, may_branch: bool) -> int:
        """Goes through the members of one choice at most, besides the last: more would make too large a formula."""
        if not any(isinstance(statement, code.Choose | code.Require) for statement in opening):
            return TRUE
        first, *rest = opening
        options: Sequence[tuple[int, Bound]] = [(TRUE, {})]
        if isinstance(first, code.Assign):
            options = [(TRUE, {first.var: self.value(first.value, bound)})]
        elif isinstance(first, code.Require):
            options = [(self.values.truth(self.value(first.condition, bound)), {})]
        elif isinstance(first, code.Choose):
            members = self.values.sequence(self.value(first.sequence, bound))
            if not any(isinstance(statement, code.Choose | code.Require) for statement in rest):
                return self.circuit.any(when for when, _ in members)
            options = [(when, {first.var: member}) for when, member in members]
        if len(options) > 1 and not may_branch:
            raise Unsupported
        found, may_branch = [], may_branch and len(options) == 1
        for when, more in (option for option in options if option[0] != FALSE):
            onward = self.only_when(when, partial(self._has_step, rest, {**bound, **more}, may_branch))
            if not isinstance(onward, int):
                raise Unsupported
            found.append(self.circuit.both(when, onward))
        return self.circuit.any(found)


def _opening(move: code.Procedure) -> Iterator[code.Statement]:
    """Yields the statements that decide whether a move has a step, if all of them come before its first effect."""
    for index, statement in enumerate(move.body):
        if not isinstance(statement, code.Assign | code.Require | code.Choose | code.Label):
            closes_step = code.traits_of(statement) == Traits.CLOSES_STEP
            if move.is_planned or not closes_step or code.traits_of(*move.body[index:]) & Traits.REQUIRES:
                raise Unsupported
            return
        yield statement


def _key(value: Value) -> Hashable:
    return (type(value), frozenset(value.when.items())) if isinstance(value, Cases | Bits) else value

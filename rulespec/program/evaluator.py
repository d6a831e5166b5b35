"""Works out expressions by walking them: the plain meaning that engines are tested against."""

from collections.abc import Sequence
from typing import Any

from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.errors import mistake
from rulespec.program import code
from rulespec.program.operations import DIVISION_BY_ZERO, MEANINGS, OVERFLOW


class Evaluator:
    def __init__(self, state: Sequence[int] = (), rounds: int = limits.ROUNDS) -> None:
        self.state = state
        self.rounds = rounds

    def value(self, expression: code.Expr, bound: dict[code.Var, Any]) -> Any:
        match expression:
            case code.Const():
                return expression.value
            case code.Var():
                return bound[expression]
            case code.Apply():
                return operate(expression, [self.value(argument, bound) for argument in expression.arguments])
            case code.Select():
                holds = self.value(expression.condition, bound)
                return self.value(expression.then if holds else expression.otherwise, bound)
            case code.Let():
                return self.value(expression.body, {**bound, expression.var: self.value(expression.value, bound)})
            case code.Fold():
                return self._fold(expression, bound)
            case code.Call(function=function):
                self._spend(function.span)
                arguments = [self.value(argument, bound) for argument in expression.arguments]
                return self.value(function.body, dict(zip(function.parameters, arguments, strict=True)))
            case code.Load():
                return self.state[expression.base + (self.value(expression.index, bound) if expression.index else 0)]
            case code.Fail():
                values = (self.value(value, bound) for value in expression.values)
                parts = [
                    part if isinstance(part, str) else _roughly(next(values), part.kind) for part in expression.wording
                ]
                raise mistake(expression.span, "".join(parts))
        raise NotImplementedError("only an engine can work this out")

    def _fold(self, fold: code.Fold, bound: dict[code.Var, Any]) -> Any:
        inner = {**bound, fold.total: self.value(fold.start, bound)}
        for member in self.value(fold.sequence, bound):
            self._spend(fold.span)
            inner[fold.var] = member
            inner[fold.total] = self.value(fold.step, inner)
            if fold.done and self.value(fold.done, inner):
                break
        return inner[fold.total]

    def _spend(self, span: Span) -> None:
        self.rounds -= 1
        if self.rounds < 0:
            raise mistake(span, f"working this out takes more than {limits.ROUNDS:,} rounds")


def operate(operation: code.Apply, values: list[Any]) -> Any:
    meaning = MEANINGS[operation.op]
    try:
        result = meaning(operation.grid, *values) if operation.grid else meaning(*values)
    except ZeroDivisionError:
        raise mistake(operation.span, DIVISION_BY_ZERO) from None
    if operation.span and not limits.SMALLEST_NUMBER <= result <= limits.LARGEST_NUMBER:
        raise mistake(operation.span, OVERFLOW)
    return result


def _roughly(value: Any, kind: str) -> str:
    return str(value) if kind == "number" else f"this {kind}"

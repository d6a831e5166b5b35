"""Works out expressions by walking them: the plain meaning that engines are tested against."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.errors import mistake
from rulespec.program import code
from rulespec.program.operations import DIVISION_BY_ZERO, MEANINGS, OVERFLOW, Op
from rulespec.program.types import Datum
from rulespec.stack import deep


class Evaluator:
    def __init__(self, state: Sequence[int] = (), rounds: int = limits.ROUNDS) -> None:
        self.state = state
        self.rounds = rounds

    def value(self, expression: code.Expr, bound: Mapping[code.Var, object]) -> Any:
        if isinstance(expression, code.Var):
            return bound[expression]
        return expression.value if isinstance(expression, code.Const) else self._worked_out(expression, bound)

    @deep
    def _worked_out(self, expression: code.Expr, bound: Mapping[code.Var, object]) -> Any:
        match expression:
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
                raise mistake(expression.span, "".join(self._words(expression, bound)))
        raise NotImplementedError("only an engine can work this out")

    def _words(self, failure: code.Fail, bound: Mapping[code.Var, object]) -> Iterator[str]:
        """Words a failure roughly: only numbers can be written without the game's names."""
        values = (self.value(value, bound) for value in failure.values)
        for part in failure.wording:
            value = part if isinstance(part, str) else next(values)
            yield str(value) if isinstance(part, str) or part.kind == "number" else f"this {part.kind}"

    def _fold(self, fold: code.Fold, bound: Mapping[code.Var, object]) -> object:
        inner = {**bound, fold.total: self.value(fold.start, bound)}
        members = self.value(fold.sequence, bound)
        if not fold.done:
            # Paying in advance refuses a loop that is too long before it runs.
            self._spend(fold.span, MEANINGS[Op.LENGTH](members))
        for member in members:
            if fold.done:
                self._spend(fold.span)
            inner[fold.var] = member
            inner[fold.total] = self.value(fold.step, inner)
            if fold.done and self.value(fold.done, inner):
                break
        return inner[fold.total]

    def _spend(self, span: Span, rounds: Any = 1) -> None:
        self.rounds -= max(rounds, 0)
        if self.rounds < 0:
            raise mistake(span, f"working this out takes more than {limits.ROUNDS:,} rounds")


def operate(operation: code.Apply, values: list[Datum]) -> Datum:
    meaning = MEANINGS[operation.op]
    try:
        result = meaning(operation.grid, *values) if operation.grid else meaning(*values)
    except ZeroDivisionError:
        raise mistake(operation.span, DIVISION_BY_ZERO) from None
    if operation.span and isinstance(result, int) and not limits.SMALLEST_NUMBER <= result <= limits.LARGEST_NUMBER:
        raise mistake(operation.span, OVERFLOW)
    return result

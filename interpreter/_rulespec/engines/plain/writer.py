"""The source of one function, as it is being written."""

from collections.abc import Iterator
from contextlib import contextmanager

from _rulespec.engines.plain.module import Module
from rulespec.diagnostics import Span
from rulespec.program.code import Var

# Python refuses deeper nesting than 100 blocks, or 20 loops. Past these, the rest goes into a function of its own.
DEEPEST_BLOCK, DEEPEST_LOOP = 40, 12


class Scope(dict[Var, str]):
    """The Python expression for each local in reach, and the name of the state."""

    def __init__(self, names: dict[Var, str] | None = None, state: str = "s") -> None:
        super().__init__(names or {})
        self.state = state

    def extended(self, names: dict[Var, str] | None = None) -> "Scope":
        return Scope({**self, **(names or {})}, self.state)


class Writer:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.lines: list[str] = []
        self.depth = 1
        self.loops = 0
        self.calls = 0
        self._names = 0

    @property
    def is_too_deep(self) -> bool:
        return self.depth > DEEPEST_BLOCK or self.loops > DEEPEST_LOOP

    def fresh(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def line(self, text: str) -> None:
        self.lines.append(" " * self.depth + text)

    def named(self, expression: str) -> str:
        """Puts an expression in a local, unless it is cheap to repeat already."""
        if expression.isalnum():
            return expression
        name = self.fresh()
        self.line(f"{name} = {expression}")
        return name

    def local(self, var: Var, scope: Scope) -> str:
        return scope[var] if var in scope else f"{scope.state}[{self.module.program.graph.slots[var]}]"

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        is_loop = header.startswith(("for ", "while ", "try"))
        self.line(header + ":")
        start = len(self.lines)
        self.depth += 1
        self.loops += is_loop
        yield
        if len(self.lines) == start:
            self.line("pass")
        self.depth -= 1
        self.loops -= is_loop

    @contextmanager
    def aside(self) -> Iterator[list[str]]:
        """Collects lines for a block that may turn out not to be needed."""
        lines, self.lines = self.lines, []
        self.depth += 1
        yield self.lines
        self.lines = lines
        self.depth -= 1

    def count_round(self, span: Span | None) -> None:
        if span:
            self.line("fuel -= 1")
            self.line(f"if fuel < 0: too_many_rounds({self.module.constant(span)})")

    def cover(self, span: Span | None, taken: bool) -> None:
        if span and self.module.covered is not None:
            self.line(f"{self.module.constant(self.module.covered.add)}({self.module.constant((span, taken))})")

    def source(self, name: str, *parameters: str) -> str:
        return "\n".join([f"def {name}({', '.join(parameters)}):", " global fuel, tries, says", *self.lines])

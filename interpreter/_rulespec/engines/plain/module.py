"""The namespace that one program's functions live in."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, NoReturn

from _rulespec.engines.plain import runtime
from rulespec import limits
from rulespec.diagnostics import Span, shortened
from rulespec.errors import mistake
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.notation import write_wording
from rulespec.program.operations import MEANINGS


class Module:
    """Writes and compiles each of a program's functions when it is first called.

    `covered`, if given, collects each branch that runs: its span, and which way it went.
    """

    def __init__(self, program: Program, covered: set[tuple[Span, bool]] | None = None) -> None:
        self.program = program
        self.covered = covered
        self.size = program.components.size + len(program.graph.slots)
        self.globals: dict[str, Any] = vars(runtime) | {op.name: meaning for op, meaning in MEANINGS.items()}
        self.globals |= {"fail": self._fail, "fuel": 0, "tries": 0}
        self._names: dict[Hashable, str] = {}
        self._unwritten: dict[str, Callable[[str], str]] = {}
        self._lock = threading.RLock()

    def constant(self, value: object) -> str:
        if isinstance(value, int):
            return f"({value:d})" if value < 0 else f"{value:d}" if value < 1 << 16 else hex(value)
        name = f"constant{len(self.globals)}"
        self.globals[name] = value
        return name

    def shared(self, key: Hashable, make: Callable[[], object]) -> str:
        if key not in self._names:
            self._names[key] = self.constant(make())
        return self._names[key]

    def function(self, key: Hashable, write: Callable[[str], str]) -> str:
        """Names the function with that key. `write` gives its source, under that name, when it is first called."""
        with self._lock:
            if key not in self._names:
                name = self._names[key] = f"function{len(self.globals)}"
                self._unwritten[name] = write
                self.globals[name] = lambda *arguments: self.compiled(name)(*arguments)
            return self._names[key]

    def compiled(self, name: str) -> Any:
        with self._lock:
            if name in self._unwritten:
                with limits.room_to_recurse():
                    exec(compile(self._unwritten[name](name), "<rules>", "exec"), self.globals)
                del self._unwritten[name]
            return self.globals[name]

    def _fail(self, failure: code.Fail, *values: object) -> NoReturn:
        raise mistake(failure.span, shortened(write_wording(self.program.components, failure.wording, values), 300))

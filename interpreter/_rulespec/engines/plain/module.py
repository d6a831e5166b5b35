"""The namespace that one program's functions live in."""

import itertools
import threading
from collections.abc import Callable, Hashable
from typing import Any, NoReturn

from _rulespec.engines.plain import runtime
from _rulespec.engines.plain.look_ahead import LookAhead
from rulespec.diagnostics import Span, shortened
from rulespec.errors import mistake
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.notation import write_wording
from rulespec.program.operations import MEANINGS
from rulespec.stack import deep

# No function calls itself but through `LookAhead` or `follow`, so the stack is no deeper than there are functions that
# call others. The first of those are spared the cost of looking at the stack, and most games have no more.
SHALLOW_CALLERS = 80


class Module:
    """Writes and compiles each of a program's functions when it is first called.

    `covered`, if given, collects each branch that runs: its span, and which way it went.
    """

    def __init__(self, program: Program, covered: set[tuple[Span, bool]] | None = None) -> None:
        self.program = program
        self.covered, self.is_watched = covered, False
        self.size = program.components.size + len(program.graph.slots)
        self.globals: dict[str, Any] = vars(runtime) | {op.name: meaning for op, meaning in MEANINGS.items()}
        self.look_ahead = LookAhead(program)
        self.globals |= {"fail": self._fail, "has_step": self.look_ahead.has_step, "fuel": 0, "tries": 0, "says": 0}
        self._callers, self._serial = 0, itertools.count()
        self._names: dict[Hashable, str] = {}
        self._unwritten: dict[str, Callable[[str], str]] = {}
        self._lock = threading.Lock()

    def constant(self, value: object) -> str:
        if isinstance(value, int):
            return f"({value:d})" if value < 0 else f"{value:d}" if value < 1 << 16 else hex(value)
        name = f"constant{next(self._serial)}"
        self.globals[name] = value
        return name

    def shared(self, key: Hashable, make: Callable[[], object]) -> str:
        if key not in self._names:
            self._names[key] = self.constant(make())
        return self._names[key]

    def function(self, key: Hashable, write: Callable[[str], str]) -> str:
        """Names the function with that key. `write` gives its source, under that name, when it is first called."""
        if key not in self._names:
            name = f"function{next(self._serial)}"
            self._unwritten[name] = write
            self.globals[name] = deep(lambda *arguments: self.compiled(name)(*arguments))
            self._names[key] = name
        return self._names[key]

    @deep
    def compiled(self, name: str) -> Any:
        with self._lock:
            if name in self._unwritten:
                source = self._unwritten[name](name)
                exec(compile(source, "<rules>", "exec"), self.globals)
                del self._unwritten[name]
                if source.count("function") > 1:
                    self._callers += 1
                    if self._callers > SHALLOW_CALLERS:
                        self.globals[name] = deep(self.globals[name])
            return self.globals[name]

    def _fail(self, failure: code.Fail, *values: object) -> NoReturn:
        raise mistake(failure.span, shortened(write_wording(self.program.components, failure.wording, values), 300))

"""Which engine does a job."""

import os
from collections.abc import Callable
from typing import TypeVar

import attrs

from rulespec.errors import RulespecError

T = TypeVar("T")
ENGINES = ("auto", "core", "native")
# The plain engine plays about this many steps in the time that compiling takes. It is counted, not timed, so that a
# seed gives the same result on every machine.
STEPS_WORTH_COMPILING_FOR = 20_000


class NativeUnavailableError(RulespecError):
    """Machine code cannot be made or run here."""


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _to_nobody(text: str) -> None:
    pass


@attrs.frozen
class EngineChoice:
    """The engine asked for, and how many cores machine code may use. `note` is told when `auto` must do without it."""

    engine: str = "auto"
    jobs: int = attrs.Factory(all_cores)
    note: Callable[[str], object] = _to_nobody

    def __attrs_post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise ValueError(f'engine is "auto", "core" or "native", not {self.engine!r}')

    def compiled(self, compile: Callable[[], T]) -> T | None:
        """Compiles a job, or gives None if the plain engine is to do it."""
        if self.engine == "core":
            return None
        try:
            return compile()
        except NativeUnavailableError as error:
            if self.engine == "native":
                raise
            self.note(f"{error}; using the plain engine, which is slower")
            return None


PLAIN = EngineChoice("core")

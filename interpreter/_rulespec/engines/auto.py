"""An engine that begins as the plain one, and changes to machine code where that pays.

Both give the same steps and states, so the clock may decide. Work is timed in spells, and each ends with a review.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

from _rulespec.engines.choice import NativeUnavailableError
from _rulespec.engines.plain.engine import PlainEngine
from rulespec.program.game import Program

SECONDS_A_SPELL, FEWEST_STEPS_A_SPELL = 0.1, 100
SPELLS_BEFORE_LOADING, SPELLS_BEFORE_COMPILING = 2, 5
# Machine code is slow while most steps are new to it, so it has several spells to show that it is quicker.
SPELLS_ON_TRIAL = 10
# Passing a state to machine code and back takes about half of this.
SECONDS_A_STEP_TO_BEAT = 8e-6
_METHODS = ("numbers", "candidates", "play", "run_from")


class AutoEngine(PlainEngine):
    """`fill_cache` compiles the program's steps. It must pickle, since it runs in another process."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.fill_cache: Callable[[], object] | None = None
        self.native: PlainEngine | None = None
        self._plain = {name: getattr(self, name) for name in _METHODS}
        self._seconds, self._plain_pace, self._steps, self._spells = 0.0, 0.0, 0, 0
        self._compiler: Any = None
        self._reviewing = threading.Lock()
        self._use(None, is_timed=True)

    def _use(self, native: PlainEngine | None, is_timed: bool = False) -> None:
        """Puts an engine's methods in place of its own, so that a choice that is settled costs nothing."""
        methods = {name: getattr(native, name) for name in _METHODS} if native else dict(self._plain)
        for name in ("candidates", "play", *["numbers"] * bool(native)) if is_timed else ():
            methods[name] = self._timed(methods[name], steps=name == "play")
        self.native, self._is_settled, self._spells, self._compiler = native, not is_timed, 0, None
        for name, method in methods.items():
            setattr(self, name, method)

    def _timed(self, method: Callable[..., object], steps: int) -> Callable[..., object]:
        def timed(*arguments: object, **keywords: object) -> object:
            started, result = time.perf_counter(), method(*arguments, **keywords)
            self._seconds += time.perf_counter() - started
            self._steps += steps
            if self._seconds >= SECONDS_A_SPELL and self._steps >= FEWEST_STEPS_A_SPELL:
                self._end_spell()
            return result

        return timed

    def _end_spell(self) -> None:
        with self._reviewing:
            seconds, steps, self._seconds, self._steps = self._seconds, self._steps, 0.0, 0
            if steps and not self._is_settled:
                self._spells += 1
                try:
                    (self._review_native if self.native else self._review_plain)(seconds / steps)
                except NativeUnavailableError:
                    self._use(None)

    def _review_native(self, pace: float) -> None:
        if pace < self._plain_pace:
            self._use(self.native)
        elif self._spells >= SPELLS_ON_TRIAL:
            self._use(None)

    def _review_plain(self, pace: float) -> None:
        self._plain_pace = pace
        if pace < SECONDS_A_STEP_TO_BEAT:
            self._use(None)
        elif self._compiler:
            if self._compiler.is_done_within(0) and not self._load():
                self._use(None)
        elif self._spells in (SPELLS_BEFORE_LOADING, SPELLS_BEFORE_COMPILING) and self._load():
            return
        elif self._spells >= SPELLS_BEFORE_COMPILING and self.fill_cache:
            from _rulespec.engines.background import Background

            self._compiler = Background(self.fill_cache)

    def _load(self) -> bool:
        """Puts machine code on trial, if it is in the cache."""
        from _rulespec.engines.native.cache import this_machine
        from _rulespec.engines.native.improving import is_ready

        this_machine()
        if not is_ready(self.program, "steps"):
            return False
        from _rulespec.engines.native.engine import NativeEngine

        self._use(NativeEngine(self.program), is_timed=True)
        return True

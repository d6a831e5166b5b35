"""An engine that notes which layers of the rules do something, and for whom."""

import operator
from collections.abc import Callable
from typing import Any

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.plain import expressions
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.engines.protocol import Log
from rulespec.compiler import compile_noted
from rulespec.diagnostics import Span
from rulespec.errors import RulesError
from rulespec.program import code, slots
from rulespec.program.probes import Note, Probe
from rulespec.program.schema import Data, Draft
from rulespec.variants import Spec


class NotingEngine(PlainEngine):
    """Plays one game at a time from its start. Its states and nodes are not those of the ordinary program."""

    def __init__(self, spec: Spec, options: dict[str, object]) -> None:
        program, self.layers, notes = compile_noted(spec, options)
        super().__init__(program)
        schema = program.schema()
        kept = [slot for field in (*schema.pieces, *schema.stacks, *schema.variables) for slot in field.slots]
        self._what_counts = operator.itemgetter(slots.MOVER, slots.NEXT_MOVER, slots.RETIRED, slots.PREFERENCE, *kept)
        # For each layer that is running: its seat, and the state that it found.
        self._running: dict[Span, tuple[int, object]] = {}
        self._done, self._is_comparing = set[tuple[Span, int]](), False
        for note in notes:
            name = expressions.function(self._module, note.value)
            self._globals[name] = self._watching(note, self._module.compiled(name))

    def start(self, seed: int, log: Log = None) -> Data:
        # What the last game has looked ahead to would not be worked out, and so not be heard, in this one.
        self._look_ahead.known.clear()
        self._running, self._done = {}, set()
        return super().start(seed, self._hear)

    def play(self, data: Data, candidate: Candidate, log: Log = None) -> Data:
        return super().play(data, candidate, self._hear)

    def done_by(self, last: Data) -> set[tuple[Span, int]]:
        """Gives each layer that has done something in this game, with the seat that it did it for, or -1."""
        now = self._what_counts(last)
        return self._done | {(span, seat) for span, (seat, found) in self._running.items() if found != now}

    def _hear(self, event: code.Emit, state: Draft, values: Data) -> None:
        if event.keyword is Probe.LAYER:
            self._running[event.span] = values[0], self._what_counts(state)
        elif event.keyword is Probe.NO:
            self._running.pop(event.span, None)
        elif event.keyword is Probe.LEAVE and event.span in self._running:
            seat, found = self._running.pop(event.span)
            if found != self._what_counts(state) or (event.span in self.layers and self.layers[event.span].overrules):
                self._done.add((event.span, seat))

    def _watching(self, note: Note, work_out: Callable[..., Any]) -> Callable[..., Any]:
        usual = expressions.function(self._module, note.usual)

        def watched(state: Draft, seat: int, *arguments: object) -> Any:
            value = work_out(state, seat, *arguments)
            if not self._is_comparing and (note.layer, seat) not in self._done:
                self._is_comparing, fuel = True, self._globals["fuel"]
                try:
                    differs = value != self._globals[usual](state, seat, *arguments)
                except RulesError:
                    differs = True
                self._is_comparing, self._globals["fuel"] = False, fuel
                if differs:
                    self._done.add((note.layer, seat))
            return value

        return watched

"""Plays a step again in a twin of the program that has probes, to hear which lines it runs.

The ordinary program has none, so it pays nothing. The twin has the same slots and asks the same questions, but its
probes are nodes too, so the numbers differ. Say that a state rests at node 17, the third that asks something, and the
third such node of the twin is 41. The state is handed over with 41 in place of 17, and likewise each return address.
"""

from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.plain.engine import PlainEngine
from rulespec.compiler import compile_traced
from rulespec.diagnostics import Span
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.game import Graph, Program
from rulespec.program.graph import Enter
from rulespec.program.notation import write_wording
from rulespec.program.probes import Probe
from rulespec.program.schema import Data, Draft
from rulespec.program.slots import RESTING_AT
from rulespec.variants import Spec

MOST_READINGS = 100_000
TOO_LONG = "It runs on for too long to follow."
# Besides the probes: how an end stood, that the trace stops short, and that the rules broke down.
END, CUT, ERROR = "end", "cut", "error"
HOLDS, DOES_NOT_HOLD, BREAKS_DOWN = "holds", "no", "breaks down"


class Reading(NamedTuple):
    """One thing that happened. `text` is a value, how an end stood, or why the trace stops."""

    what: str
    span: Span
    text: str = ""


class Tracer:
    def __init__(self, spec: Spec, options: dict[str, object], program: Program) -> None:
        twin, self._conditions = compile_traced(spec, options)
        self._program, self._engine = program, PlainEngine(twin)
        self._rests = dict(zip(_questions(program.graph), _questions(twin.graph), strict=True))
        calls = zip(_calls(program.graph), _calls(twin.graph), strict=True)
        self._returns = {call: target for call, (_, target) in calls}

    def translated(self, data: Data) -> Data:
        """Gives the twin's state for one of the ordinary program."""
        draft = list(data)
        draft[RESTING_AT] = self._rests.get(data[RESTING_AT], data[RESTING_AT])
        for (slot, address), target in self._returns.items():
            if data[slot] == address:
                draft[slot] = target
        return tuple(draft)

    def play(self, data: Data, candidate: Candidate) -> tuple[list[Reading], Data | None]:
        """Gives what the step did, and the twin's state after it, unless it broke down."""
        readings: list[Reading] = []
        judged: list[tuple[int, Data, int]] = []

        def hear(event: code.Emit, draft: Draft, values: Data) -> None:
            if event.keyword is Probe.ENDS:
                judged.append((len(readings), tuple(draft), values[0]))
            elif isinstance(event.keyword, Probe) and len(readings) <= MOST_READINGS:
                text = write_wording(self._program.components, event.wording, values) if values else ""
                what, text = (event.keyword, text) if len(readings) < MOST_READINGS else (CUT, TOO_LONG)
                readings.append(Reading(what, event.span, text))

        try:
            after = self._engine.play(self.translated(data), candidate, hear)
        except RulesError as error:
            after, cause = None, error.diagnostics[0]
            readings.append(Reading(ERROR, cause.span or self._program.header, cause.message))
        for place, state, me in reversed(judged):
            readings[place:place] = self._ends(state, me)
        return readings, after

    def _ends(self, data: Data, me: int) -> Iterator[Reading]:
        """Tries every end, also those that play never comes to since an earlier one holds."""
        for condition in self._conditions:
            try:
                yield Reading(
                    END, condition.span, HOLDS if self._engine.evaluate(condition, data, me) else DOES_NOT_HOLD
                )
            except RulesError:
                yield Reading(END, condition.span, BREAKS_DOWN)


def _questions(graph: Graph) -> list[int]:
    return [at for at, node in enumerate(graph.nodes) if isinstance(node.action, code.Choose | code.May | code.Turn)]


def _calls(graph: Graph) -> Iterator[tuple[int, int]]:
    """Yields the slot of each call's return address, and the node that it returns to."""
    for node in graph.nodes:
        if isinstance(node.action, Enter):
            yield graph.slots[node.action.return_address], node.targets[1]

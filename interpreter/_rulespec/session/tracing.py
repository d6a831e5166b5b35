"""Traces a step of a game that is being played, telling the player nothing that they may not know.

Where there are secrets, the true position is never traced. The step is played in games imagined from what the
player knows, and only what they all agree on is told. Say that a step draws a card and scores if it is red: every
imagined trace runs the `if`, but not all go the same way there, so the trace stops at that line.
"""

import itertools
import random
from collections.abc import Iterator

from _rulespec.engines.plain.tracer import CUT, ERROR, Reading
from _rulespec.model import Observation, Position, Step
from _rulespec.model.observation import observed_by
from _rulespec.model.trace_text import trace_text
from _rulespec.model.tracing import before_last_step, readings_of, reseeded
from _rulespec.session import secrecy
from _rulespec.session.evaluation import SecretError
from rulespec.errors import RulespecError
from rulespec.program.probes import Probe

MOST_LINES = 200
# How many imagined games are wanted, how few will do, and how many times the step may be played to find them.
WANTED, FEWEST, MOST_TRIES = 100, 12, 1500


def trace(before: Position, step: Step, player: str, referee: bool, after: Position | None = None) -> str:
    """Traces a step from a position. If it was played, `after` is where it led."""
    rules = before.rules
    if referee or not (rules.has_secrets or rules.program.chance_in_play):
        return "\n".join(trace_text(rules, step.text, readings_of(before, step), MOST_LINES))
    if after and observed_by(after, player).chapter.is_hidden:
        raise SecretError(f"{before.player} chose the last step in secret; play with --referee to look")
    traces = [readings_of(*each) for each in _imagined_steps(before, step, after, player)]
    excuse = f"depends on chance, or on what {player} has not seen; play with --referee to look"
    agreed = list(_agreed(traces))
    if not traces or (any(traces) and not agreed):
        raise SecretError(f"what `{step}` runs {excuse}")
    if len(agreed) < max(map(len, traces)):
        agreed.append(Reading(CUT, rules.program.header, f"The rest {excuse}."))
    return "\n".join(trace_text(rules, step.text, agreed, MOST_LINES))


def _imagined_steps(before: Position, step: Step, after: Position | None, player: str) -> list[tuple[Position, Step]]:
    """Lists positions from which the step could have been made, for all that the player knows, each with that step.

    Of a step that was played, those tell the most in which chance falls as it seemed to. If too few do, any will do:
    what holds in all of them is true as well.
    """
    known = observed_by(after or before, player)
    if known.is_whole:
        starts = [before]
    else:
        starts = [before_last_step(sample) if after else sample for sample in known.samples(WANTED)]
    legal = [(start, same) for start in starts if (same := start.steps_by_text().get(step.text))]
    chance = random.Random(0)
    tries = ((reseeded(start, chance.getrandbits(64)), same) for start, same in itertools.cycle(legal))
    fitting = (each for each in itertools.islice(tries, MOST_TRIES if after else 0) if _leads_to(*each, known))
    alike = list(itertools.islice(fitting, WANTED))
    return alike if len(alike) >= FEWEST else list(itertools.islice(tries, WANTED))


def _leads_to(start: Position, step: Step, known: Observation) -> bool:
    try:
        return secrecy.shown(Observation(start.after(step), known.seat)) == secrecy.shown(known)
    except RulespecError:
        return False


def _agreed(traces: list[list[Reading]]) -> Iterator[Reading]:
    """Yields the readings for as long as all go the same way. A value that they differ on is `?`."""
    for first, *others in itertools.takewhile(_go_alike, zip(*traces, strict=False)):
        yield first if all(other == first for other in others) else first._replace(text="?")


def _go_alike(readings: tuple[Reading, ...]) -> bool:
    return len({each._replace(text="") if each.what in (Probe.VALUE, ERROR) else each for each in readings}) == 1

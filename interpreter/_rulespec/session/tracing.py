"""Traces a step of a game that is being played, telling the player nothing that they may not know.

Where there are secrets, the true position is never traced. The step is played in positions imagined from what the
player knows, and only what they all agree on is told. Say that a step draws a card and scores if it is red: every
imagined trace runs the `if`, but not all go the same way there, so the trace stops at that line.
"""

import itertools
from collections.abc import Iterator, Sequence

from _rulespec.engines.plain.tracer import CUT, ERROR, Reading
from _rulespec.model import Observation, Position, Step
from _rulespec.model.notation.step_reader import played
from _rulespec.model.trace_text import trace_text
from _rulespec.model.tracing import keeps_locals, readings_of
from _rulespec.session import secrecy
from _rulespec.session.evaluation import SecretError
from rulespec.errors import RulespecError
from rulespec.program.probes import Probe

MOST_LINES = 200
# How many imagined games are wanted, how few will do, and how many steps may be played to find them.
WANTED, FEWEST, MOST_STEPS = 100, 12, 3000


def trace(line: Sequence[Position], step: Step, player: str, referee: bool, after: Position | None = None) -> str:
    """Traces a step from the last position of the line. If it was played, `after` is where it led."""
    before, seat = line[-1], line[-1].rules.seat_of(player)
    start = next((at for at in reversed(range(len(line))) if not _may_hold_a_secret(line[at], seat)), None)
    known = [*line[start or 0 :], *filter(None, [after])]
    if referee or not any(secrecy.has_secrets(position, [seat]) for position in known):
        return "\n".join(trace_text(before.rules, step.text, readings_of(before, step), MOST_LINES))
    tries = MOST_STEPS // len(known)
    starts = _other_starts(line[0], tries) if start is None else Observation(line[start], seat).samples(tries)
    traces = [readings_of(*each) for each in _imagined_steps(starts, known, len(known) - bool(after), step, seat)]
    excuse = f"depends on chance, or on what {player} has not seen; play with --referee to look"
    agreed = list(_agreed(traces))
    if len(traces) < FEWEST or (any(traces) and not agreed):
        raise SecretError(f"what `{step}` runs {excuse}")
    if len(agreed) < max(map(len, traces)):
        agreed.append(Reading(CUT, before.rules.program.header, f"The rest {excuse}."))
    return "\n".join(trace_text(before.rules, step.text, agreed, MOST_LINES))


def _may_hold_a_secret(position: Position, seat: int) -> bool:
    """Tells whether imagining must start earlier. It would keep the locals, and the line that the rules wait at."""
    return keeps_locals(position) or bool(position.unseen_by(seat) and not position.offers_moves)


def _other_starts(start: Position, count: int) -> Iterator[Position]:
    for seed in range(count if start.origin and start.origin.position is None else 0):
        try:
            yield Position.start(start.rules, seed)
        except RulespecError:
            continue


def _imagined_steps(
    starts: Iterator[Position], known: list[Position], length: int, step: Step, seat: int
) -> list[tuple[Position, Step]]:
    """Plays on from imagined positions to the step, which follows the first `length` of the known ones.

    Games that looked to the player like the true one tell the most. If too few did, any in which the steps were legal
    will do: what holds in all of those is true as well.
    """
    looks = [secrecy.seen(position, [seat]) for position in known]
    alike, legal = [], []
    for start in starts:
        line = [start]
        try:
            for position in known[1:length]:
                line.append(played(line[-1], str(position.chapter.step)))
            if same := line[-1].steps_by_text().get(step.text):
                legal.append((line[-1], same))
                line += [line[-1].after(same)] if known[length:] else []
                if all(secrecy.seen(each, [seat]) == look for each, look in zip(line[1:], looks[1:], strict=True)):
                    alike.append(legal[-1])
        except RulespecError:
            continue
        if len(alike) == WANTED:
            break
    return alike if len(alike) >= FEWEST else legal[:WANTED]


def _agreed(traces: list[list[Reading]]) -> Iterator[Reading]:
    """Yields the readings for as long as all go the same way. A value that they differ on is `?`."""
    for first, *others in itertools.takewhile(_go_alike, zip(*traces, strict=False)):
        yield first if all(other == first for other in others) else first._replace(text="?")


def _go_alike(readings: tuple[Reading, ...]) -> bool:
    return len({each._replace(text="") if each.what in (Probe.VALUE, ERROR) else each for each in readings}) == 1

"""Looks for faults in positions that nobody has played to, and words them as warnings."""

import itertools
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress

import attrs

from _rulespec import shell
from _rulespec.model import Options
from _rulespec.model.rules import settings, written
from _rulespec.model.scene import referee_scene
from _rulespec.render import plain_text
from _rulespec.testing.drawing.picks import Pick, seek, some_options
from _rulespec.testing.drawing.probing import Probe, Unplayed
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.tree import Case
from rulespec import sources
from rulespec.diagnostics import counted, listed
from rulespec.errors import RulesError

__all__ = ["EFFORT", "Unplayed", "unplayed", "unplayed_json", "unplayed_text"]

EFFORT = 2 * SECOND
SURVEYS_SHARE, SHRINKING_SHARE = 0.15, 0.25
IDLE_ROUNDS = 4


def unplayed(oracle: Oracle, seed: int = 0, effort: float = EFFORT) -> list[Unplayed]:
    """Gives one position for each invariant or error that it can show. A game with `play:` has none."""
    program = oracle.editions.rules.program
    if program.has_play:
        return []
    found: dict[Hashable, Unplayed] = {}
    allowance, probes = Allowance(oracle.meter, effort), _Probes(oracle, found, seed, effort)
    with _leaving_no_footprints(oracle):
        for number in itertools.count():
            if not (allowance and (probe := probes.next(number))) or probes.are_stale:
                break
            probe.run_round(seed << 32 | number, allowance, effort * SHRINKING_SHARE)
    return list(found.values())


@contextmanager
def _leaving_no_footprints(oracle: Oracle) -> Iterator[None]:
    """A rule that runs only in a made-up position has still not run in a game."""
    prints = oracle.editions.footprints
    kept = [(now, now.copy()) for now in attrs.astuple(prints, recurse=False)]
    try:
        yield
    finally:
        for now, before in kept:
            now &= before


class _Probes:
    """Deals the rounds out. Every other one has the default options, and new options come in while they are cheap."""

    def __init__(self, oracle: Oracle, found: dict[Hashable, Unplayed], seed: int, effort: float) -> None:
        self._oracle, self._found, self._seed = oracle, found, seed
        self._left = effort * SURVEYS_SHARE
        self._choices: list[Options] = [oracle.space.fixed, oracle.space.smallest]
        self._begun: list[Probe] = []
        if oracle.space.size > 1:
            seek(self._draw_options, seed, oracle.meter, lambda: True, 8)
        self._choices = [each for n, each in enumerate(self._choices) if each not in self._choices[:n]]

    def _draw_options(self, pick: Pick) -> bool:
        self._choices.append(some_options(pick, self._oracle.space))
        return False

    @property
    def are_stale(self) -> bool:
        """Whether the game is so small that no draw brings anything new."""
        return all(probe.idle_rounds >= IDLE_ROUNDS for probe in self._begun)

    def next(self, number: int) -> Probe | None:
        while self._choices and (not self._begun or (number % 2 and self._left > 0)):
            before, probe = self._oracle.meter.spent, None
            with suppress(RulesError):
                options = self._choices.pop(0)
                probe = Probe(self._oracle, self._oracle.editions.get(options), options, self._seed, self._found)
            self._left -= self._oracle.meter.spent - before
            if probe and probe.survey.samples:
                self._begun.append(probe)
                return probe
        return self._begun[number // 2 % len(self._begun) if number % 2 else 0] if self._begun else None


def unplayed_text(warning: Unplayed) -> list[list[str]]:
    """Gives the paragraphs of the warning."""
    fault, position, rules = warning.fault, warning.position, warning.position.rules
    lines = str(attrs.evolve(fault.diagnostic, severity="warning")).split("\n")
    lines += [f"   {label}: {value}" for label, value in fault.facts.items()]
    words = settings(warning.options)
    flags = [f"--set {name}={written(value)}" for name, value in warning.options.items()]
    if rules.program.chance_in_play:
        words.append(f"seed {warning.seed}")
        flags.append(f"--seed {warning.seed}")
    start = f"a made-up position of {counted(position.filled.bit_count(), 'piece')}"
    heading = f"It fails from {start}{f', with {listed(words)}' if words else ''}{', after:' if warning.steps else '.'}"
    source = rules.spec.source
    game = rules.name if source.path is None or source.path.parent == sources.LIBRARY else source.name
    command = ["rulespec play", shell.quoted(game), *flags, "--position", shell.quoted(warning.text)]
    return [
        lines,
        plain_text.wrapped(heading, " ".join(warning.steps)),
        plain_text.indented(plain_text.draw(referee_scene(position))),
        [
            "Play may never reach this position. If it cannot, refuse it in the `position` block.",
            f"To open it: {' '.join(command)}",
        ],
    ]


def unplayed_json(warning: Unplayed) -> dict[str, object]:
    """Gives it with the keys of a failure, and `position` in place of `record`."""
    fault, rules = warning.fault, warning.position.rules
    place = {"file": fault.diagnostic.file, "line": fault.diagnostic.line, "message": fault.diagnostic.message}
    case = Case(rules.options, warning.seed, warning.steps).fields()
    what = {"game": rules.name, "kind": fault.kind, "name": fault.name}
    return {**what, **place, "values": dict(fault.facts), **case, "position": warning.text}

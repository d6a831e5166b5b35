"""What a step did, stage by stage, and what one would do. All of it as one player may know it."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.model import Observation, Position, Step
from _rulespec.model.events import with_events
from _rulespec.model.observation import observed_by
from _rulespec.model.scene import Mark, Marks, figures_in
from _rulespec.model.scenery import notes
from rulespec.errors import RulespecError

Contents = dict[int, tuple[object, ...]]
Scores = dict[str, tuple[int, ...]]
# A preview is shown only if it is the same in this many imagined positions.
PREVIEW_SAMPLES = 8


class Stage(NamedTuple):
    """The game at a moment when the rules said something, and the cells that they named."""

    observation: Observation
    changed: set[int]
    named: set[int]
    lines: list[str]

    @property
    def marks(self) -> Marks:
        return {cell: Mark.PLAYED if cell in self.named else Mark.CHANGED for cell in self.changed | self.named}


def contents_of(observation: Observation) -> Contents:
    """Gives what is seen on each place that shows something: its pieces from the top down, and its vars."""
    figures = figures_in(observation, forgiving=True)
    contents: Contents = {cell: (figure,) for cell, figure in figures.items()}
    for cell, slots in observation.covered.items():
        contents[cell] += tuple(contents.pop(slot) for slot in slots)
    return contents | {cell: (contents.get(cell), note) for cell, note in notes(observation).items()}


def changed_cells(before: Contents, after: Contents) -> set[int]:
    return {cell for cell in before.keys() | after.keys() if before.get(cell) != after.get(cell)}


def public_scores(observation: Observation) -> Scores:
    """Gives the scores; none while the player lacks a piece or a var, since a score might tell what it is."""
    if observation.scores is not None or observation.is_partial:
        return observation.scores or {}
    try:
        return Position(observation.rules, observation.data).scores
    except RulespecError:
        return {}


def stages_of(position: Position, step: Step, viewer: str) -> list[Stage]:
    """Splits a step that tells a story: several `say`s, with the pieces changing between them. Others have none.

    Nor has any in a game with private facts, where the state in the middle of a step could show one.
    """
    if position.rules.program.has_private_facts:
        return []
    stages, heard = list[Stage](), list[object]()
    last = contents_of(observed_by(position, viewer))
    after, events = with_events(position, step)
    for event in (event for event in events if event.keyword == "say"):
        observation = observed_by(event.position, viewer)
        before, last = last, contents_of(observation)
        is_next_round = event.statement in heard and event.statement is not heard[-1]
        if before != last or not stages or is_next_round or bool(event.cells) != bool(stages[-1].named):
            heard.clear()
            stages.append(Stage(observation, changed_cells(before, last), set(), []))
        heard.append(event.statement)
        stages[-1].named.update(event.cells)
        stages[-1].lines.append(event.sentence)
    acts = sum(bool(stage.changed) for stage in stages[1:])
    return stages if acts >= (1 if after.over else 2) else []


class Foresight:
    """What a player would see after each of their steps. All the steps are tried in the same imagined games."""

    def __init__(self, observation: Observation) -> None:
        self._observation, self._imagined = observation, list[Position]()
        rules = observation.rules
        # A few samples would often agree on a wrong guess at a secret choice. Those of a card game can take a second.
        is_in_reach = not rules.program.has_private_facts and bool(rules.topology.grid.size or not observation.unseen)
        self.is_possible = is_in_reach and not observation.is_together

    def _samples(self) -> Iterator[Position]:
        for seed in range(PREVIEW_SAMPLES if self._observation.unseen else 1):
            if seed == len(self._imagined):
                self._imagined.append(self._observation.sample(random.Random(seed)))
            yield self._imagined[seed]

    def after(self, step: Step) -> Observation | None:
        """Gives None if the outcome hangs on chance or on a secret."""
        observation, outcomes = self._observation, list[Observation]()
        try:
            for imagined in self._samples() if self.is_possible else ():
                after = imagined.after(step)
                if after.chance != imagined.chance:
                    return None
                stages = stages_of(imagined, step, observation.viewer) if after.said else []
                outcomes.append(stages[0].observation if stages else Observation(after, observation.seat))
                if (outcomes[-1].text(), outcomes[-1].results) != (outcomes[0].text(), outcomes[0].results):
                    return None
        except RulespecError:
            return None
        return next(iter(outcomes), None)

"""The present position as the person at the keyboard has it: what they see, can pick, and can foresee."""

from _rulespec.model import Observation, Step
from _rulespec.model.scene import scene_of
from _rulespec.session import changes
from _rulespec.session.picking import Picker
from _rulespec.session.session import Session


class Perspective:
    """All that a screen needs of one position, worked out once. `steps` are the ones that may be picked."""

    def __init__(self, session: Session, steps: list[Step]) -> None:
        self.observation = session.observation()
        self.scene = scene_of(self.observation)
        self.scores = changes.public_scores(self.observation)
        self.marks = session.last_turn_marks()
        self.picker = Picker(session.position, steps)
        self._foresight = changes.Foresight(self.observation)
        self.has_previews = bool(steps) and self._foresight.is_possible
        self._previews: dict[Step, Observation | None] = {}

    def preview(self, step: Step) -> Observation | None:
        if step not in self._previews:
            self._previews[step] = self._foresight.after(step) if self.has_previews else None
        return self._previews[step]

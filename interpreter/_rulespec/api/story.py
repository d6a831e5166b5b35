"""What a failing Hypothesis test prints of the game that it was given."""

from collections.abc import Sequence

from _rulespec.api.game import State, position_of
from _rulespec.model.rules import settings
from _rulespec.model.scene import referee_scene
from _rulespec.render import plain_text
from rulespec.diagnostics import counted, listed, printable


class Story:
    """Tells how the last state came about, draws it beside the one before, and gives the code that replays it.

    It is a value for `hypothesis.note`, which asks for the text only of the example that it reports.
    """

    def __init__(self, passed: Sequence[State]) -> None:
        self.passed = passed

    def __repr__(self) -> str:
        state = self.passed[-1]
        rules, origin, steps = position_of(state).rules, position_of(state).origin, state.steps
        words = [*settings(rules.chosen), *([f"seed {origin.seed}"] if origin else [])]
        start = " from a position" if origin and origin.position else ""
        heading = f"{rules.title}{start}{f' with {listed(words)}' if words else ''}"
        heading += f", after {counted(len(steps), 'step')}{':' if steps else ''}"
        lines = plain_text.wrapped(heading, " ".join(steps))
        titles = (f"before {steps[-1]}", "after") if len(self.passed) > 1 else ("now" if steps else "the start",)
        tables = (plain_text.draw(referee_scene(position_of(each))) for each in self.passed[-2:])
        lines += plain_text.indented(plain_text.side_by_side(list(zip(titles, tables, strict=True))))
        if origin:
            record = state.record()
            fields = record.game, record.rules, record.options, record.seed, record.position, record.steps
            lines.append(f"To get it again: game.replay(rulespec.Record{fields!r})")
        return "\n".join(map(printable, lines))

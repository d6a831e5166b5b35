"""A game whose chance is spelled out: where a step would roll or shuffle, it stops, and lists what can come of that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence

import attrs

from _rulespec.engines.dealing import front_at
from _rulespec.engines.plain.watching import Dealing
from _rulespec.model.figures import figure_of
from _rulespec.model.history import Chapter
from _rulespec.model.position import Position, describe_start
from _rulespec.model.rules import Rules
from _rulespec.model.step import Step
from rulespec.errors import PlayError, RulesError, mistake
from rulespec.program import code
from rulespec.program.notation import cell_name, write_word
from rulespec.program.schema import Data, Draft
from rulespec.program.slots import FACE_DOWN
from rulespec.program.walking import within

MOST_FACES = 1 << 16
# For each roll so far, its face's index; for each shuffle, the index of the piece that lands on each cell.
Fallen = tuple[tuple[int, ...], ...]


@attrs.frozen(eq=False)
class Chance:
    """A step, or the set-up, that waits for a roll, or for the next cell of a shuffle.

    Pieces that are alike are one way. `options` are the roll's faces, or the pieces to shuffle, of which those
    that are `taken` have landed.
    """

    rules: Rules
    before: Position | None
    step: Step | None
    fallen: Fallen
    draw: code.Draw | None
    options: Sequence[Hashable]
    cells: Sequence[int] = ()
    taken: tuple[int, ...] = ()

    def left(self) -> list[int]:
        taken = set(self.taken)
        return [index for index in range(len(self.options)) if index not in taken]

    def ways(self) -> dict[int, float]:
        """Gives the number of each way that it can go, with its probability."""
        if self.draw:
            return dict.fromkeys(range(len(self.options)), 1 / len(self.options))
        left = self.left()
        counts, firsts = Counter(self.options[it] for it in left), {self.options[it]: it for it in reversed(left)}
        return {firsts[piece]: count / len(left) for piece, count in counts.items()}

    def text(self, way: int) -> str:
        components, option = self.rules.components, self.options[way]
        if self.draw and self.draw.type:
            return f"roll {write_word(components, self.draw.type, option)}"
        assert isinstance(option, tuple)
        return (
            f"{cell_name(components, self.cells[len(self.taken)])} gets {figure_of(components, *option).label} #{way}"
        )

    def after(self, way: int) -> Chance | Position:
        if self.draw:
            return _unfolded(self.rules, self.before, self.step, (*self.fallen, (way,)))
        onward = attrs.evolve(self, taken=(*self.taken, way))
        if len(onward.ways()) > 1:
            return onward
        return _unfolded(self.rules, self.before, self.step, (*self.fallen, (*onward.taken, *onward.left())))


def begun(rules: Rules) -> Chance | Position:
    return _unfolded(rules, None, None, ())


def stepped(position: Position, step: Step) -> Chance | Position:
    return (
        _unfolded(position.rules, position, step, ()) if position.rules.program.chance_in_play else position.after(step)
    )


def most_ways(rules: Rules) -> int:
    """Gives a number that every way of every `Chance` is below; 0 if the game has none."""
    actions = within((node.action for node in rules.program.graph.nodes), lambda _: True)
    draws = [each for each in actions if isinstance(each, code.Draw)]
    fixed = [len(each.among.value) for each in draws if isinstance(each.among, code.Const)]
    is_open_ended = any(each.type and not isinstance(each.among, code.Const) for each in draws)
    return min(MOST_FACES, max(*fixed, MOST_FACES * is_open_ended, rules.components.cell_count)) if draws else 0


class _Waiting(Exception):
    """Chance has yet to fall. The arguments are the last fields of a `Chance`."""


class _Unfolder(Dealing):
    def __init__(self, rules: Rules, chapter: Chapter, fallen: Fallen) -> None:
        self._components, self._chapter, self._fallen = rules.components, chapter, iter(fallen)

    def __call__(self, event: code.Emit, state: Draft, values: Data) -> None:
        self._chapter.hear(event, state, values)

    def roll(self, draw: code.Draw, faces: Sequence[int]) -> int:
        if faces[MOST_FACES:]:
            raise mistake(draw.span, f"a roll of more than {MOST_FACES:,} faces cannot be spelled out")
        if not (known := next(self._fallen, None) if faces[1:] else (0,)):
            raise _Waiting(draw, faces)
        return known[0]

    def shuffle(self, state: Draft, cells: Sequence[int]) -> list[int]:
        pieces = [(front_at(self._components, state, cell), not state[FACE_DOWN] >> cell & 1) for cell in cells]
        if not (known := next(self._fallen, None) if len(set(pieces)) > 1 else range(len(cells))):
            raise _Waiting(None, pieces, cells)
        return list(known)


def _unfolded(rules: Rules, before: Position | None, step: Step | None, fallen: Fallen) -> Chance | Position:
    chapter = Chapter(before.chapter, step.text, step.candidate) if before and step else Chapter()
    engine, unfolder = rules.watched_engine, _Unfolder(rules, chapter, fallen)
    try:
        data = engine.play(before.data, step.candidate, unfolder) if before and step else engine.start(0, unfolder)
    except _Waiting as waiting:
        return Chance(rules, before, step, fallen, *waiting.args)
    except RulesError as error:
        steps = (*before.history, str(step)) if before else ()
        raise PlayError(error.diagnostics[0], steps, describe_start(rules, None)) from None
    if rules.has_secrets:
        chapter.before, chapter.data, chapter.is_set_up = before.data if before else (), data, not before
        chapter.offered = before.legal_steps() if before else None
    return Position(rules, data, chapter)


def can_forget(rules: Rules) -> bool:
    actions = within((node.action for node in rules.program.graph.nodes), lambda _: True)
    return any(isinstance(each, code.Handling) and each.what is code.Handled.FORGOTTEN for each in actions)

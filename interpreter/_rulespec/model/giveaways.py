"""Finds where a step tells a player something that the rules seem to hide, by playing it in states that look alike."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from _rulespec.engines.candidates import chosen
from _rulespec.engines.plain.runtime import draw
from _rulespec.engines.plain.watching import Watcher
from _rulespec.model.history import Chapter
from _rulespec.model.inference.sampling import Sampler
from _rulespec.model.leaks import culprit
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from _rulespec.model.sights import heard, sight_of
from _rulespec.model.step import Step
from rulespec.diagnostics import Span
from rulespec.errors import RulespecError
from rulespec.program import code, slots
from rulespec.program.code import Handled
from rulespec.program.masks import mask_of, members
from rulespec.program.schema import Data, Draft
from rulespec.program.types import CELL, CELLS

SORTS = STEPS, ASKED, NAMED, CHOSEN, HIDDEN_LATE = "steps", "asked", "named", "chosen", "hidden late"
TWINS, EFFORT_FOR_A_TWIN = 6, 100


class Giveaway(NamedTuple):
    """A line that lets the player in that seat tell one state from the other."""

    sort: str
    span: Span
    seat: int
    one: Position
    other: Position


class _Fork(NamedTuple):
    node: int
    is_taken: bool
    data: Data
    said: int


class _Spectator(Watcher):
    """Plays a step with the game's own chance. It notes each fork, and follows some pieces from cell to cell.

    Those are the ones `chosen`, `placed`, `shown` to each seat, and placed and then `hidden` by each line.
    """

    def __init__(self, rules: Rules, data: Data, step: Step | None) -> None:
        self.chapter, self.forks = Chapter(), list[_Fork]()
        self.marks: dict[Hashable, int] = {"chosen": mask_of(step.cells if step else ()), "placed": 0}
        engine = rules.watched_engine
        self.data = engine.play(data, step.candidate, self) if step else engine.start(data[slots.GENERATOR], self)

    def __call__(self, event: code.Emit, state: Draft, values: Data) -> None:
        self.chapter.hear(event, state, values)

    def draw(self, statement: code.Draw, state: Draft, among: Sequence[int], count: int) -> int:
        return draw(state, count)

    def fork(self, node: int, is_taken: bool, state: Draft) -> None:
        self.forks.append(_Fork(node, bool(is_taken), tuple(state), len(self.chapter.said)))

    def handle(self, handling: code.Handling, state: Draft, values: Data) -> None:
        marks, what = self.marks, handling.what
        for key, mask in marks.items():
            if what is Handled.SWAPPED and (mask >> values[0] ^ mask >> values[1]) & 1:
                marks[key] ^= mask_of(values)
            elif what is Handled.REMOVED:
                marks[key] &= ~values[0]
        if what is Handled.PLACED:
            marks["placed"] |= values[0]
        elif what is Handled.SHOWN:
            marks["shown", values[1]] = marks.get(("shown", values[1]), 0) | values[0]
        elif what is Handled.HIDDEN:
            marks[handling.span] = marks.get(handling.span, 0) | (values[0] & marks["placed"])


class Inquiry:
    """Looks at how a position came about: by a step from the one before, or by the set-up. Both have a history.

    `is_due` is asked before each costly look, with what it is for. `work` counts steps, roughly.
    """

    def __init__(
        self, before: Position | None, step: Step | None, after: Position, is_due: Callable[[Hashable], bool]
    ) -> None:
        self._before, self._step, self._after, self._is_due = before, step, after, is_due
        self._rules, self._seats, self.work = after.rules, range(len(after.rules.players)), 1

    def giveaways(self) -> Iterator[Giveaway]:
        looks = [self._hidden_late, self._steps, *([self._asked, self._named, self._chosen] if self._before else ())]
        for look in looks:
            # A state that is only imagined may break the rules, or be too hard to find.
            with suppress(RulespecError):
                if found := next((it for it in look() if it.span not in self._rules.program.meant), None):
                    yield found

    def _twins(self, position: Position, seat: int) -> Iterator[Position]:
        """Yields positions that fit all that the player has seen, but for the steps that they are offered now."""
        if not position.hidden_from(seat):
            return
        sight = sight_of(self._rules, position.chapter, position.data, seat)
        sampler = Sampler(self._rules, sight, seat, [], EFFORT_FOR_A_TWIN)
        for seed in range(TWINS):
            work = sampler.work
            try:
                yield sampler.sample(random.Random(seed), position.chance)
            finally:
                self.work += sampler.work - work + len(position.history)

    def _watched(self, data: Data, step: Step | None) -> _Spectator:
        self.work += 1 if step else 1 + self._after.filled.bit_count() // 4
        return _Spectator(self._rules, data, step)

    @cached_property
    def _start(self) -> Data:
        assert self._after.origin
        return self._before.data if self._before else _with_chance(self._after.data, self._after.origin.seed)

    @cached_property
    def _run(self) -> _Spectator:
        return self._watched(self._start, self._step)

    def _listeners(self) -> list[int]:
        """Lists the other players who are told the step."""
        after, actor = self._after, self._before.asked if self._before else -1
        return [
            it
            for it in self._seats
            if it != actor and not sight_of(self._rules, after.chapter, after.data, it).is_hidden
        ]

    def _others(self) -> list[Step]:
        """Picks a few other steps of the same sort."""
        if not (self._before and self._step):
            return []
        others = [it for it in self._before.legal_steps() if it.sort == self._step.sort and it != self._step]
        return others[:: 1 + len(others) // TWINS]

    def _choice(self, types: object = None) -> Span:
        assert self._step
        questions = (answer.question for answer in chosen(self._rules.program, self._step.candidate))
        choices = [it for it in questions if isinstance(it, code.Choose)]
        fitting = [it.span for it in choices if it.type in (CELL, CELLS) or not types]
        meant = [it.span for it in choices if it.span in self._rules.program.meant]
        return [*meant, *fitting, self._rules.program.span_of(self._step.candidate[0])][0]

    def _steps(self) -> Iterator[Giveaway]:
        after = self._after
        if (
            after.over
            or after.is_dealt_by_pools
            or not self._is_due((STEPS, after.asking_at, after.turns.bit_length()))
        ):
            return
        for twin in self._twins(after, after.asked):
            if twin.offered().keys() != after.offered().keys():
                yield Giveaway(STEPS, culprit(after, twin), after.asked, after, twin)

    def _asked(self) -> Iterator[Giveaway]:
        before, after, program = self._before, self._after, self._rules.program
        if after.over or after.offers_moves or not self._run.forks or not self._is_due((ASKED, after.asking_at)):
            return
        assert before and self._step
        if (node := program.graph.nodes[after.data[slots.RESTING_AT]]).action is None:
            return
        inside = program.graph.nodes[node.targets[0]].action if isinstance(node.action, code.May) else None
        if getattr(inside, "span", None) in program.meant:
            return
        for seat in (seat for seat in self._seats if seat != after.asked):
            for twin in self._twins(before, seat):
                same = twin.steps_by_text().get(self._step.text)
                if same and self._parts_silently(self._watched(twin.data, same), seat):
                    yield Giveaway(ASKED, after.asking_at, seat, before, twin)

    def _parts_silently(self, other: _Spectator, seat: int) -> bool:
        """Tells whether the other run passes over what this one asks, and nothing that the player sees says why."""
        run, nodes = self._run, self._rules.program.graph.nodes
        pair = next(((a, b) for a, b in zip(run.forks, other.forks, strict=False) if a[:2] != b[:2]), None)
        if pair is None or pair[0].node != pair[1].node:
            return False
        node = nodes[pair[1].node]
        if not isinstance(node.action, code.May) and not nodes[node.targets[not pair[1].is_taken]].is_join:
            return False
        moments = [(run, *pair[0][2:]), (other, *pair[1][2:]), (run, run.data, len(run.chapter.said))]
        looks = [(self._table(data, seat), heard(each.chapter.said[:said], seat)) for each, data, said in moments]
        return looks[0] == looks[1] == looks[2]

    def _table(self, data: Data, seat: int) -> Draft:
        return self._rules.censor.blanked(data, seat)[slots.FILLED : self._rules.components.size]

    def _named(self) -> Iterator[Giveaway]:
        before, step = self._before, self._step
        assert before and step
        if not any(isinstance(self._rules.program.graph.nodes[it].action, code.Label) for it in step.candidate[::2]):
            return
        for seat in self._listeners():
            is_secret = before.unseen_by(seat) & mask_of(step.cells)
            is_kept = is_secret and self._after.unseen_by(seat) & self._run.marks["chosen"]
            for twin in self._twins(before, seat) if is_kept and self._is_due((NAMED, step.sort)) else ():
                if any((it.name, it.choices) == (step.name, step.choices) and it != step for it in twin.legal_steps()):
                    yield Giveaway(NAMED, self._choice(CELLS), seat, before, twin)

    def _chosen(self) -> Iterator[Giveaway]:
        before, after, step = self._before, self._after, self._step
        assert before and step
        changes = [seat for seat in self._listeners() if self._secrets(before, seat) != self._secrets(after, seat)]
        for other in self._others() if changes and not after.over and self._is_due((CHOSEN, step.sort)) else ():
            twin, self.work = before.after(other), self.work + 1
            for seat in changes:
                looks = [(self._table(it.data, seat), heard(it.chapter.said, seat)) for it in (after, twin)]
                is_told = looks[0] == looks[1] and self._secrets(after, seat) != self._secrets(twin, seat)
                if is_told and not self._depends_on_a_secret(before, after, seat):
                    yield Giveaway(CHOSEN, self._choice(), seat, after, twin)

    def _depends_on_a_secret(self, before: Position, after: Position, seat: int) -> bool:
        """Tells whether what the step makes secret is still in doubt, as when it pays from a hidden purse."""
        made = self._secrets(after, seat) - self._secrets(before, seat)
        return any(made - self._secrets(twin, seat) for twin in self._twins(after, seat))

    def _secrets(self, position: Position, seat: int) -> Counter[object]:
        """Gives the vars that the player does not see, and which pieces they have not seen, wherever those lie."""
        values = ((slot, position.data[slot]) for slot in self._rules.secret_variables[seat])
        return Counter([*values, *map(position.front_at, members(position.unseen_by(seat)))])

    def _hidden_late(self) -> Iterator[Giveaway]:
        after, start = self._after, self._start
        if not any(after.data[slots.FACE_DOWN] & ~after.unseen_by(seat) for seat in self._seats):
            return
        actor, run = self._before.asked if self._before else -1, self._run
        for span, hidden in run.marks.items():
            if not (isinstance(span, Span) and hidden and self._is_due((HIDDEN_LATE, span))):
                continue
            by_chance = [(_with_chance(start, after.chance + seed), self._step) for seed in range(1, TWINS)]
            for data, step in (*by_chance, *((start, other) for other in self._others())):
                twin = Position(self._rules, (other := self._watched(data, step)).data)
                for seat in (seat for seat in self._seats if seat != actor or step is self._step):
                    known = (
                        hidden
                        & after.data[slots.FACE_DOWN]
                        & ~after.unseen_by(seat)
                        & ~run.marks.get(("shown", seat), 0)
                    )
                    differs = any(after.front_at(it) != twin.front_at(it) for it in members(known & twin.filled))
                    if differs and heard(other.chapter.said, seat) == heard(run.chapter.said, seat):
                        yield Giveaway(HIDDEN_LATE, span, seat, after, twin)


def _with_chance(data: Data, generator: int) -> Data:
    return (*data[: slots.GENERATOR], generator % (1 << 64), *data[slots.GENERATOR + 1 :])

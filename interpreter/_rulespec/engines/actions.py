"""One number for each step that a game could ever offer, worked out from its graph of choices."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from _rulespec.engines.candidates import Candidate, answers
from _rulespec.engines.native.bit_widths import whole
from _rulespec.engines.native.layout import Layout
from rulespec import limits
from rulespec.errors import RulespecError
from rulespec.lowering.flow import closes_step
from rulespec.program import code, offsets
from rulespec.program.game import Program
from rulespec.program.graph import PASSED_OVER, SKIPPED, TAKEN, Enter, Leave
from rulespec.program.notation import names_of

LARGEST_BLOCK, MOST_PLACES, MOST_CHOICES, LARGEST_SET = 1 << 19, 100_000, 8, 7
# For steps whose choices cannot be listed ahead of play. They take these in their order.
SPARE = 4096
# A choice is its name and its type. A `may` is "may" and its answer.
Choice = tuple[str, object]


class HasCandidate(Protocol):
    @property
    def candidate(self) -> Candidate: ...


Step = TypeVar("Step", bound=HasCandidate)


class Shape(NamedTuple):
    """What a step chooses, whatever its answers. `move` is -1 unless it begins a turn."""

    move: int = -1
    choices: tuple[Choice, ...] = ()


class Actions:
    """Numbers steps. Each shape has a block, with one for each combination of answers, the last varying fastest.

    `answers` has each answer's index, and `blocks` each block's first number. Machine code goes by them too.
    """

    def __init__(self, program: Program) -> None:
        self._program, self._needs_spares = program, False
        self.answers: dict[Choice, dict[int, int]] = {("may", answer): {answer: 0} for answer in (TAKEN, SKIPPED)}
        choices = [node.action for node in program.graph.nodes if isinstance(node.action, code.Choose)]
        self._chosen = {choice.var for choice in choices}
        # Sets make steps so wide that every number's range counts. Other games keep the actions that they always had.
        self._ranges = Layout(program).shapes if any(choice.is_silent for choice in choices) else None
        for choice in (choice for choice in choices if not choice.given):
            known = self.answers.setdefault(choice_of(choice), {})
            for answer in self._possible(choice):
                known.setdefault(answer, len(known))
        self.blocks, self.first_spare = dict[Shape, int](), 0
        for shape in sorted(set(self._shapes()), key=lambda shape: (shape.move, str(shape.choices))):
            size = math.prod(len(self.answers[choice]) for choice in shape.choices)
            if self.first_spare + size > LARGEST_BLOCK:
                self._needs_spares = True
                # Moves with the same choices are seldom legal with the same answers.
                if alike := [at for other, at in self.blocks.items() if other.choices == shape.choices]:
                    self.blocks[shape] = alike[0]
            else:
                self.blocks[shape], self.first_spare = self.first_spare, self.first_spare + size
        self.count = max(1, self.first_spare + (SPARE if self._needs_spares else 0))
        self._number = functools.lru_cache(1 << 16)(self._number_of)

    def numbered(self, legal: Sequence[Step]) -> dict[int, Step]:
        found, spares = dict[int, Step](), iter(range(self.first_spare, self.count))
        for step in legal:
            number = self._number(step.candidate)
            if (number is None or number in found) and (number := next(spares, None)) is None:
                raise RulespecError(f"more than {SPARE:,} legal steps have choices too wide to number ahead of play")
            found[number] = step
        return found

    def _number_of(self, candidate: Candidate) -> int | None:
        first, choices, number = -1, list[Choice](), 0
        for _, action, answer in answers(self._program, candidate):
            if isinstance(action, code.Turn):
                first = answer
            elif isinstance(action, code.May) and answer != PASSED_OVER:
                choices.append(("may", answer))
            elif isinstance(action, code.Choose) and not action.given:
                choices.append(choice_of(action))
                if answer not in (known := self.answers[choices[-1]]):
                    return None
                number = number * len(known) + known[answer]
        block = self.blocks.get(Shape(first, tuple(choices)))
        return None if block is None else block + number

    def _possible(self, choice: code.Choose) -> Sequence[int]:
        components, kind = self._program.components, choice.type.kind
        top = whole(self._ranges[choice.var]).top if self._ranges else None
        if kind == "cell":
            return range(components.cell_count if top is None else min(top + 1, components.cell_count))
        if kind in ("player", "enum", "kind"):
            return range(len(names_of(components, choice.type)))
        if isinstance(choice.sequence, code.Const) and len(choice.sequence.value) <= SPARE:
            return list(choice.sequence.value)
        self._needs_spares = True
        is_rank = choice.is_silent and choice.var.name == "rank"
        # A subset's rank means the same each time only if the set that it is taken from does.
        if (
            kind == "number"
            and top is not None
            and top < SPARE
            and (not is_rank or choice.sequence.free <= self._chosen)
        ):
            return range(top + 1)
        if choice.is_silent:
            return range(0 if is_rank else LARGEST_SET + 1)
        return range({"number": limits.NUMBERS_IN_A_SET, "offset": len(offsets.COMPASS)}.get(kind, 0))

    def _shapes(self) -> Iterator[Shape]:
        """Takes every way through the graph, whatever the conditions."""
        nodes, seen = self._program.graph.nodes, set[object]()
        pending: list[tuple[int, tuple[int, ...], Shape]] = [(self._program.graph.start, (), Shape())]
        while pending:
            index, returns, shape = place = pending.pop()
            if place in seen:
                continue
            if len(seen) > MOST_PLACES or len(shape.choices) > MOST_CHOICES:
                self._needs_spares = True
                continue
            seen.add(place)
            action, targets = nodes[index].action, nodes[index].targets
            if isinstance(action, code.Turn):
                pending += ((to, returns, Shape(move)) for move, to in zip(action.moves, targets, strict=True))
            elif isinstance(action, code.Choose) and not action.given:
                pending.append((targets[0], returns, _with(shape, choice_of(action))))
            elif isinstance(action, code.May):
                taken, skipped = (_with(shape, ("may", answer)) for answer in (TAKEN, SKIPPED))
                pending += [(targets[0], returns, taken), (targets[1], returns, skipped), (targets[1], returns, shape)]
            elif isinstance(action, Enter):
                pending.append((targets[0], (*returns, targets[1]), shape))
            elif isinstance(action, Leave):
                pending.append((returns[-1], returns[:-1], shape))
            else:
                is_closed = not isinstance(action, code.Choose | code.Label) and closes_step(action)
                if is_closed and shape != Shape():
                    yield shape
                pending += ((to, returns, Shape() if is_closed else shape) for to in targets)


def choice_of(choice: code.Choose) -> Choice:
    return choice.var.name + f" at {choice.span.start}" * choice.is_silent, choice.type


def _with(shape: Shape, choice: Choice) -> Shape:
    return Shape(shape.move, (*shape.choices, choice))

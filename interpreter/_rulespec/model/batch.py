"""Many games that are stepped together for a learner, on the plain engine."""

import functools
import math
import os
from contextlib import suppress
from typing import NamedTuple

import attrs
import numpy

from _rulespec.engines.actions import Actions
from _rulespec.engines.batch import FINISHED, PLAY, SHOW, START, TO_ALL
from _rulespec.model.planes import Floats, Planes
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from _rulespec.model.step import Step
from rulespec.errors import PositionError
from rulespec.program.chance import WORD
from rulespec.program.game import Program
from rulespec.program.masks import mask_of

# A batch passes over a seed whose game is over as it starts, but over no more than this many in a row.
MOST_FALSE_STARTS = 1000
# About what a game takes beside its observation and its mask.
BYTES_FOR_A_GAME = 2048


class Spaces(NamedTuple):
    actions: Actions
    planes: Planes


@functools.lru_cache(maxsize=16)
def spaces_of(program: Program) -> Spaces:
    return Spaces(Actions(program), Planes(program))


@attrs.frozen(slots=False)
class Episode:
    """A game as it stands, with the mask of the cells that its last step chose."""

    position: Position
    chosen: int = 0

    @functools.cached_property
    def legal(self) -> dict[int, Step]:
        return spaces_of(self.position.rules.program).actions.numbered(self.position.legal_steps())

    def after(self, action: int) -> "Episode":
        step = self.legal[action]
        return Episode(self.position.after(step), mask_of(step.cells))


class PlainBatch:
    """The games, and the arrays that show them. With `restarts`, one that is done starts again at once.

    It must be `reset` before its first step. Each start of a game adds the size of the batch to that game's seed.
    `lengths` counts each game's steps, and `counts` its legal actions.
    """

    def __init__(self, rules: Rules, size: int, max_steps: int, restarts: bool) -> None:
        self.rules, self.size, self.max_steps, self.restarts = rules, size, max_steps, restarts
        self.numbering, self.planes = spaces_of(rules.program)
        needed = size * (4 * math.prod(self.planes.shape) + self.numbering.count + BYTES_FOR_A_GAME)
        try:
            if needed > _memory():
                raise MemoryError
            self.observations = numpy.zeros((size, *self.planes.shape), numpy.float32)
            self.action_masks = numpy.zeros((size, self.numbering.count), bool)
        except MemoryError:
            need = f"need {-(-needed // 10**9):,} GB, which is more memory than there is"
            raise ValueError(f"size is too large: {size:,} games of {rules.title} {need}") from None
        self.rewards = numpy.zeros((size, len(rules.players)), numpy.float32)
        self.done, self.truncated = numpy.zeros(size, bool), numpy.zeros(size, bool)
        self.players, self.actions, self.lengths, self.counts, self.witnesses = numpy.zeros((5, size), numpy.int64)
        self.stages, self.seeds = numpy.zeros(size, numpy.int8), numpy.zeros(size, numpy.uint64)
        self.text: str | None = None
        # What the seed has beyond the 64 bits that count. Records keep it.
        self._seed_above = 0
        self._episodes: dict[int, Episode] = {}

    def start_from(self, text: str | None) -> Position:
        """Has all later games start from that position text, or with None from the set-up. Gives one such start."""
        start, self.text = Position.start(self.rules, 0, text), text
        return start

    def reset(self, seed: int | None) -> None:
        """Starts every game again: game `i` with `seed + i`, or else with its next seed."""
        if seed is not None:
            self._seed_above = seed - (seed & WORD)
            self.seeds[:] = numpy.arange(self.size, dtype=numpy.uint64) + numpy.uint64(seed - self.size & WORD)
        self.stages[:] = START
        for array in (self.counts, self.rewards, self.done, self.truncated):
            array.fill(0)
        self._finish()

    @property
    def is_in_mid_step(self) -> bool:
        return bool(self.stages.min() < FINISHED)

    def step(self) -> int | None:
        """Plays `actions`. If one is illegal, it changes nothing and gives that game's index."""
        for index, action in enumerate(self.actions.tolist()):
            if not self.counts[index] or action not in self._episodes[index].legal:
                return index
        self.stages[:] = PLAY
        self._finish()
        return None

    def _finish(self) -> None:
        for index in range(self.size):
            while self.stages[index] < FINISHED:
                self._do_stage(index)

    def _do_stage(self, index: int) -> None:
        self.stages[index] = (self._play, self._start, self._show)[self.stages[index]](index)

    def _play(self, index: int) -> int:
        episode, action = self.episode(index), int(self.actions[index])
        following = episode.after(action)
        before, step, after = episode.position, episode.legal[action], following.position
        self.rewards[index] = list(after.payoffs.values()) or 0
        is_sealed = before.is_together and not after.chapter.opens
        is_secret = is_sealed or not self.rules.censor.secret_nodes.isdisjoint(step.candidate[::2])
        self._keep(index, following)
        self.witnesses[index] = before.asked if is_secret else TO_ALL
        self.lengths[index] += 1
        self.truncated[index] = is_cut_off = int(self.lengths[index]) >= self.max_steps and not after.over
        self.done[index] = is_done = after.over or is_cut_off
        return SHOW if not is_done else START if self.restarts else FINISHED

    def _start(self, index: int) -> int:
        for _ in range(MOST_FALSE_STARTS):
            self.seeds[index] = int(self.seeds[index]) + self.size & WORD
            start = self._first_position(index)
            if not (start.over and self.restarts):
                self._keep(index, Episode(start))
                self.lengths[index], self.done[index] = 0, self.done[index] or start.over
                return FINISHED if start.over else SHOW
            if start.chance == self.seeds[index]:
                break
        where = "at its start" if self.text is None else "in that position"
        raise PositionError(f"{self.rules.title} is already over {where}, so a batch has no step to play")

    def _show(self, index: int) -> int:
        episode = self.episode(index)
        self.action_masks[index] = False
        self.action_masks[index, list(episode.legal)] = True
        self.observations[index] = self._painted(index, episode, episode.position.asked, False)
        self.counts[index], self.players[index] = len(episode.legal), episode.position.asked
        return FINISHED

    def _first_position(self, index: int) -> Position:
        return Position.start(self.rules, self._seed_above + int(self.seeds[index]), self.text)

    def _keep(self, index: int, episode: Episode) -> None:
        self._episodes[index], self.counts[index] = episode, 0

    def episode(self, index: int) -> Episode:
        """Gives a game as it stands. Its position may lack its history."""
        return self._episodes[index]

    def retraced(self, index: int) -> Episode:
        """Gives a game as it stands, with its history."""
        return self._episodes[index]

    def put(self, index: int, episode: Episode, length: int, witness: int) -> None:
        """Has a game go on from there."""
        self._keep(index, episode)
        self.lengths[index], self.witnesses[index] = length, witness
        self.truncated[index] = is_cut_off = length >= self.max_steps and not episode.position.over
        self.done[index] = is_done = episode.position.over or is_cut_off
        self.stages[index] = FINISHED if is_done else SHOW
        self._finish()

    def painted(self, index: int, seat: int, sees_all: bool = False) -> Floats:
        """Paints a game as any player sees it."""
        return self._painted(index, self.episode(index), seat, sees_all)

    def _painted(self, index: int, episode: Episode, seat: int, sees_all: bool) -> Floats:
        is_told = sees_all or self.witnesses[index] in (TO_ALL, seat)
        return self.planes.of(episode.position, seat, episode.chosen * is_told, sees_all)


def _memory() -> int:
    """Gives the machine's memory in bytes. Asking for more may succeed, and end the process once it is used."""
    with suppress(AttributeError, ValueError, OSError):
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return 1 << 48

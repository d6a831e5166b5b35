"""Stirs a world that fits into another, so that each is about as likely as any.

First it decides everything anew, again and again, and takes the first world that fits: that is exactly uniform. Where
too few do, it makes many small changes in turn.
"""

import math
import random
from collections.abc import Iterator
from functools import cached_property

from _rulespec.model.history import Chapter
from _rulespec.model.inference.fitting import Fitter, World
from _rulespec.model.inference.following import Progress, followed, sights_since_a_table
from _rulespec.model.inference.replaying import Replayer
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from _rulespec.model.sights import Sight
from _rulespec.model.step import Step
from rulespec.errors import SampleError
from rulespec.program.schema import Data
from rulespec.program.slots import GENERATOR

# All in the work of `Replayer`. Decisions with few enough ways get three draws for each, whatever that takes.
EFFORT_TO_REDRAW, EFFORT_TO_WANDER = 150, 1500
CHANGES_FOR_A_CARD, CHANGES_FOR_A_STEP, LONGEST_DETOUR = 5, 40, 20
EFFORT_TO_REPAIR, MOST_CHECKS = 40_000, 6
NO_FIT = "no game was found that fits all that this player has seen, in the work allowed"


class Sampler:
    """Samples for one observation. A sample depends only on that and on the chance that it is given.

    With less `effort` for each stir, samples come sooner and are more alike.
    """

    def __init__(self, rules: Rules, sight: Sight, seat: int, offered: list[Step], effort: float = math.inf) -> None:
        self._rules, self._seat, self._offered, self._sights = rules, seat, offered, sights_since_a_table(sight)
        self.work, self._effort = 0, effort

    def _fitter(self, progress: Progress, chance: random.Random) -> Fitter:
        fitter = Fitter(Replayer(self._rules, self._seat, self._sights, chance), *progress[:3])
        fitter.offered = self._offered
        return fitter

    @cached_property
    def _settled(self) -> Progress | SampleError:
        """A world that fits, with the steps that a few samples have shown to need watching."""
        fitter = self._fitter(progress := followed(self._rules, self._seat, self._sights), random.Random(0))
        try:
            _repair(fitter, self._effort)
            for _ in range(MOST_CHECKS if fitter.watched or fitter.loose() else 0):
                watched = dict(fitter.watched)
                _stir_and_check(fitter, self._effort)
                if fitter.watched == watched:
                    break
        except SampleError as error:
            return error
        finally:
            self.work += fitter.replayer.work
        return progress._replace(world=fitter.world, watched=fitter.watched)

    def sample(self, chance: random.Random, seed: int) -> Position:
        """Makes up a whole game. The seed is for the chance to come."""
        if isinstance(self._settled, SampleError):
            raise SampleError(*self._settled.args)
        fitter = self._fitter(self._settled, chance)
        try:
            _stir_and_check(fitter, self._effort)
        except SampleError:
            fitter.world = self._settled.world
            fitter.rejudge(is_exact=True)
            if fitter.world.cost:
                raise
        self.work += fitter.replayer.work
        return self._position(fitter, seed)

    def _position(self, fitter: Fitter, seed: int) -> Position:
        first, *links = fitter.world.links
        chapter = self._sights[0].as_chapter(first.data)
        if not self._sights[0].table:
            chapter.said, chapter.is_set_up = first.chapter.said, True
        for sight, link in zip(self._sights[1:], links, strict=True):
            before, legal = chapter.data, fitter.replayer.legal(chapter.data)
            picked = (step for step in legal if step.candidate == link.decisions.pick)
            step = next(picked) if sight.is_hidden else fitter.replayer.step_like(sight, before)
            assert step
            chapter = Chapter(chapter, step.text, step.candidate)
            chapter.before, chapter.data, chapter.offered = before, link.data, legal
            chapter.said, chapter.opens = link.chapter.said, link.chapter.opens
        chapter.data = (*chapter.data[:GENERATOR], seed, *chapter.data[GENERATOR + 1 :])
        return Position(self._rules, chapter.data, chapter)

    def one_state(self) -> Data:
        """Gives a state that has the right pieces in each pool, and may fit no further. This is the quickest."""
        fitter = self._fitter(followed(self._rules, self._seat, self._sights, probes=False), random.Random(0))
        return _last_state(fitter)

    def states(self, chance: random.Random, effort: int) -> Iterator[Data]:
        """Yields states for a search, each stirred from the last with at most about so much work, which `work` counts.

        They are not played through, and the search for a fit is short, so some fit only nearly.
        """
        fitter = self._fitter(followed(self._rules, self._seat, self._sights), chance)
        while True:
            before = fitter.replayer.work
            if not fitter.world.cost or fitter.repair(effort):
                _stir(fitter, effort)
            self.work += fitter.replayer.work - before
            yield _last_state(fitter)

    def is_dealt_blind(self) -> bool:
        """Tells whether all that is hidden is the order within each pool, and nothing so far has hinted at it."""
        progress = followed(self._rules, self._seat, self._sights)
        links, cards = progress.world.links, progress.world.cards
        if progress.world.cost or progress.watched or any(link.is_loose for link in links):
            return False
        fitter, last = self._fitter(progress, random.Random(0)), links[-1]
        deals = fitter.dealer.live(cards, list(last.tags.values()))
        return {token for it in deals for token in fitter.dealer.free[it]} <= {*last.tags.values()}


def _last_state(fitter: Fitter) -> Data:
    return fitter.replayer.laid(fitter.world.links[-1], fitter.world.cards)


def _stir_and_check(fitter: Fitter, effort: float) -> None:
    """Stirs the world and plays it through, until it fits."""
    for attempt in range(MOST_CHECKS):
        if attempt < MOST_CHECKS // 2:
            _stir(fitter, effort)
        fitter.rejudge(is_exact=True)
        if not fitter.world.cost:
            return
        _repair(fitter, effort)
    raise SampleError(NO_FIT)


def _repair(fitter: Fitter, effort: float) -> None:
    if not fitter.repair(int(min(EFFORT_TO_REPAIR, MOST_CHECKS * effort))):
        raise SampleError(NO_FIT)


def _stir(fitter: Fitter, effort: float) -> None:
    replayer, dealer, loose = fitter.replayer, fitter.dealer, fitter.loose()
    links, start = fitter.world.links, replayer.work
    deals = dealer.live(fitter.world.cards, list(links[-1].tags.values()))
    draws = 3 * fitter.countable_ways()
    while replayer.work - start < min(effort / 2, math.inf if draws > 0 else EFFORT_TO_REDRAW):
        if fitter.redraw(deals):
            return
        draws, replayer.work = draws - 1, replayer.work + (not loose)
    changes = CHANGES_FOR_A_CARD * sum(len(dealer.free[number]) for number in deals) + CHANGES_FOR_A_STEP * len(loose)
    end = min(start + effort, replayer.work + EFFORT_TO_WANDER)
    last: World = fitter.world
    detour = 0
    for _ in range(changes):
        if replayer.work >= end:
            break
        fitter.wander(deals)
        last, detour = (last, detour + 1) if fitter.world.cost else (fitter.world, 0)
        if detour == LONGEST_DETOUR:
            fitter.world, detour = last, 0
    fitter.world = last

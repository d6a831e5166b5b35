"""Keeps a world fitting as the game goes on. Each sight holds the result, so a step is followed only once."""

import random
from itertools import chain, islice
from typing import NamedTuple

from _rulespec.engines.dealing import Front
from _rulespec.model.inference.dealing import Card, Cards, Pins, Token
from _rulespec.model.inference.extending import Extender
from _rulespec.model.inference.fitting import LEGALITY, MANY_WAYS, OUTCOME, World
from _rulespec.model.inference.replaying import Decisions, Link, Replayer
from _rulespec.model.rules import Rules
from _rulespec.model.sights import Sight, digest_of
from rulespec.program import code

# In the work of `Replayer`: for a step that does not fit, and how many times less while an earlier one does not.
EFFORT_FOR_A_STEP, LATER_TRIES = 3000, 4
PROBES, WAYS_COMPARED = 4, 24


class Progress(NamedTuple):
    """A world, and what is known of all that fit. The world has a cost if the search for it gave up.

    Unless it `is_probed`, steps have not been looked at to see which need watching.
    """

    world: World
    pins: Pins
    watched: dict[int, int]
    is_probed: bool


# For sights that come without their results, as from another process or a replay.
_LATEST: dict[tuple[Rules, int, bytes], Progress] = {}
MOST_KEPT = 32


def sights_since_a_table(sight: Sight) -> list[Sight]:
    sights = [sight]
    while not sights[-1].table and (previous := sights[-1].previous):
        sights.append(previous)
    return sights[::-1]


def followed(rules: Rules, seat: int, sights: list[Sight], probes: bool = True) -> Progress:
    """Follows the sights that are new. The result depends on them alone, and not on what was followed before."""
    done = len(sights)
    while done and probes not in (sights[done - 1].inferred or ()):
        done -= 1
    progress = sights[done - 1].inferred[probes] if done else Progress(World((), {}), {}, {}, probes)
    is_kept = probes and sights[0].is_set_up
    for count in range(len(sights), 0, -1) if is_kept and not done else ():
        if found := _LATEST.get((rules, seat, digest_of(rules, sights[count - 1]))):
            done, progress = count, found
            break
    replayer = Replayer(rules, seat, sights, random.Random())
    for index in range(done, len(sights)):
        replayer.chance.seed(index)
        replayer.forget()
        progress = _Follower(replayer, progress).onward(index)
        sights[index].inferred = (sights[index].inferred or {}) | {probes: progress}
    if is_kept:
        _LATEST[rules, seat, digest_of(rules, sights[-1])] = progress
        for key in list(_LATEST)[:-MOST_KEPT]:
            _LATEST.pop(key, None)
    return progress


class _Follower(Extender):
    def __init__(self, replayer: Replayer, progress: Progress) -> None:
        super().__init__(replayer, progress.world, progress.pins, progress.watched)
        self._probes = progress.is_probed

    def onward(self, index: int) -> Progress:
        """Takes in the next sight. If it finds no world that fits, it goes on with the nearest and tries later."""
        earlier = self.world
        self._add_step()
        effort = EFFORT_FOR_A_STEP // (LATER_TRIES if earlier.cost else 1)
        if self.world.links[index].misfit:
            self._mend(index, effort)
        if not self.world.links[index].misfit:
            self._learn(index)
        self._look_into(index)
        if self.world.cost or (self.watched and self.world.cards is not earlier.cards):
            self.rejudge()
            if self.world.cost and not self._mend(index, effort) and not earlier.cost:
                self._doubt_pins(effort)
        return Progress(self.world, self.pins, self.watched, self._probes)

    def _learn(self, index: int) -> None:
        """Pins the cards that a step has made known."""
        link, cards, dealer = self.world.links[index], self.world.cards, self.dealer
        known = [token for token in link.shown.values() if token in dealer.numbers]
        if len(known) < len(link.shown):
            self.watch(index, OUTCOME)
        elif known and not self.loose():
            # With its cards pinned, it may well go the same way in every world.
            self.watched.pop(index, None)
        if self._has_words(index):
            known += [it for it in dict.fromkeys(link.touched) if it not in known and self._is_named(it, index)]
        if known:
            self.pins = {**self.pins, **{token: cards[token].front for token in known}}

    def _look_into(self, index: int) -> None:
        """Finds whether a step leaves anything open, and whether it needs watching."""
        if (link := self.world.links[index]).picks[1:] or link.faces:
            self._compare_ways(index)
        for at in self._secret_steps(index) if link.tags and not link.misfit else ():
            fitting = islice((it for _, it in self._with_other_picks(at, index) if not it.misfit), WAYS_COMPARED)
            is_unhinted = all(step >= at for step in self.watched)
            if is_unhinted and all(self._is_a_redeal(link, other) for other in fitting):
                self.world.links[at].is_loose = False
        if self._probes:
            self._probe(index)
        # A shuffle or a secret step is slow to play again, so now and then it looks whether new pins have settled one.
        is_due = self._probes and index.bit_count() == 1 and not self.loose()
        links = self.world.links
        for earlier in [it for it in self.watched if is_due and it < index and (links[it].deals or links[it].picks)]:
            del self.watched[earlier]
            self._probe(earlier)

    def _is_a_redeal(self, one: Link, other: Link) -> bool:
        """Tells whether two results differ only in where unknown cards lie, so that dealing anew covers both."""
        rules, dealer = self.replayer.rules, self.dealer
        moved = {token for _, token in one.tags.items() ^ other.tags.items()}
        kept = (*rules.secret_variables[self.replayer.seat], *range(rules.components.size, len(one.data)))
        is_one_deal = all(map(dealer.is_free, moved)) and len({dealer.numbers[token] for token in moved}) <= 1
        is_alike = all(one.data[slot] == other.data[slot] for slot in kept)
        is_alike = is_alike and all(one.cards[token] == other.cards.get(token) for token in one.tags.values())
        return is_one_deal and is_alike and (one.chapter.opens or not self.replayer.rules.censor.sealed_by(one.data))

    def _has_words(self, index: int) -> bool:
        sight, nodes = self.replayer.sights[index], self.replayer.rules.program.graph.nodes
        is_written = any(isinstance(nodes[node].action, code.Label) for node in sight.candidate[::2])
        return bool(index and (sight.said or is_written))

    def _is_named(self, token: Token, index: int) -> bool:
        """Tells whether the step fits with no other front for that token, as when a card is named and then removed."""
        decisions, others = self.world.links[index].decisions, self.dealer.others(self.world.cards, token)
        return self.dealer.is_free(token) and all(self._play(index, cards, decisions).misfit for cards in others)

    def _compare_ways(self, index: int) -> None:
        """Finds whether other decisions would have left other secrets behind, and which fronts they would place."""
        replayer, link = self.replayer, self.world.links[index]
        cards, own, fronts = self.world.cards, replayer.secrets_of(replayer.laid(link, self.world.cards)), list[Front]()
        if link.picks[1:]:
            link.is_loose = True
            others = (
                self._play(index, cards, it) for it in islice(self.other_ways(link), WAYS_COMPARED * bool(link.tags))
            )
        else:
            # Where only their sum is seen, no roll can change by itself.
            redrawn = (self._play(index, cards, Decisions(), MANY_WAYS) for _ in range(PROBES * (len(link.faces) > 1)))
            changed = (self._play(index, cards, it) for it in islice(self.other_ways(link), sum(link.faces)))
            fitting = (other for other in chain(islice(changed, MANY_WAYS), redrawn) if not other.misfit)
            others = (other for other in fitting if replayer.secrets_of(other.data) != own)
        for other in islice(others, WAYS_COMPARED):
            link.is_loose = True
            placed = (token for token in other.tags.values() if token not in self.dealer.numbers)
            fronts += (other.cards[token].front for token in placed if other.data)
        link.variety = list(dict.fromkeys(fronts))

    def _goes_otherwise(self, index: int, cards: Cards) -> bool:
        own = self.world.links[index]
        link = self._play(index, cards, own.decisions)
        return bool(link.misfit) or link.tags != own.tags or link.data != self.replayer.laid(own, link.cards)

    def _probe(self, index: int) -> None:
        """Watches a step if it fails with other cards, or leaves other secrets behind."""
        links, cards, dealer = self.world.links, self.world.cards, self.dealer
        lying = [*links[index - 1].tags.values()] if index else []
        deals = dealer.live(cards, [*lying, *(token for deal in links[index].deals for token in deal)])
        variety = [front for link in links[:index] for front in link.variety] if lying else []
        for _ in range(PROBES if deals or variety else 0):
            other = dealer.redealt(cards, deals, self.chance)
            for token in lying if variety else ():
                if token not in self.pins and token not in dealer.numbers:
                    other[token] = Card(token, self.chance.choice(variety))
            what = self.watched.get(index, 0)
            if index and not what & LEGALITY and self.objection(index, links[index - 1], other) is not None:
                self.watch(index, LEGALITY)
            if not what & OUTCOME and self._goes_otherwise(index, other):
                self.watch(index, OUTCOME)
        if self.watched.get(index, 0) & LEGALITY and self.objection(index, links[index - 1], cards) is not None:
            self.rejudge()

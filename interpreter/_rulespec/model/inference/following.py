"""Keeps a world fitting as the game goes on. Each sight holds the result, so a step is followed only once."""

import random
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from _rulespec.engines.dealing import Front, front_at
from _rulespec.model.inference.dealing import Card, Cards, Dealer, Pins, Token
from _rulespec.model.inference.fitting import LEGALITY, MANY_WAYS, OUTCOME, Change, Fitter, World
from _rulespec.model.inference.replaying import Decisions, Link, Replayer
from _rulespec.model.rules import Rules
from _rulespec.model.sights import Sight, digest_of
from rulespec.program import code
from rulespec.program.slots import FILLED

# In the work of `Replayer`: for one step that does not fit.
EFFORT_FOR_A_STEP = 40_000
PROBES, WAYS_COMPARED, TOKENS_TRIED, DEALS_TRIED = 4, 24, 4, 20


class Progress(NamedTuple):
    """A world, and what is known of all that fit. The world has a cost if the search for it gave up.

    It stops at that step then. Unless it `is_probed`, steps have not been looked at to see which need watching.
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


class _Follower(Fitter):
    def __init__(self, replayer: Replayer, progress: Progress) -> None:
        super().__init__(replayer, progress.world, progress.pins, progress.watched)
        self._probes = progress.is_probed

    def onward(self, last: int) -> Progress:
        """Comes as far as that sight. If an earlier step was given up on, it gets a little more search first."""
        effort = EFFORT_FOR_A_STEP // (20 if self.world.cost else 1)
        while self.world.cost or len(self.world.links) <= last:
            earlier = self.world.cards
            if not self.world.cost:
                self._add_step()
            if not self.repair(effort):
                break
            self._learn(len(self.world.links) - 1)
            if self.watched and self.world.cards is not earlier:
                self.rejudge()
            if not self.repair(effort):
                break
        return Progress(self.world, self.pins, self.watched, self._probes)

    def _play(self, index: int, cards: Cards, decisions: Decisions, ways: int = 0) -> Link:
        earlier = self.world.links[index - 1] if index else None
        before, tags = (self.replayer.laid(earlier, cards), earlier.tags) if earlier else ((), {})
        return self.solved(index, before, tags, Change(cards, {}), decisions, ways)

    def _as_seen(self, index: int, cards: Cards, decisions: Decisions) -> Link:
        """Plays a step, and again if cards can be traded so that it shows those that the player saw."""
        link = self._play(index, cards, decisions)
        if not (link.misfit and link.shown):
            return link
        dealer, cards = Dealer([*self.dealer.deals, *link.deals], pins := dict(self.pins)), link.cards
        for token, front in self._seen_fronts(index, link):
            if cards[token].front != front:
                cards = next(dealer.others(cards, token, front), cards)
            if cards[token].front == front:
                pins[token] = front
        return link if cards is link.cards else self._play(index, cards, link.decisions)

    def _seen_fronts(self, index: int, link: Link) -> Iterator[tuple[Token, Front]]:
        """Yields each token that a step has shown, with the front that the player saw on its cell."""
        rules, seen = self.replayer.rules, self.replayer.sights[index].data
        visible = seen[FILLED] & ~rules.censor.unseen(seen, self.replayer.seat)
        return ((it, front_at(rules.components, seen, cell)) for cell, it in link.shown.items() if visible >> cell & 1)

    def _add_step(self) -> None:
        """Plays the next step, with whatever cards and decisions of its own make it fit best."""
        world, index = self.world, len(self.world.links)
        best = self._as_seen(index, world.cards, Decisions())
        others = self._other_tries(best)
        for _ in range(MANY_WAYS):
            if not best.misfit or (other := next(others, None)) is None:
                break
            if (link := self._as_seen(index, *other)).misfit < best.misfit:
                best, others = link, self._other_tries(link)
        self.world = World((*world.links, best), best.cards)
        if best.misfit:
            self.watch(index, OUTCOME)
            right = {
                token: front for token, front in self._seen_fronts(index, best) if best.cards[token].front == front
            }
            self.pins = {**self.pins, **{it: right[it] for it in right if self.dealer.is_free(it) and not best.picks}}
            self.rejudge()

    def _other_tries(self, link: Link) -> Iterator[tuple[Cards, Decisions]]:
        yield from ((link.cards, decisions) for decisions in self.other_ways(link))
        dealer, index = Dealer([*self.dealer.deals, *link.deals], self.pins), len(self.world.links)
        own = range(len(self.dealer.deals), len(dealer.deals))
        right = {token for token, front in self._seen_fronts(index, link) if link.cards[token].front == front}
        for _ in range(DEALS_TRIED if own and len(right) == len(link.shown) else 0):
            yield dealer.redealt(link.cards, own, self.chance), link.decisions
        for token in [it for it in dict.fromkeys([*link.shown.values(), *link.touched]) if it not in right][
            :TOKENS_TRIED
        ]:
            yield from ((cards, link.decisions) for cards in dealer.others(link.cards, token))

    def _learn(self, index: int) -> None:
        """Pins the cards that a step has made known, and finds out whether it needs watching."""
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
        if link.picks[1:] or link.faces:
            self._compare_ways(index)
        if self._probes:
            self._probe(index)
        # A shuffle is slow to play again, so now and then it looks whether new pins have settled one.
        is_due = self._probes and index.bit_count() == 1 and not self.loose()
        for earlier in [it for it in self.watched if it < index and self.world.links[it].deals] if is_due else ():
            del self.watched[earlier]
            self._probe(earlier)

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
            fronts += (other.cards[token].front for token in other.tags.values() if other.data)
        link.variety = list(dict.fromkeys(fronts))

    def _probe(self, index: int) -> None:
        """Watches a step if it fails with other cards."""
        links, cards, dealer = self.world.links, self.world.cards, self.dealer
        lying = [*links[index - 1].tags.values()] if index else []
        deals = dealer.live(cards, [*lying, *(token for deal in links[index].deals for token in deal)])
        variety = [front for link in links[:index] for front in link.variety] if lying else []
        for _ in range(PROBES if deals or variety else 0):
            other = dealer.redealt(cards, deals, self.chance)
            for token in lying if variety else ():
                if token not in self.pins:
                    other[token] = Card(token, self.chance.choice(variety))
            what = self.watched.get(index, 0)
            if index and not what & LEGALITY and self.objection(index, links[index - 1], other) is not None:
                self.watch(index, LEGALITY)
            if not what & OUTCOME and self._play(index, other, links[index].decisions).misfit:
                self.watch(index, OUTCOME)
        if self.watched.get(index, 0) & LEGALITY and self.objection(index, links[index - 1], cards) is not None:
            self.rejudge()

"""Adds the next step to a world, and mends the world if that step does not fit."""

import math
from collections.abc import Iterator

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.dealing import Front, front_at
from _rulespec.model.inference.dealing import Cards, Dealer, Token
from _rulespec.model.inference.fitting import MANY_WAYS, OUTCOME, Change, Fitter, World
from _rulespec.model.inference.replaying import BROKEN, Decisions, Link
from rulespec.program.slots import FILLED

TOKENS_TRIED, DEALS_TRIED, READINGS, SHOWINGS_DOUBTED = 4, 20, 6, 6
# Where the ways can be counted, it draws so many for each, and gives the search by small changes less of its effort.
DRAWS_FOR_A_WAY, LESS_EFFORT = 6, 4


class Extender(Fitter):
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
        self.world = World((*world.links, best), best.cards, world.cost)
        if best.misfit:
            self.watch(index, OUTCOME)
            # A card that was shown from another cell than the true one is not the card that the player saw.
            is_sure = best.data and best.data[FILLED] == self.replayer.sights[index].data[FILLED]
            is_sure = is_sure and not self._secret_steps(index)
            right = self._shown_rightly(index, best)
            self.pins = {**self.pins, **{it: right[it] for it in right if self.dealer.is_free(it) and is_sure}}
            self.rejudge()

    def _other_tries(self, link: Link) -> Iterator[tuple[Cards, Decisions]]:
        yield from ((link.cards, decisions) for decisions in self.other_ways(link))
        dealer, index = Dealer([*self.dealer.deals, *link.deals], self.pins), len(self.world.links)
        own = range(len(self.dealer.deals), len(dealer.deals))
        right = self._shown_rightly(index, link)
        for _ in range(DEALS_TRIED if own and len(right) == len(link.shown) else 0):
            yield dealer.redealt(link.cards, own, self.chance), link.decisions
        for token in [it for it in dict.fromkeys([*link.shown.values(), *link.touched]) if it not in right][
            :TOKENS_TRIED
        ]:
            yield from ((cards, link.decisions) for cards in dealer.others(link.cards, token))

    def _play(self, index: int, cards: Cards, decisions: Decisions, ways: int = 0) -> Link:
        earlier = self.world.links[index - 1] if index else None
        before, tags = (self.replayer.laid(earlier, cards), earlier.tags) if earlier else ((), {})
        return self.solved(index, before, tags, Change(cards, {}), decisions, ways)

    def _as_seen(self, index: int, cards: Cards, decisions: Decisions) -> Link:
        """Plays a step, and again if cards can be traded so that it shows those that the player saw."""
        link = self._play(index, cards, decisions)
        if not (link.misfit and link.shown):
            return link
        cards = self._traded(index, link, dict(self.pins))
        return link if cards is link.cards else self._play(index, cards, link.decisions)

    def _seen_fronts(self, index: int, link: Link) -> Iterator[tuple[Token, Front]]:
        """Yields each token that a step has shown, with the front that the player saw on its cell."""
        rules, seen = self.replayer.rules, self.replayer.sights[index].data
        visible = seen[FILLED] & ~rules.censor.unseen(seen, self.replayer.seat)
        return ((it, front_at(rules.components, seen, cell)) for cell, it in link.shown.items() if visible >> cell & 1)

    def _shown_rightly(self, index: int, link: Link) -> dict[Token, Front]:
        """Gives the tokens that a step has shown with the very front that the player saw."""
        return {token: front for token, front in self._seen_fronts(index, link) if link.cards[token].front == front}

    def _traded(self, index: int, link: Link, pins: dict[Token, Front]) -> Cards:
        """Trades cards so that each token that the step showed has the front that was seen, and adds those pins."""
        cards, seen = link.cards, list(self._seen_fronts(index, link))
        dealer = Dealer([*(deal for it in self.world.links[:index] for deal in it.deals), *link.deals], pins)
        pins.update(self._shown_rightly(index, link))
        for token, front in seen:
            if cards[token].front != front:
                cards = next(dealer.others(cards, token, front), cards)
            if cards[token].front == front:
                pins[token] = front
        return cards

    def _mend(self, index: int, effort: int) -> bool:
        """Searches for a world that fits. First it goes by the cards that the step shows, which may hang on others."""
        if self.world.links[index].misfit == BROKEN:
            self.rejudge(is_exact=True)
        world, pins, secret = self.world, self.pins, self._secret_steps(index)
        for _ in range(READINGS if world.links[index].shown or secret else 0):
            if not (link := self.world.links[index]).misfit:
                break
            others = {token: front for token, front in pins.items() if token not in link.shown.values()}
            cards, self.pins = self._traded(index, link, others), others
            self.world = self.judged(Change(self.world.cards | cards, {}), math.inf) or self.world
            for at in secret if self.world.links[index].misfit else ():
                self._pick_again(at, index)
            if self.world.links[index].shown == link.shown and self.world.links[index].misfit >= link.misfit:
                break
        # What is still amiss may hang on the other cards, and a search would spend itself on the secret steps.
        deals = self.dealer.unsettled()
        for _ in range(2 * DEALS_TRIED if secret and deals else 0):
            if self.world.cost:
                cards = self.dealer.redealt(self.world.cards, deals, self.chance)
                self.world = self.judged(Change(cards, {}), 0) or self.world
        if self.world.cost >= world.cost:
            self.world, self.pins = world, pins
        draws = 0 if self.dealer.deals else DRAWS_FOR_A_WAY * self.countable_ways()
        if not (self.repair(effort // LESS_EFFORT if draws else effort) or any(self.redraw([]) for _ in range(draws))):
            self.pins = pins
        return not self.world.cost

    def _secret_steps(self, index: int) -> list[int]:
        """Lists the secret steps that a step carries out: itself, or all of a turn taken together."""
        links, first = self.world.links, index
        while (
            links[index].chapter.opens and self.replayer.sights[first - 1].opens and not links[first - 1].chapter.opens
        ):
            first -= 1
        return [at for at in range(first, index + 1) if links[at].picks[1:]]

    def _with_other_picks(self, at: int, index: int) -> Iterator[tuple[Candidate, Link]]:
        """Yields each way to decide a secret step, its own first, with the later step as it would then go."""
        links, cards, replayer = self.world.links, self.world.cards, self.replayer
        start = replayer.laid(links[at - 1], cards)
        for pick in (
            links[at].decisions.pick,
            *self.chance.sample(links[at].picks, min(len(links[at].picks), MANY_WAYS)),
        ):
            data, tags = start, links[at - 1].tags
            for step, own in enumerate(links[at : index + 1], at):
                decisions = Decisions(pick if step == at else own.decisions.pick, own.decisions.rolls, bool(own.picks))
                link = replayer.play(step, data, tags, cards, self.pins, decisions)
                data, tags = link.data, link.tags
            yield pick, link

    def _pick_again(self, at: int, index: int) -> None:
        """Decides a secret step in the way that brings a later step nearest to its sight."""
        own = self.world.links[at].decisions.pick
        best, least = own, BROKEN
        for pick, link in self._with_other_picks(at, index):
            if link.data and (misfit := self.replayer.misfit_but_for_cards(index, link)) < least:
                best, least = pick, misfit
            if not least:
                break
        if best != own:
            self.world = self.judged(Change(self.world.cards, {at: Decisions(best)}), math.inf) or self.world

    def _doubt_pins(self, effort: int) -> None:
        """Searches with the cards last shown set free: one that was taken to be drawn may have been kept."""
        world, pins, watched = self.world, self.pins, dict(self.watched)
        showings = [at for at, link in enumerate(world.links) if at and link.shown][-SHOWINGS_DOUBTED:]
        freed = {token for at in showings for token in world.links[at].shown.values()}
        self.pins = {token: front for token, front in pins.items() if token not in freed}
        for at in showings:
            self.watch(at, OUTCOME)
        self.rejudge()
        if freed and self.repair(effort):
            shown = (token for at in showings for token in self.world.links[at].shown.values())
            self.pins = {**self.pins, **{token: self.world.cards[token].front for token in shown}}
        else:
            self.world, self.pins, self.watched = world, pins, watched

"""Keeps one world, judges changes to it, and searches for one that fits.

Playing the whole game again for each change would be slow, so a step is played again only if it is *watched*, or if the
state before it has changed in more than its cards. Any other is taken to go as it did. In Hearts, the steps that come
to be watched are those where somebody did not follow suit. That is a guess, so a world is played through in the end,
and whatever step fails then is watched from there on.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.model.inference.dealing import Cards, Dealer, Pins, Token
from _rulespec.model.inference.replaying import WHOLE, Decisions, Link, Replayer, Tags
from _rulespec.model.step import Step
from rulespec.program.schema import Data

# What a step can be watched for.
OUTCOME, LEGALITY = 1, 2
# A step that does not fit costs so much, and more for how far it is off.
FAULT = 4
TEMPERATURE, SHARE_TO_DEAL_ANEW = 1.3, 0.15
HEAT, CHANGES_IN_A_WAVE = 2.5, 400
# How many other ways of a step are tried to make it fit: in passing, and when it is the one in question.
FEW_WAYS, MANY_WAYS = 12, 3000
MOST_FACES, MOST_REDRAWS = 64, 200
# Secret steps with no more ways than this, all told, can be tried until one fits.
COUNTABLE = 5000


class World(NamedTuple):
    """A link for each sight so far, and its cards. `cost` is 0 if it fits, and else some tokens may be to `blame`."""

    links: tuple[Link, ...]
    cards: Cards
    cost: int = 0
    blame: tuple[Token, ...] = ()


class Change(NamedTuple):
    cards: Cards
    decisions: dict[int, Decisions]


class Fitter:
    """`offered` are the player's legal steps after the last sight."""

    def __init__(self, replayer: Replayer, world: World, pins: Pins, watched: dict[int, int]) -> None:
        self.replayer, self.chance, self.world = replayer, replayer.chance, world
        self.pins, self.watched, self.offered = pins, dict(watched), list[Step]()
        self._dealer: Dealer | None = None
        self._last_to_fail = -1

    @property
    def dealer(self) -> Dealer:
        deals = [deal for link in self.world.links for deal in link.deals]
        if self._dealer is None or self._dealer.pins is not self.pins or self._dealer.deals != deals:
            self._dealer = Dealer(deals, self.pins)
        return self._dealer

    def watch(self, index: int, what: int) -> None:
        self.watched[index] = self.watched.get(index, 0) | what

    def solved(self, index: int, before: Data, tags: Tags, change: Change, decisions: Decisions, ways: int) -> Link:
        """Plays a step. While it does not fit, tries so many other decisions, keeping each that comes closer."""
        best = self.replayer.play(index, before, tags, change.cards, self.pins, decisions)
        others = self.other_ways(best) if best.misfit else iter(())
        for _ in range(ways):
            if not best.misfit or (other := next(others, None)) is None:
                break
            link = self.replayer.play(index, before, tags, change.cards, self.pins, other)
            if link.misfit < best.misfit:
                best, others = link, self.other_ways(link)
        return best

    def other_ways(self, link: Link) -> Iterator[Decisions]:
        """Yields decisions that differ from the link's in one thing, in any order; and then some with all new rolls."""
        chance, (pick, rolls, _) = self.chance, link.decisions
        faces = [(at, face) for at, count in enumerate(link.faces) for face in range(min(count, MOST_FACES))]
        for number in chance.sample(range(count := len(link.picks) + len(faces)), count):
            if number < len(link.picks):
                yield Decisions(link.picks[number], rolls)
                continue
            at, face = faces[number - len(link.picks)]
            share = (2 * face + 1) * WHOLE // (2 * link.faces[at]) if link.faces[at] <= MOST_FACES else None
            yield Decisions(pick, (*rolls[:at], share or chance.randrange(WHOLE), *rolls[at + 1 :]))
        if len(link.faces) + bool(link.picks) > 1 or max(link.faces, default=0) > MOST_FACES:
            yield from (Decisions() for _ in range(min(3 * ways_of(link), MOST_REDRAWS)))

    def judged(self, change: Change, limit: float, is_exact: bool = False) -> World | None:
        """Gives the world after a change, unless it costs more than the limit. If exact, every step is played."""
        replayer, old, cards = self.replayer, self.world.links, change.cards
        links, cost, blame, is_apart = list(old), 0, list[Token](), False
        for index, link in enumerate(old):
            is_due = is_exact or is_apart or index in change.decisions or self.watched.get(index, 0) & OUTCOME
            if not (is_due or (link.mixed and _has_other_cards(link, cards))):
                continue
            before, tags = (replayer.laid(links[index - 1], cards), links[index - 1].tags) if index else ((), {})
            decisions = change.decisions.get(index, link.decisions)
            ways = MANY_WAYS if index in change.decisions else FEW_WAYS
            new = self.solved(index, before, tags, change._replace(cards=cards), decisions, ways)
            new.is_loose, new.variety = link.is_loose, link.variety
            if new.misfit:
                cost += FAULT + min(new.misfit, 2 * FAULT + new.misfit.bit_length())
                if cost > limit:
                    return None
                blame += new.touched
                self.watch(index, OUTCOME)
                replayer.force(index, new, link if link.data else None, before)
            links[index], cards = new, new.cards
            if index < len(old) - 1:
                was_apart, is_apart = is_apart, new.tags != link.tags or new.data != replayer.laid(link, cards)
                if is_exact and is_apart and not was_apart:
                    self.watch(index, OUTCOME)
        doubts = range(1, len(old) + 1) if is_exact else [at for at, what in self.watched.items() if what & LEGALITY]
        for index in sorted(doubts, key=self._last_to_fail.__ne__):
            if (guilty := self.objection(index, links[index - 1], cards)) is not None:
                # One wrong card can make many steps illegal, and is still one fault.
                cost += FAULT * (len({*guilty}.difference(blame)) if guilty else 1)
                self._last_to_fail = index
                if cost > limit:
                    return None
                blame += guilty
                self.watch(index, LEGALITY)
        return World(tuple(links), cards, cost, tuple(blame))

    def objection(self, index: int, earlier: Link, cards: Cards) -> list[Token] | None:
        """Gives None if a step is legal, and the same were offered. Else gives the cards that could be played."""
        replayer = self.replayer
        sight = replayer.sights[index] if index < len(replayer.sights) else None
        offered = sight.offered if sight else self.offered
        if not (offered or (sight and not sight.is_hidden)):
            return None
        legal = replayer.legal(before := replayer.laid(earlier, cards))
        if legal == offered if offered else sight and replayer.step_like(sight, before):
            return None
        tokens = (earlier.tags.get(cell) for step in legal for cell in step.cells)
        return [token for token in tokens if token is not None and token not in self.pins]

    def small_change(self, deals: list[int]) -> Change:
        """Trades two cards, deals anew, or decides one step otherwise. What is to blame goes first."""
        chance, world, dealer = self.chance, self.world, self.dealer
        loose, free = self.loose(), [token for number in deals for token in dealer.free[number]]
        guilty = [token for token in world.blame if dealer.is_free(token)] if world.cost else []
        if free and world.cost and chance.random() < SHARE_TO_DEAL_ANEW:
            return Change(dealer.redealt(world.cards, deals, chance), {})
        if free and (not loose or chance.random() < 0.5):
            token = chance.choice(guilty if guilty and chance.random() < 0.7 else free)
            trades, cards = list(dealer.rivals(world.cards, token)), dict(world.cards)
            if trades:
                dealer.trade(cards, *chance.choice(trades))
            return Change(cards, {})
        # A secret step that is at fault is most often a recent one, or the one that placed a piece that is to blame.
        placers = [step for token in world.blame if (step := token >> 40) in loose]
        likely = placers or loose[-1 - int(chance.expovariate(0.5)) :][:1]
        index = chance.choice(likely if world.cost and chance.random() < 0.5 else loose)
        link = world.links[index]
        return Change(world.cards, {index: next(self.other_ways(link), link.decisions)})

    def loose(self) -> list[int]:
        return [index for index, link in enumerate(self.world.links) if link.is_loose]

    def wander(self, deals: list[int], heat: float = 1) -> None:
        """Makes a small change by Metropolis's rule: always if it costs no more, and else sometimes."""
        limit = self.world.cost - heat * TEMPERATURE * math.log(1 - self.chance.random())
        self.replayer.work += 1
        self.world = self.judged(self.small_change(deals), limit) or self.world

    def repair(self, effort: int) -> bool:
        """Searches for a world that fits, for at most so much work, and keeps the nearest."""
        deals, end = self.dealer.unsettled(), self.replayer.work + effort
        best = self.world
        for changes in itertools.count():
            if not (self.world.cost and self.replayer.work < end and (deals or self.loose())):
                break
            # The longer it takes, the warmer it gets, and so out of a corner; and then it cools again.
            self.wander(deals, 1 + (HEAT - 1) * abs((changes / CHANGES_IN_A_WAVE + 0.5) % 1 * 2 - 1))
            best = self.world if self.world.cost <= best.cost else best
        self.world = best
        return not best.cost

    def countable_ways(self) -> int:
        """Counts the ways to decide all the loose steps. Gives 0 if there is no choice, or too many."""
        ways = math.prod(ways_of(self.world.links[index]) for index in self.loose())
        return ways if 1 < ways <= COUNTABLE else 0

    def redraw(self, deals: list[int]) -> bool:
        """Decides every loose step and those deals anew, and takes that world if it fits."""
        change = Change(
            self.dealer.redealt(self.world.cards, deals, self.chance), dict.fromkeys(self.loose(), Decisions())
        )
        self.world = (world := self.judged(change, 0)) or self.world
        return bool(world)

    def rejudge(self, is_exact: bool = False) -> None:
        self.world = self.judged(Change(self.world.cards, {}), math.inf, is_exact) or self.world


def ways_of(link: Link) -> int:
    """Counts the ways in which a step could be decided."""
    return math.prod(link.faces) * max(1, len(link.picks))


def _has_other_cards(link: Link, cards: Cards) -> bool:
    """Tells whether the cards that go into a step's shuffles are no longer those that come out."""
    dealt = {cards.get(token) for deal in link.deals for token in deal}
    return not all(cards.get(token) in dealt for token in link.mixed)

"""Which card each shuffle put where.

A *token* stands for whatever was put in one place: the third cell of the first shuffle of step 0, say. It follows that
piece from cell to cell, so a world can change its mind about the card without playing the game again. A token is
*pinned* once the player has seen its card.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from _rulespec.engines.dealing import Front

Token = int
# The tokens of one shuffle.
Deal = tuple[Token, ...]


class Card(NamedTuple):
    """A piece, known by the first token that stood for it."""

    identity: Token
    front: Front


Cards = dict[Token, Card]
Pins = Mapping[Token, Front]


def token_of(step: int, event: int, place: int) -> Token:
    return step << 40 | event << 13 | place


def arranged(deal: Deal, cards: list[Card], wanted: Cards, pins: Pins, chance: random.Random) -> tuple[list[int], int]:
    """Gives for each token the index of its card, as pinned and else as wanted; and how many pins cannot be met."""
    left, found = {card.identity: index for index, card in enumerate(cards)}, dict[Token, int]()
    pinned = [token for token in deal if token in pins]
    for token in pinned:
        index = left.get(wanted[token].identity) if token in wanted else None
        if index is None or cards[index].front != pins[token]:
            index = next((each for each in left.values() if cards[each].front == pins[token]), None)
        if index is not None:
            found[token] = left.pop(cards[index].identity)
    unmet = len(pinned) - len(found)
    for token in deal:
        if token not in found and token in wanted and wanted[token].identity in left:
            found[token] = left.pop(wanted[token].identity)
    chance.shuffle(rest := list(left.values()))
    return [found[token] if token in found else rest.pop() for token in deal], unmet


class Dealer:
    """Trades cards within the deals of a world, which are in the order of play."""

    def __init__(self, deals: Sequence[Deal], pins: Pins) -> None:
        self.deals, self.pins = deals, pins
        self.numbers = {token: number for number, deal in enumerate(deals) for token in deal}
        self.free = [[token for token in deal if token not in pins] for deal in deals]

    def is_free(self, token: Token) -> bool:
        return token in self.numbers and token not in self.pins

    def unsettled(self) -> list[int]:
        """Numbers the deals that have two free tokens or more."""
        return [number for number, free in enumerate(self.free) if free[1:]]

    def trade(self, cards: Cards, one: Token, other: Token) -> bool:
        """Exchanges the cards of two tokens of a deal, and so in later deals too, unless that would move a pin."""
        first, second = cards[one], cards[other]
        changes, instead = {one: second, other: first}, {first.identity: second, second.identity: first}
        for deal in self.deals[self.numbers[one] + 1 :]:
            held = {token: instead[it.identity] for token in deal if (it := cards[token]).identity in instead}
            if len(held) == len(instead):
                break
            changes |= held
        if is_allowed := not any(token in self.pins for token in changes):
            cards.update(changes)
        return is_allowed

    def rivals(self, cards: Cards, token: Token) -> Iterator[tuple[Token, Token]]:
        """Yields each trade that would give a token another front: in its own deal, or in one that led to it."""
        card = cards[token]
        for free in reversed(self.free[: self.numbers[token] + 1]):
            own = next((each for each in free if cards[each].identity == card.identity), None)
            if own is not None:
                yield from ((own, other) for other in free if cards[other].front != card.front)

    def others(self, cards: Cards, token: Token, wanted: Front | None = None) -> Iterator[Cards]:
        """Yields a world for each other front that a token could have; or only for that one."""
        tried = set[Front]()
        for own, other in self.rivals(cards, token) if self.is_free(token) else ():
            front = cards[other].front
            if front not in tried and wanted in (None, front):
                changed = dict(cards)
                if self.trade(changed, own, other) and changed[token].front == front:
                    tried.add(front)
                    yield changed

    def redealt(self, cards: Cards, numbers: Sequence[int], chance: random.Random) -> Cards:
        """Deals the free cards of those deals anew."""
        changed = dict(cards)
        for number in numbers:
            free = self.free[number]
            if number == len(self.deals) - 1:
                changed.update(zip(free, chance.sample([changed[token] for token in free], len(free)), strict=True))
                continue
            for place in range(1, len(free)):
                self.trade(changed, free[place], free[chance.randrange(place + 1)])
        return changed

    def live(self, cards: Cards, in_play: Sequence[Token]) -> list[int]:
        """Numbers the deals that still decide where a card lies: not those whose cards are gone or mixed anew."""
        lying, found = {cards[token].identity for token in in_play}, []
        later = list[set[Token]]()
        for number in reversed(range(len(self.deals))):
            own = {cards[token].identity for token in self.free[number]}
            is_varied = len({cards[token].front for token in self.free[number]}) > 1
            if is_varied and own & lying and not any(own <= each for each in later):
                found.append(number)
            later.append({cards[token].identity for token in self.deals[number]})
        return found[::-1]

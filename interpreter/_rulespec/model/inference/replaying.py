"""Plays one step of an imagined game, and measures how far what comes of it is from what the player saw."""

import functools
import operator
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import attrs

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.dealing import Front, front_at, put_front, replace_front
from _rulespec.engines.plain.watching import Dealing
from _rulespec.model.history import Chapter
from _rulespec.model.inference.dealing import Card, Cards, Deal, Pins, Token, arranged, token_of
from _rulespec.model.rules import Rules
from _rulespec.model.sights import Sight, Table, as_others_see, final_scores, heard
from _rulespec.model.step import Step
from rulespec.errors import RulesError
from rulespec.program import code, slots
from rulespec.program.code import Handled
from rulespec.program.masks import members
from rulespec.program.schema import Data, Draft, clear

# A step is played before it is known to be legal, and in a state that may itself be wrong. So anything can go wrong.
BREAKDOWNS = (RulesError, LookupError, TypeError, ValueError, StopIteration)
BROKEN = 1000
# A roll is kept as a share of this, so that it means something whatever the number of faces.
WHOLE = 1 << 32
SET_UPS_COMPARED, MOST_REMEMBERED = 8, 2000
Tags = dict[int, Token]


class Decisions(NamedTuple):
    """What is not told of a step: which it was, if it was secret, and its rolls. What is missing is drawn."""

    pick: Candidate = ()
    rolls: tuple[int, ...] = ()
    # Takes the pick to be legal, since listing the steps is the slow part of trying one.
    is_trusted: bool = False


@attrs.define(eq=False)
class Link:
    """One step as it was played in a world. `data` has the fronts of these `cards`, on the cells that `tags` give.

    `misfit` counts what differs from the sight. `faces` has the number of faces of each roll, and `picks` the secret
    steps that were legal. Of the tokens, some were `mixed` into its `deals`, some `touched`, and some `shown` to the
    player, on those cells. It `is_loose` if it could have left other secrets behind, such as the fronts in `variety`.
    """

    data: Data
    tags: Tags
    cards: Cards
    decisions: Decisions
    chapter: Chapter
    misfit: int = 0
    faces: list[int] = attrs.Factory(list)
    picks: Sequence[Candidate] = ()
    deals: list[Deal] = attrs.Factory(list)
    mixed: list[Token] = attrs.Factory(list)
    touched: list[Token] = attrs.Factory(list)
    shown: Tags = attrs.Factory(dict)
    is_loose: bool = False
    variety: Sequence[Front] = ()


class Replayer:
    """Plays steps for one player's sights. `work` counts what it has done, in about the time of a plain step."""

    def __init__(self, rules: Rules, seat: int, sights: list[Sight], chance: random.Random) -> None:
        self.rules, self.seat, self.sights, self.chance, self.work = rules, seat, sights, chance, 0
        self._listed: dict[Data, list[Step]] = {}

    def forget(self) -> None:
        """Drops what it remembers, so that the work from here on does not depend on what came before."""
        self._listed.clear()

    def legal(self, data: Data) -> list[Step]:
        if (found := self._listed.get(data)) is None:
            try:
                found = self.rules.namer.legal(data)
            except BREAKDOWNS:
                found = []
            if len(self._listed) > MOST_REMEMBERED:
                self.forget()
            self._listed[data] = found
            self.work += 1 + len(found) // 50
        return found

    def step_like(self, sight: Sight, data: Data) -> Step | None:
        """Finds the legal step that the player saw being made."""
        for step in self.legal(data):
            if step.text == sight.step:
                is_same = sight.candidate in (step.candidate, as_others_see(self.rules.program, step.candidate))
                return step if is_same or sight.offered else None
        return None

    def play(self, index: int, before: Data, tags: Tags, cards: Cards, pins: Pins, decisions: Decisions) -> Link:
        """Plays the step of that sight; for the first, starts the game."""
        sight, rules = self.sights[index], self.rules
        link = Link((), dict(tags), cards, decisions, Chapter())
        director, self.work = _Director(self, index, link, pins), self.work + 1
        try:
            if index:
                candidate = self._candidate(sight, before, link)
                link.data = rules.watched_engine.play(before, candidate, director)
                link.touched += (tags[cell] for cell in rules.namer.cells_of(candidate) if cell in tags)
            else:
                link.data = director.laid_out(sight.table) if sight.table else rules.watched_engine.start(0, director)
            director.finish()
            link.misfit += self._misfit(sight, link)
        except BREAKDOWNS:
            link.data, link.tags, link.misfit = (), dict(tags), BROKEN
        if link.misfit and index:
            gone = self.sights[index - 1].data[slots.FACE_DOWN] & ~sight.data[slots.FACE_DOWN]
            link.touched[:0] = (tags[cell] for cell in members(gone) if cell in tags)
        return link

    def force(self, index: int, link: Link, old: Link | None, before: Data) -> None:
        """Makes the state after a step that does not fit look as it should, so that the game can go on from there."""
        wanted, schema, size = self.sights[index].data, self.rules.schema, self.rules.components.size
        own = link.data or before or wanted
        seen = zip(own[:size], self.rules.censor.seen(own, self.seat), wanted, strict=False)
        draft = [
            it if was == due else (it | due & ~was) & ~(was & ~due) if slot in schema.set_slots else due
            for slot, (it, was, due) in enumerate(seen)
        ]
        is_astray = old and (not link.data or own[slots.RESTING_AT] != old.data[slots.RESTING_AT])
        draft += (old.data if old and is_astray else own)[size:]
        clear(draft, own[slots.FILLED] & ~draft[slots.FILLED], schema.piece_masks, schema.piece_arrays)
        unseen = self.rules.censor.unseen(draft, self.seat)
        link.data, link.tags = tuple(draft), {cell: it for cell, it in link.tags.items() if unseen >> cell & 1}
        if old and link.misfit == BROKEN:
            link.deals, link.cards = old.deals, old.cards | link.cards

    def _candidate(self, sight: Sight, before: Data, link: Link) -> Candidate:
        if link.decisions.is_trusted:
            return link.decisions.pick
        if sight.is_hidden:
            together, secret = self.rules.components.together, self.rules.censor.secret_nodes
            link.picks = [step.candidate for step in self.legal(before)]
            if together is None or not before[together] or sight.opens:
                link.picks = [pick for pick in link.picks if not secret.isdisjoint(pick[::2])]
            if link.decisions.pick not in link.picks:
                link.decisions = link.decisions._replace(pick=self.chance.choice(link.picks))
            return link.decisions.pick
        if None not in sight.candidate:
            return sight.candidate
        if not (step := self.step_like(sight, before)):
            raise LookupError
        return step.candidate

    def misfit_but_for_cards(self, index: int, link: Link) -> int:
        """Measures a step as if each card that it showed had been the one that the player saw."""
        sight, draft, components = self.sights[index], list(link.data), self.rules.components
        for cell in (cell for cell in link.shown if sight.data[slots.FILLED] >> cell & 1):
            fronts = (front_at(components, data, cell) for data in (link.data, sight.data))
            replace_front(components, draft, cell, *fronts)
        return self._misfit(sight, attrs.evolve(link, data=tuple(draft)))

    def _misfit(self, sight: Sight, link: Link) -> int:
        seen, misfit = self.rules.censor.seen(link.data, self.seat), 0
        if seen != sight.data:
            sets = self.rules.schema.set_slots
            unlike = (
                (slot, it, due) for slot, (it, due) in enumerate(zip(seen, sight.data, strict=False)) if it != due
            )
            misfit += sum((it ^ due).bit_count() if slot in sets else 1 for slot, it, due in unlike) or 1
        # What was said before a table is not said again.
        if (link.chapter.said or sight.said) and not sight.table:
            for line, wanted in zip_longest(heard(link.chapter.said, self.seat), sight.said):
                is_alike = line and wanted and line.wording == wanted.wording
                misfit += sum(map(operator.ne, line.values, wanted.values)) if is_alike else 1
        return misfit + (bool(sight.scores) and final_scores(self.rules, link.data) != sight.scores)

    def laid(self, link: Link, cards: Cards) -> Data:
        """Gives the state after a step, with those cards in place of its own."""
        if cards is link.cards:
            return link.data
        draft, components, own = list(link.data), self.rules.components, link.cards
        for cell, token in link.tags.items():
            if (card := cards.get(token)) is not own[token] and card and draft[slots.FILLED] >> cell & 1:
                replace_front(components, draft, cell, own[token].front, card.front)
        return tuple(draft)

    def secrets_of(self, data: Data) -> list[object]:
        """Gives the part of a state that the player does not see."""
        pairs = zip(data, self.rules.censor.seen(data, self.seat), strict=True)
        return [(slot, own) for slot, (own, seen) in enumerate(pairs) if own != seen]


@functools.lru_cache(maxsize=16)
def _is_stock_secret(rules: Rules) -> bool:
    """Tells whether chance decides which pieces a game is set up with."""
    starts = (rules.engine.start(seed) for seed in range(SET_UPS_COMPARED))
    stocks = [Counter(front_at(rules.components, it, cell) for cell in members(it[slots.FILLED])) for it in starts]
    return any(stock != stocks[0] for stock in stocks)


class _Director(Dealing):
    """Makes chance fall as a world says, and keeps each token with its piece."""

    def __init__(self, replayer: Replayer, index: int, link: Link, pins: Pins) -> None:
        self._replayer, self._index, self._link, self._pins = replayer, index, link, pins
        self._components, self._chance, self._events = replayer.rules.components, replayer.chance, 0
        self._placed = set[Token]()

    def __call__(self, event: code.Emit, state: Draft, values: Data) -> None:
        self._link.chapter.hear(event, state, values)

    def label(self, found: Data, given: Data) -> None:
        self._link.misfit += sum(map(operator.ne, found, given))

    def roll(self, draw: code.Draw, faces: Sequence[int]) -> int:
        link, rolls = self._link, self._link.decisions.rolls
        if len(link.faces) == len(rolls):
            link.decisions = link.decisions._replace(rolls=(rolls := (*rolls, self._chance.randrange(WHOLE))))
        link.faces.append(len(faces))
        return rolls[len(link.faces) - 1] * len(faces) // WHOLE

    def shuffle(self, state: Draft, cells: Sequence[int]) -> list[int]:
        self._replayer.work += len(cells) // 8
        deal, sources = self._dealt(cells, [front_at(self._components, state, cell) for cell in cells])
        self._link.tags.update((cells[source], token) for source, token in zip(sources, deal, strict=True))
        return sources

    def _tokens(self, count: int) -> Deal:
        self._events += 1
        return tuple(range(first := token_of(self._index, self._events, 0), first + count))

    def _dealt(self, cells: Sequence[int], fronts: list[Front]) -> tuple[Deal, list[int]]:
        link, lying = self._link, []
        for cell, front, spare in zip(cells, fronts, self._tokens(len(cells)), strict=True):
            token = link.tags.get(cell, spare)
            if is_known := token != spare and token not in self._placed:
                link.mixed.append(token)
            lying.append(Card(link.cards[token].identity if is_known else token, front))
        link.deals.append(deal := self._tokens(len(cells)))
        sources, unmet = arranged(deal, lying, link.cards, self._pins, self._chance)
        dealt = zip(deal, (lying[source] for source in sources), strict=True)
        if changes := {token: card for token, card in dealt if link.cards.get(token) != card}:
            link.cards = link.cards | changes
        link.misfit += unmet
        return deal, sources

    def _deal_in_place(self, state: Draft, cells: Sequence[int], fronts: list[Front], are_there: bool) -> None:
        deal, sources = self._dealt(cells, fronts)
        for cell, token, old, source in zip(cells, deal, fronts, sources, strict=True):
            if are_there:
                replace_front(self._components, state, cell, old, fronts[source])
            else:
                put_front(self._components, state, cell, fronts[source])
            self._link.tags[cell] = token

    def handle(self, handling: code.Handling, state: Draft, values: Data) -> None:
        link, tags, what = self._link, self._link.tags, handling.what
        if what is Handled.SWAPPED:
            one, other = tags.pop(values[0], None), tags.pop(values[1], None)
            if one is not None:
                tags[values[1]] = one
            if other is not None:
                tags[values[0]] = other
        elif what is Handled.SHIFTED:
            link.tags = {cell + values[1] * (cell >= values[0]): token for cell, token in tags.items()}
        elif what is Handled.REMOVED:
            link.touched += (tags.pop(cell) for cell in members(values[0]) if cell in tags)
        elif what is Handled.SHOWN:
            link.touched += (tags[cell] for cell in members(values[0]) if cell in tags)
        elif what is Handled.PLACED:
            cells = members(values[0])
            tags.update(zip(cells, tokens := self._tokens(len(cells)), strict=True))
            self._placed.update(tokens)
        elif what is Handled.FORGOTTEN and values[0] and (pools := self._components.pools) is not None:
            # To the player, it is as if the pieces had been shuffled.
            unseen, pool = self._unseen(state), state[pools + members(values[0])[0]]
            mixed = [cell for cell in members(unseen) if state[pools + cell] == pool]
            self._deal_in_place(state, mixed, [front_at(self._components, state, cell) for cell in mixed], True)

    def _unseen(self, state: Draft | Data) -> int:
        return self._replayer.rules.censor.unseen(state, self._replayer.seat)

    def laid_out(self, table: Table) -> Data:
        """Fills in a state with no past. What the table cannot tell is as some set-up has it."""
        rules, state, pools = self._replayer.rules, list(table.data), table.pools
        unknown = rules.secret_variables[self._replayer.seat]
        if rules.program.keeps_secrets and (unknown or (pools and _is_stock_secret(rules))):
            other = rules.watched_engine.start(0, self)
            self._link.tags, self._link.chapter = {}, Chapter()
            for slot in unknown:
                state[slot] = other[slot]
            if _is_stock_secret(rules) and other[slots.FACE_DOWN]:
                pools = [pool._replace(fronts=list(self._as_set_up(other, pool.cells))) for pool in pools]
        for pool in pools:
            self._deal_in_place(state, pool.cells, pool.fronts, False)
        return tuple(state)

    def _as_set_up(self, other: Data, cells: list[int]) -> Iterator[Front]:
        hidden = members(other[slots.FACE_DOWN])
        return (front_at(self._components, other, it if it in hidden else hidden[it % len(hidden)]) for it in cells)

    def finish(self) -> None:
        """Notes the fronts of the new pieces that are unseen, and drops the tokens of the pieces that are not."""
        link, unseen = self._link, self._unseen(self._link.data)
        if seen := [cell for cell in link.tags if not unseen >> cell & 1]:
            link.shown = {cell: token for cell in seen if (token := link.tags.pop(cell)) not in self._placed}
        if self._placed:
            new = ((token, cell) for cell, token in link.tags.items() if token in self._placed)
            link.cards = link.cards | {it: Card(it, front_at(self._components, link.data, cell)) for it, cell in new}
            link.touched = [token for token in link.touched if token in link.cards]

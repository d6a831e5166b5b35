"""Proposes invariants that held in every game tried."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from _rulespec.model import Rules
from _rulespec.testing.examples import run_examples
from _rulespec.testing.reports import paragraphs
from _rulespec.testing.search.fuzzer import EFFORT, Fuzzer
from _rulespec.testing.search.tree import Case
from _rulespec.testing.suggest.quantities import Interest, Measurements, Quantity, Recorder
from rulespec.diagnostics import counted

MOST = 16
# Nothing is said of a move that was played less often than this.
FEWEST_TURNS = 20
# An extreme that few games reach is more likely luck than a bound.
BOUND_GAMES, BOUND_SHARE = 10, 0.3


class Claim(NamedTuple):
    """An invariant to propose. With no moves, it is about every turn."""

    name: str
    condition: str
    moves: tuple[str, ...] = ()


@attrs.frozen
class Suggestions:
    rules: Rules
    lines: list[str]
    games: int
    rules_pass: bool


def suggest(rules: Rules, games: int | None = None, seed: int = 0) -> Suggestions:
    recorder = Recorder(rules)
    fuzzer = Fuzzer(recorder, seed)
    results = list(run_examples(recorder.editions))
    for case in results:
        if isinstance(case, Case):
            fuzzer.try_case(case)
    fuzzer.run(games, 1.5 * EFFORT)
    claims = [claim for claim in _Evidence(recorder.seen, fuzzer.games).claims() if not _is_declared(rules, claim)]
    taken = {invariant.name for invariant in rules.program.invariants}
    lines = []
    for claim in claims[:MOST]:
        names = (f"{claim.name}_{number}" if number > 1 else claim.name for number in itertools.count(1))
        name = next(name for name in names if name not in taken)
        taken.add(name)
        after = f" after {', '.join(claim.moves)}" if claim.moves else ""
        lines.append(f"invariant {name}{after}: {claim.condition}")
    return Suggestions(rules, lines, fuzzer.games, not fuzzer.found and all(isinstance(each, Case) for each in results))


def _is_declared(rules: Rules, claim: Claim) -> bool:
    moves = [move.name for move in rules.program.moves]
    pattern = re.compile(rf"(?:: ?| and ){re.escape(claim.condition)}(?: and |$)")
    return any(
        pattern.search(" ".join(invariant.span.text.split()))
        and {moves[index] for index in invariant.moves} >= set(claim.moves or moves)
        for invariant in rules.program.invariants
    )


class _Evidence:
    def __init__(self, seen: Measurements, games: int) -> None:
        self.seen, self.games = seen, games
        self.every_change = [change for changes in seen.changes.values() for change in changes]
        # A move that changes nothing at all, such as a pass, would be named in every claim.
        self.moves = [
            move
            for move, changes in sorted(seen.changes.items())
            if seen.turns[move] >= FEWEST_TURNS and any(map(any, changes))
        ]
        self.quantities = dict(self._distinct()) if sum(seen.turns.values()) >= FEWEST_TURNS else {}

    def _distinct(self) -> Iterator[tuple[int, Quantity]]:
        """Yields the quantities, but not those that are always zero, or always move in step with an earlier one."""
        histories: set[tuple[int, ...]] = set()
        for index, quantity in enumerate(self.seen.quantities):
            history = tuple(change[index] for change in self.every_change)
            if history not in histories if any(history) else self.values(index) != {0}:
                histories.add(history)
                yield index, quantity

    def values(self, index: int) -> set[int]:
        return {values[index] for values in self.seen.values}

    def changes(self, index: int, move: str | None = None) -> set[int]:
        return {change[index] for change in (self.seen.changes[move] if move else self.every_change)}

    def claims(self) -> Iterator[Claim]:
        """Yields what held, the strongest sorts first."""
        changing = {index: quantity for index, quantity in self.quantities.items() if self.changes(index) != {0}}
        for index, quantity in self.quantities.items():
            if index not in changing:
                yield from self.conserved(index, quantity)
        yield from self.conserved_sums(changing)
        for find in (self.fixed_changes, self.trend, self.bounds):
            for index, quantity in changing.items():
                if quantity.interest >= Interest.TRENDS:
                    yield from find(index, quantity)

    def conserved(self, index: int, quantity: Quantity) -> Iterator[Claim]:
        """Claims that a quantity never changes. That is no news of a var, but is of a total that the players trade."""
        values = self.values(index)
        is_fixed = len(values) == 1
        if not quantity.counts_pieces:
            is_news = quantity.interest == Interest.CONSTANT and self.changes(index - 1) != {0}
        elif quantity.personal:
            # Of the counts of a player's pieces, the first that is fixed says enough.
            earlier = (other for other, each in self.quantities.items() if other < index and each.personal)
            is_news = is_fixed and all(len(self.values(other)) > 1 for other in earlier)
        else:
            is_news = True
        if is_news:
            condition = f"{quantity.text} == {min(values)}" if is_fixed else f"change({quantity.text}) == 0"
            yield Claim(f"{quantity.label}_conserved", condition)

    def conserved_sums(self, changing: dict[int, Quantity]) -> Iterator[Claim]:
        for (one, first), (other, second) in itertools.combinations(changing.items(), 2):
            if all(change[one] + change[other] == 0 for change in self.every_change):
                yield Claim(f"{first.label}_and_{second.label}_conserved", f"change({first.text} + {second.text}) == 0")

    def fixed_changes(self, index: int, quantity: Quantity) -> Iterator[Claim]:
        by_amount: dict[int, list[str]] = {}
        for move in self.moves:
            if len(amounts := self.changes(index, move)) == 1:
                by_amount.setdefault(min(amounts), []).append(move)
        for amount, moves in by_amount.items():
            if amount or quantity.interest == Interest.EVERYTHING:
                verb = "keeps" if not amount else f"adds_{amount}_to" if amount > 0 else f"takes_{-amount}_from"
                subject = "_or_".join(moves) if len(moves) < 3 else "turn"
                yield Claim(f"{subject}_{verb}_{quantity.label}", f"change({quantity.text}) == {amount}", tuple(moves))

    def trend(self, index: int, quantity: Quantity) -> Iterator[Claim]:
        changes = self.changes(index)
        if any(len(self.changes(index, move)) > 1 for move in self.moves):
            if min(changes) >= 0:
                yield Claim(f"no_fall_in_{quantity.label}", f"change({quantity.text}) >= 0")
            elif max(changes) <= 0:
                yield Claim(f"no_rise_in_{quantity.label}", f"change({quantity.text}) <= 0")

    def bounds(self, index: int, quantity: Quantity) -> Iterator[Claim]:
        values = self.values(index)
        sides = (
            (min(values), -1, quantity.limits[0], "at_least", ">="),
            (max(values), 1, quantity.limits[1], "at_most", "<="),
        )
        for extreme, direction, limit, words, sign in sides if quantity.interest == Interest.EVERYTHING else ():
            games = len(self.seen.reached[index, extreme, direction])
            if extreme != limit and games >= max(BOUND_GAMES, BOUND_SHARE * self.games):
                number = str(extreme).replace("-", "minus_")
                yield Claim(f"{quantity.label}_{words}_{number}", f"{quantity.text} {sign} {extreme}")


def suggestions_text(found: Suggestions) -> str:
    """Writes the suggestions so that all of it can be appended to the rule file."""
    games = counted(found.games, "game")
    if not found.lines:
        return paragraphs([[f"# {found.rules.title}: nothing new to suggest after {games}."]])
    return paragraphs([[f"# {found.rules.title}: these held in {games}. Keep those that you meant.", *found.lines]])

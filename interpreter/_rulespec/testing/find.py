"""Answers "can this ever happen?" with a game, a proof that there is none, or neither.

The condition takes the place of the file's invariants, as one that says that it never holds. The search for faults then
does the rest.
"""

import hashlib
import random
from collections.abc import Mapping
from pathlib import Path

import attrs

from _rulespec import shell
from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Position, Rules, Step
from _rulespec.model.rules import settings
from _rulespec.render import plain_text
from _rulespec.testing import reports
from _rulespec.testing.examples import inherited_games, run_examples
from _rulespec.testing.failure_store import FailureStore
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.proof.settling import settle
from _rulespec.testing.proof.verdicts import PROVED
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.searching import Search
from _rulespec.testing.search.shrinker import Shrunk
from _rulespec.testing.search.tree import Case, Fault, TreeNode
from rulespec import limits
from rulespec.compiler import denying
from rulespec.diagnostics import counted, listed
from rulespec.errors import RulesError

PROVING_SECONDS = 10
SAMPLE_EFFORT, SAMPLE_GAMES = SECOND, 100_000


@attrs.frozen
class Answer:
    """`proof` says why the condition never holds. Of so many random `games`, it held in `hits`."""

    rules: Rules
    at_end: bool
    shortest: Shrunk | None = None
    record: Path | None = None
    proof: str | None = None
    hits: int = 0
    games: int = 0
    tried: int = 0


class _Seeker(Oracle):
    """Knows one fault: that the condition holds, or cannot be worked out. Where the rules break down, a game stops."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.name = rules.program.invariants[0].name

    def check(self, index: int, me: int, now: Position, began: Position) -> Fault | None:
        fault = super().check(index, me, now, began)
        return fault and attrs.evolve(fault, name=self.name)

    def _sift(self, node: TreeNode) -> None:
        node.faults = tuple(fault for fault in node.faults if fault.name == self.name)

    def advance(self, node: TreeNode, step: Step, onward: TreeNode) -> None:
        super().advance(node, step, onward)
        self._sift(onward)

    def offer(self, node: TreeNode) -> Mapping[str, Step]:
        steps = super().offer(node)
        self._sift(node)
        return steps

    def review(self, last: TreeNode) -> None:
        return

    def lacks(self, event: object) -> bool:
        return False


class _NeverError(Exception):
    """Stops the search, with the proof."""


def find(rules: Rules, condition: str, games: int | None, seed: int, choice: EngineChoice) -> Answer:
    """Looks with the options that the rules have now. Raises RulesError if the condition is wrong, or goes wrong."""
    rules = Rules(rules.spec, rules.options)
    seeker = _Seeker(Rules(denying(rules.spec, rules.options, condition), rules.options))
    answer = Answer(rules, seeker.editions.rules.program.invariants[0].at_end)
    with Search(seeker, games, seed, choice) as search:

        def prove() -> tuple[()]:
            verdicts = settle(seeker.editions.rules, [seeker.name], PROVING_SECONDS, lambda _: not search.has_news)
            if (verdict := verdicts[seeker.name]).verdict == PROVED:
                raise _NeverError(verdict.reason)
            search.try_cases([verdict.node.case()] if verdict.node else [])
            return ()

        search.try_cases(each for each in run_examples(seeker.editions) if isinstance(each, Case))
        try:
            search.run(lambda: inherited_games(rules), prove)
        except _NeverError as never:
            return attrs.evolve(answer, proof=str(never))
        answer = attrs.evolve(answer, tried=search.games)
        for fault, node in search.found.values():
            if fault.kind != "invariant":
                after = f"this came up after: {' '.join(node.case().steps)}" if node.depth else ""
                raise RulesError([attrs.evolve(fault.diagnostic, hint=fault.diagnostic.hint or after)])
            shortest, name = search.shrunk(fault, node), hashlib.sha256(ascii(condition).encode()).hexdigest()[:8]
            record = FailureStore(rules, "found").keep_record(name, shortest.node.case())
            answer = attrs.evolve(answer, shortest=shortest, record=record)
        counts = search.campaign and search.campaign.frequency(games or SAMPLE_GAMES, None if games else SAMPLE_EFFORT)
        hits, played = counts or _frequency(seeker, games, seed)
    return attrs.evolve(answer, hits=hits, games=played)


def _frequency(seeker: _Seeker, games: int | None, seed: int) -> tuple[int, int]:
    """Plays random games in Python. Gives how many met the condition, and how many there were."""
    allowance, chance, hits, played = Allowance(seeker.meter, SAMPLE_EFFORT), random.Random(seed), 0, 0
    while played < (games or SAMPLE_GAMES) and (games or allowance):
        node = seeker.start(seeker.space.fixed, chance.getrandbits(32))
        while node.steps() and not node.faults and node.position.turns < limits.TURNS:
            node = node.after(chance.choice([*node.steps()]))
        hits, played = hits + bool(node.faults), played + 1
    return hits, played


def answer_text(answer: Answer) -> str:
    words = settings(answer.rules.options)
    given = f", with {listed(words)}" if words else ""
    when = "at the end of a game" if answer.at_end else "after a turn"
    scope = ["A condition that uses `over` or `winner` is not tried before the end."] * answer.at_end
    if answer.proof:
        return reports.paragraphs([[f"It never holds {when}{given}: proved {answer.proof}.", *scope]])
    if not answer.shortest:
        tries = counted(answer.tried + answer.games, "game")
        verdict = f"Not found {when}{given}, in {tries}. That is no proof that it cannot happen."
        return reports.paragraphs([[verdict, *scope]])
    fault, node = answer.shortest.fault, answer.shortest.node
    hits = f"{answer.hits:,}" if answer.hits else "none"
    rate = f" ({answer.hits / answer.games:.2%})" if answer.hits * 10_000 >= answer.games else ""
    blocks = [
        reports.steps_taken(node, "It holds at the end," if answer.at_end else "It holds", answer.shortest.is_shortest),
        plain_text.indented(reports.drawn(node.position)),
        [f"   {label}: {value}" for label, value in fault.facts.items()],
        [f"Random play gets there in {hits} of {counted(answer.games, 'game')}{rate}."],
    ]
    if answer.record:
        blocks[-1].append(f"To open it: rulespec play --resume {shell.quoted_path(answer.record)}")
    return reports.paragraphs(blocks)


def answer_json(answer: Answer) -> dict[str, object]:
    case = answer.shortest.node.case() if answer.shortest else Case(answer.rules.options, 0)
    verdict = {"found": bool(answer.shortest), "never": bool(answer.proof)}
    random_play = None if answer.proof else {"games": answer.games, "found": answer.hits}
    return {**verdict, **case.fields(), "random_play": random_play, "record": answer.record and str(answer.record)}

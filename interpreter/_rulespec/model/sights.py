"""What each step let one player observe. The list of those is all that they know."""

from __future__ import annotations

import copy
import hashlib
from contextlib import suppress
from typing import Any, NamedTuple

from _rulespec.engines.candidates import Candidate, answers, candidate_of
from _rulespec.engines.dealing import Pool, pools_of
from _rulespec.model.history import EVERYBODY, Chapter, Line
from _rulespec.model.rules import Rules
from rulespec.errors import RulesError
from rulespec.program import code, slots
from rulespec.program.game import Program
from rulespec.program.schema import Data, Use

# The text of a step that the player has not been told.
HIDDEN = "?"


class Table(NamedTuple):
    """A state that has no past to go by: its secrets blanked, and which pieces each pool holds, in order."""

    data: Data
    pools: list[Pool]


class Sight(Chapter):
    """A chapter as one player saw it. It holds no secret, and no way back to one.

    Its `data` is censored, and it has `offered` only for their own steps. With a `table`, what came before it is of no
    use in working out what is hidden. One that was made in a turn taken together `opens` once all have chosen.
    """

    STORED = (*Chapter.STORED, "offered", "table", "scores")
    table: Table | None = None
    scores: tuple[int, ...] = ()
    digest = b""
    # How far inference has come with it.
    inferred: Any = None

    def as_chapter(self, data: Data) -> Chapter:
        """Gives a history with these steps and words, for a game that is imagined to go on from that state."""
        chapter = None
        for sight in self.from_the_start():
            chapter = Chapter(chapter, sight.step, sight.candidate)
            chapter.said = sight.said
        assert chapter
        chapter.data = data
        return chapter


def sight_of(rules: Rules, chapter: Chapter, data: Data, seat: int) -> Sight:
    """Gives what a player has seen up to that state. Each chapter keeps its part, so a step is observed only once."""
    waiting, known = list[Chapter](), chapter
    while not (known.sights and seat in known.sights):
        waiting.append(known)
        if not known.previous:
            break
        known = known.previous
    for each in reversed(waiting):
        each.sights = (each.sights or {}) | {seat: _next(rules, each, seat)}
    return _kept(rules, chapter, data, seat)


def _kept(rules: Rules, chapter: Chapter, data: Data, seat: int) -> Sight:
    """Gives the chapter's sight, or one with a table if the state has been changed by other means than a step."""
    assert chapter.sights
    sight: Sight = chapter.sights[seat]
    if data and chapter.data is not data and chapter.data != data:
        sight = copy.copy(sight)
        sight.digest, sight.inferred, sight.is_set_up = b"", None, False
        _observe(rules, sight, data, seat, has_past=False)
    return sight


def _next(rules: Rules, chapter: Chapter, seat: int) -> Sight:
    if not chapter.previous:
        return _sighted(rules, None, chapter, seat, False)
    if not chapter.opens:
        return _sighted(rules, _kept(rules, chapter.previous, chapter.before, seat), chapter, seat, False)
    opened = [chapter]
    while (earlier := opened[-1].previous) and rules.censor.sealed_by(opened[-1].before) and earlier.previous:
        opened.append(earlier)
    assert earlier
    sight = _kept(rules, earlier, opened[-1].before, seat)
    for each in reversed(opened):
        sight = _sighted(rules, sight, each, seat, True)
    return sight


def _sighted(rules: Rules, previous: Sight | None, chapter: Chapter, seat: int, is_opened: bool) -> Sight:
    sight, before, together = Sight(previous, chapter.step), chapter.before, rules.components.together
    if before and before[slots.ASKED] == seat:
        sight.candidate, sight.offered = chapter.candidate, chapter.offered or rules.namer.legal(before)
    elif not before:
        sight.candidate = chapter.candidate
    else:
        is_sealed = together is not None and before[together] and not is_opened
        if is_sealed or not rules.censor.secret_nodes.isdisjoint(chapter.candidate[::2]):
            sight.step = HIDDEN
        else:
            sight.candidate = as_others_see(rules.program, chapter.candidate)
    sight.said, sight.is_set_up, sight.opens = heard(chapter.said, seat), chapter.is_set_up, is_opened
    if chapter.data:
        _observe(rules, sight, chapter.data, seat, has_past=bool(before) or chapter.is_set_up)
    return sight


def _observe(rules: Rules, sight: Sight, data: Data, seat: int, has_past: bool) -> None:
    censor = rules.censor
    sight.data, sight.scores = censor.seen(data, seat), final_scores(rules, data)
    if censor.is_open(data):
        sight.table = Table(sight.data, [])
    elif not has_past:
        draft = censor.blanked(data, seat)
        unseen = censor.unseen(data, seat) & draft[slots.FILLED]
        draft[slots.POSITIONS] = 0
        pools = [Pool(cells, sorted(fronts)) for cells, fronts in pools_of(rules.components, data, unseen)]
        sight.table = Table(tuple(draft), pools)


def heard(said: list[Line], seat: int) -> list[Line]:
    """Keeps the lines that a player hears. They are not told who else does."""
    own = 1 << seat if seat >= 0 else 0
    return [
        line if line.listeners == EVERYBODY else line._replace(listeners=own)
        for line in said
        if line.listeners == EVERYBODY or line.listeners & own
    ]


def final_scores(rules: Rules, data: Data) -> tuple[int, ...]:
    """Gives every term of every score once the game is over, when all are told them."""
    if data[slots.ENDING] >= 0:
        with suppress(RulesError):
            seats = range(len(rules.players))
            return tuple(int(rules.engine.evaluate(term, data, seat)) for seat in seats for term in rules.program.score)
    return ()


def as_others_see(program: Program, candidate: Candidate) -> Candidate:
    """Blanks a step's `given`s, and the numbers by which engines pick a set. Either may depend on a secret."""
    nodes = program.graph.nodes
    if not any(_is_untold(nodes[node].action) for node in candidate[::2]):
        return candidate
    return candidate_of(
        it._replace(value=None) if _is_untold(it.question) else it for it in answers(program, candidate)
    )


def _is_untold(question: object) -> bool:
    return isinstance(question, code.Choose) and (question.given or question.is_silent)


def digest_of(rules: Rules, sight: Sight) -> bytes:
    """Gives a digest of all that the player knows. Where nothing is hidden, the past adds nothing to the state."""
    waiting = [sight]
    while not (waiting[-1].digest or waiting[-1].table) and (previous := waiting[-1].previous):
        waiting.append(previous)
    for each in reversed(waiting):
        each.digest = each.digest or _digest(rules, each)
    return sight.digest


def _digest(rules: Rules, sight: Sight) -> bytes:
    state = [sight.data[slot] for slot in rules.schema.slots_for(Use.OBSERVATION)], sight.scores
    if sight.table:
        words: object = sight.data[slots.TURNS]
        state = state[0] + list(sight.data[rules.components.size :]), sight.scores
    else:
        offered = [step.text for step in sight.offered or ()]
        words = sight.previous and sight.previous.digest, sight.step, offered, sight.lines(rules.components)
    # The two engines hold a truth value in different ways.
    numbers = repr(state).replace("True", "1").replace("False", "0")
    return hashlib.blake2b(f"{numbers} {words!a}".encode(), digest_size=12).digest()

"""Tells when a player has learned a secret, and words errors so that they tell none.

`viewers` are the seats of the people at the keyboard. What they know is found by imagining positions that look the
same to them: whatever comes out alike in all of those is no secret.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import takewhile

from _rulespec.model import Observation, Position, Rules
from _rulespec.model.notation.step_reader import played
from _rulespec.model.observation import WATCHER, observed_by
from _rulespec.model.sights import HIDDEN
from rulespec.diagnostics import Diagnostic
from rulespec.errors import PlayError, PositionError, RulesError, RulespecError

IMAGINED = 32
TO_SEE = "open the game with --referee to see it"


class CensoredError(PlayError):
    """An error of the rules, without the seed. If `is_withheld`, its own message is left out too."""

    is_withheld = False


def has_secrets(position: Position, viewers: Sequence[int]) -> bool:
    """Tells whether something may be hidden from a viewer, or chance is still to come."""
    return (position.rules.program.chance_in_play and not position.over) or any(map(position.hidden_from, viewers))


def sees_more(position: Position, seat: int, viewers: Sequence[int]) -> bool:
    """Tells whether that player may know something that some viewer does not."""
    return seat >= 0 and any(position.hidden_from(viewer) & ~position.hidden_from(seat) for viewer in viewers)


def may_choose_unseen(position: Position, viewers: Sequence[int]) -> bool:
    """Tells whether the next step, whatever it is, may be one that some viewer is not told."""
    is_possible = position.is_together or position.rules.program.has_private_facts
    return is_possible and any(viewer != position.asked for viewer in viewers)


def uncovers(line: Sequence[Position], start: int, viewers: Sequence[int]) -> bool:
    """Tells whether the steps from that place in the line on drew on chance, or told a viewer of something hidden."""
    return any(
        line[at].chance != line[at - 1].chance or any(_tells(line, at, seat) for seat in viewers)
        for at in range(start + 1, len(line))
    )


def _tells(line: Sequence[Position], at: int, seat: int) -> bool:
    before, after = line[at - 1], line[at]
    if after.chapter.opens:
        return True
    if after.have_chosen or not before.hidden_from(seat):
        return False
    was, now = (observed_by(position, position.rules.players[seat]) for position in (before, after))
    if now.unseen.bit_count() < was.unseen.bit_count() and now.filled.bit_count() >= was.filled.bit_count():
        return True
    chance = random.Random(0)

    def sequel(other: Position) -> Position | None:
        if not now.chapter.is_hidden:
            return played(other, str(now.chapter.step))
        steps = [step for step in other.legal_steps() if other.is_secret(step)]
        return other.after(chance.choice(steps)) if steps else None

    try:
        sequels = map(sequel, was.samples(IMAGINED))
        return any(not other or shown(Observation(other, seat)) != shown(now) for other in sequels)
    except RulespecError:
        return True


def take_back_uncovers(old: Sequence[Position], new: Sequence[Position], viewers: Sequence[int]) -> bool:
    """Tells whether going from one line of play to another of the same seed takes back a look, or gives a new one."""
    origin, programs = new[0].origin, (old[0].rules.program, new[0].rules.program)
    if not origin or not any(program.has_secrets or program.chance_in_play for program in programs):
        return False
    viewers = [seat for seat in viewers if seat < min(len(old[0].rules.players), len(new[0].rules.players))]
    try:
        alike = [seen(one, viewers) == seen(other, viewers) for one, other in zip(old, new, strict=False)]
        if any(_tells_a_secret_step(old[-1], new[-1], seat) for seat in viewers):
            return True
        if not alike[0]:
            others = (Position.start(new[0].rules, seed, origin.position) for seed in range(IMAGINED))
            if any(seen(other, viewers) != seen(new[0], viewers) for other in others):
                return True
    except RulespecError:
        return True
    last = max(0, [*alike, False].index(False) - 1)
    # A line that only goes further is the same game played on.
    return uncovers(old, last, viewers) or (not all(alike) and uncovers(new, last, viewers))


def _tells_a_secret_step(old: Position, new: Position, seat: int) -> bool:
    """Tells whether the same steps, under other rules, let the player read one that was hidden from them."""
    was, now = (Observation(position, seat).history for position in (old, new))
    same = takewhile(lambda pair: pair[0] == pair[1], zip(old.history, new.history, strict=False))
    return any(one == HIDDEN != other for one, other, _ in zip(was, now, same, strict=False))


def seen(position: Position, viewers: Sequence[int]) -> list[object]:
    return [shown(Observation(position, seat)) for seat in viewers]


def shown(view: Observation) -> object:
    """Gives what a player is shown of a position, in a form that can be compared across rules."""
    return view.said, view.text(), view.variables, view.player, view.results, view.scores


@contextmanager
def only_imagined() -> Iterator[None]:
    """Keeps an error in a position made up from the viewer's own view from being taken for one of the game."""
    try:
        yield
    except PlayError as error:
        raise RulesError(error.diagnostics) from None


def censored(error: PlayError, line: Sequence[Position], viewers: Sequence[int]) -> CensoredError:
    """Words an error that came up at the end of this line, or in the steps that were tried from there."""
    last, tried = line[-1], error.steps[len(line) - 1 :]
    known = observed_by(last, WATCHER if viewers[1:] else last.rules.players[viewers[0]]).history
    if tried and may_choose_unseen(last, viewers) and not _is_public(last, tried):
        # Even a message that is the same in every imagined game could tell which step it was.
        return _censored(error, [], [*known, HIDDEN])

    def trial(other: Position) -> object:
        for text in tried:
            other = played(other, text)
        return other.legal_steps(), other.scores

    try:
        others = [other for seat in viewers for other in Observation(last, seat).samples(IMAGINED)]
    except RulespecError:
        others = []
    return _censored(error, [partial(trial, other) for other in others], [*known, *tried])


def _is_public(position: Position, tried: Sequence[str]) -> bool:
    step = position.steps_by_text().get(tried[0])
    return bool(step and len(tried) == 1 and not position.is_secret(step))


def discreet_start(rules: Rules, seed: int, text: str | None) -> Position:
    """Starts a game whose seed and position text may be secrets."""
    is_secret_text = text is not None and rules.program.has_secrets
    try:
        return Position.start(rules, seed, text)
    except PlayError as error:
        if not (rules.program.has_secrets or rules.program.chance_in_play):
            raise
        seeds = range(0 if is_secret_text else IMAGINED)
        raise _censored(error, [partial(Position.start, rules, other, text) for other in seeds], []) from None
    except PositionError:
        if not is_secret_text:
            raise
        problem = "the position that this game began from does not fit the rules"
        raise PositionError(f"{problem}, and the reason could tell a secret; {TO_SEE}") from None


def _censored(error: PlayError, trials: Iterable[Callable[[], object]], steps: list[str]) -> CensoredError:
    """Keeps the message if every trial gives it, and else the place if every trial that fails does so there."""
    true, found = error.diagnostics[0], {_failure(trial) for trial in trials}
    if found == {true}:
        return CensoredError(true, steps, stuck=error.stuck)
    place = true.span if {other.span for other in found if other} == {true.span} else None
    message = "the rules went wrong, and the message could tell a secret"
    result = CensoredError(Diagnostic(message, place, f"`save`, and {TO_SEE}"), steps, stuck=error.stuck)
    result.is_withheld = True
    return result


def _failure(trial: Callable[[], object]) -> Diagnostic | None:
    try:
        trial()
    except RulespecError as error:
        return error.diagnostics[0] if isinstance(error, RulesError) else None
    return None

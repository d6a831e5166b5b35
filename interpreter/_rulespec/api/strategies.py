"""Hypothesis strategies for users' own tests."""

import functools
import random
from contextlib import suppress

from hypothesis import currently_in_test_context, note, reject
from hypothesis import strategies as st

from _rulespec.api.game import Game, State, position_of, rules_of
from _rulespec.api.starts import EDITIONS_KEPT, AnyOptions, AnyStart, editions, starts
from _rulespec.api.story import Story
from _rulespec.arguments import whole
from _rulespec.model import Position, Rules
from _rulespec.testing.drawing.picks import SMALL, one_of, picker
from _rulespec.testing.drawing.positions import position_from, shifted
from _rulespec.testing.drawing.steps import Course
from _rulespec.testing.drawing.survey import Sample, Survey
from rulespec.errors import RulesError

MAX_STEPS = 1000
GAMES_MEASURED, STEPS_MEASURED = 5, 400
# Of the lengths drawn, those above this go to the end of the game.
WHOLE = 85


def states(
    game: Game, *, max_steps: int = MAX_STEPS, options: AnyOptions = None, start: AnyStart = None
) -> st.SearchStrategy[State]:
    """Draws states that play can reach, from the first to finished ones. They shrink toward the start."""
    beginnings, most = starts(game, options, start), whole(max_steps, "max_steps", 0)
    # Done while drawing, this counts against a health check; and done in a test, against its deadline.
    if not currently_in_test_context():
        _usual_length(rules_of(game))

    @st.composite
    def state(draw: st.DrawFn) -> State:
        first = draw(beginnings)
        share = picker(draw)(SMALL)
        length = most if share > WHOLE else share * min(most, _usual_length(position_of(first).rules)) // WHOLE
        return _played(draw, first, length if share else None, most)[-1]

    return state()


def playthroughs(
    game: Game, *, max_steps: int = MAX_STEPS, options: AnyOptions = None, start: AnyStart = None
) -> st.SearchStrategy[list[State]]:
    """Draws every state of a game, to its end or to `max_steps` steps. They shrink toward short games."""
    beginnings, most = starts(game, options, start), whole(max_steps, "max_steps", 0)

    @st.composite
    def playthrough(draw: st.DrawFn) -> list[State]:
        return _played(draw, draw(beginnings), most, most)

    return playthrough()


def positions(game: Game, *, options: AnyOptions = None) -> st.SearchStrategy[State]:
    """Draws positions that the file accepts, whether or not play can reach them. They shrink toward few pieces."""
    if rules_of(game).program.has_play:
        # A table does not say how far the `play:` has come, so none can be made up.
        return states(game, options=options).filter(lambda state: not state.over)
    games = editions(game, options)

    @functools.lru_cache(EDITIONS_KEPT)
    def surveyed(edition: Game) -> tuple[Survey, list[Sample]]:
        survey = Survey(rules_of(edition))
        return survey, survey.telling_turns()

    if options is None and not currently_in_test_context():
        surveyed(game)

    @st.composite
    def position(draw: st.DrawFn) -> State:
        edition, pick = draw(games), picker(draw)
        survey, turns = surveyed(edition)
        if not survey.samples:
            reject()
        sample = one_of(pick, turns if turns and pick(3) == 2 else survey.samples)
        found = position_from(pick, survey, shifted(pick, survey, sample), _has_steps)
        if not (found and found.origin and _has_steps(found)):
            reject()
        state = edition.position(found.text(), found.origin.seed)
        note(Story([state]))
        return state

    return position()


def _has_steps(position: Position) -> bool:
    try:
        return bool(position.candidates())
    except RulesError:
        # That is for the user's test to meet.
        return True


@functools.lru_cache(EDITIONS_KEPT)
def _usual_length(rules: Rules) -> int:
    """Gives the most steps that a few random games take."""
    chance, lengths = random.Random(0), [0]
    for seed in range(GAMES_MEASURED):
        lengths.append(0)
        with suppress(RulesError):
            position = Position.set_up(rules, seed)
            while sum(lengths) < STEPS_MEASURED and (candidates := position.candidates()):
                position = position.successor(chance.choice(candidates))
                lengths[-1] += 1
    return max(lengths)


def _played(draw: st.DrawFn, first: State, length: int | None, most: int) -> list[State]:
    passed, course = [first], Course(picker(draw), length)
    while True:
        step = course.step(position_of(passed[-1]).steps_by_text() if len(passed) <= most else ())
        if step is None:
            note(Story(passed))
            return passed
        passed.append(passed[-1].play(step))

"""Hypothesis strategies for users' own tests."""

import functools
import random
from collections.abc import Mapping
from contextlib import suppress

from hypothesis import assume, note
from hypothesis import strategies as st

from _rulespec.api.game import Game, State, position_of, rules_of
from _rulespec.arguments import expect, whole
from _rulespec.model import Options, Position, Rules
from _rulespec.model.rules import settings
from _rulespec.model.scene import referee_scene
from _rulespec.render import plain_text
from _rulespec.testing.drawing.picks import SMALL, one_of, picker
from _rulespec.testing.drawing.positions import position_from, shifted
from _rulespec.testing.drawing.steps import SEEDS, Course
from _rulespec.testing.drawing.survey import Sample, Survey
from rulespec.diagnostics import counted, listed, printable
from rulespec.errors import PositionError, RulesError
from rulespec.program.game import OptionValue

MAX_STEPS = 1000
GAMES_MEASURED, STEPS_MEASURED = 5, 400
# Of the lengths drawn, those above this go to the end of the game.
WHOLE = 90
EDITIONS_KEPT = 64

AnyOptions = Mapping[str, OptionValue | st.SearchStrategy[OptionValue]] | st.SearchStrategy[Options] | None
AnyStart = State | str | st.SearchStrategy[State | str] | None


def states(
    game: Game, *, max_steps: int = MAX_STEPS, options: AnyOptions = None, start: AnyStart = None
) -> st.SearchStrategy[State]:
    """Draws states that play can reach, from the first to finished ones. They shrink toward the start."""
    most, usual_length = whole(max_steps, "max_steps", 0), functools.lru_cache(EDITIONS_KEPT)(_usual_length)
    beginnings = starts(game, options, start)
    # Hypothesis would count this as slow drawing.
    usual_length(rules_of(game))

    @st.composite
    def state(draw: st.DrawFn) -> State:
        first = draw(beginnings)
        share = picker(draw)(SMALL)
        length = most if share > WHOLE else share * usual_length(position_of(first).rules) // WHOLE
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
        raise PositionError(f"{game.title} has a `play:`, so it has no positions but those that `states` plays to")
    games = _editions(game, options)

    @functools.lru_cache(EDITIONS_KEPT)
    def surveyed(edition: Game) -> tuple[Survey, list[Sample]]:
        survey = Survey(rules_of(edition))
        return survey, survey.telling_turns()

    if options is None:
        surveyed(game)

    @st.composite
    def position(draw: st.DrawFn) -> State:
        edition, pick = draw(games), picker(draw)
        survey, turns = surveyed(edition)
        assume(survey.samples)
        sample = one_of(pick, turns if turns and pick(3) == 2 else survey.samples)
        found = position_from(pick, survey, shifted(pick, survey, sample), _has_steps)
        assume(found and _has_steps(found))
        assert found and found.origin
        state = edition.position(found.text(), found.origin.seed)
        note(story([state]))
        return state

    return position()


def _has_steps(position: Position) -> bool:
    try:
        return bool(position.candidates())
    except RulesError:
        # That is for the user's test to meet.
        return True


def starts(game: Game, options: AnyOptions, start: AnyStart) -> st.SearchStrategy[State]:
    """Draws the state that a game begins in."""
    games = _editions(game, options)
    wanted = "start is a State, position text or a strategy of them"
    expect(start, State | str | st.SearchStrategy | None, wanted)

    @st.composite
    def beginning(draw: st.DrawFn) -> State:
        given = draw(start) if isinstance(start, st.SearchStrategy) else start
        expect(given, State | str | None, wanted)
        if isinstance(given, State):
            if options is not None or position_of(given).rules.program.fingerprint != fingerprint:
                raise ValueError("a State to start from must be of this game, and brings its own options")
            return given
        edition, seed = draw(games), picker(draw)(SEEDS)
        return edition.start(seed) if given is None else edition.position(given, seed)

    fingerprint = rules_of(game).program.fingerprint
    return beginning()


def _editions(game: Game, options: AnyOptions) -> st.SearchStrategy[Game]:
    """Draws the game with those options in place of its own."""
    rules, wanted = rules_of(game), "options is a dict of values or strategies, or a strategy of dicts"
    expect(options, Mapping | st.SearchStrategy | None, wanted)

    @functools.lru_cache(EDITIONS_KEPT)
    def compiled(pairs: tuple[tuple[str, OptionValue], ...]) -> Game:
        return Game(rules.with_options(rules.chosen | dict(pairs))) if pairs else game

    def edition(chosen: Options) -> Game:
        expect(chosen, Mapping, wanted)
        return compiled(tuple(chosen.items()))

    if not isinstance(options, st.SearchStrategy):
        parts = {
            name: each if isinstance(each, st.SearchStrategy) else st.just(each)
            for name, each in (options or {}).items()
        }
        options = st.fixed_dictionaries(parts)
    return options.map(edition)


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
            note(story(passed))
            return passed
        passed.append(passed[-1].play(step))


def story(passed: list[State]) -> str:
    """Tells how the last state came about, and draws it beside the one before."""
    last, steps = position_of(passed[-1]), passed[-1].steps
    words = [*settings(last.rules.chosen), *([f"seed {last.origin.seed}"] if last.origin else [])]
    start = f' from "{last.origin.position}"' if last.origin and last.origin.position else ""
    heading = (
        f"{last.rules.title}{start}{f' with {listed(words)}' if words else ''}, after {counted(len(steps), 'step')}"
    )
    titles = (f"before {steps[-1]}", "after") if len(passed) > 1 else ("the start",)
    scenes = (referee_scene(position_of(state)) for state in passed[-2:])
    panels = [(title, plain_text.draw(scene)) for title, scene in zip(titles, scenes, strict=True)]
    lines = plain_text.wrapped(f"{heading}{':' if steps else ''}", " ".join(steps))
    return "\n".join(map(printable, [*lines, *plain_text.indented(plain_text.side_by_side(panels))]))

"""Draws the options and the state that a game begins with, from what a user's test gave for them."""

import functools
from collections.abc import Hashable, Mapping

from hypothesis import strategies as st

from _rulespec.api.game import Game, State, rules_of
from _rulespec.arguments import expect
from _rulespec.model import Options, Rules
from _rulespec.testing.drawing.picks import picker
from _rulespec.testing.drawing.steps import SEEDS
from rulespec.program.game import OptionValue

EDITIONS_KEPT = 64

AnyOptions = Mapping[str, OptionValue | st.SearchStrategy[OptionValue]] | st.SearchStrategy[Options] | None
AnyStart = State | str | st.SearchStrategy[State | str] | None


def starts(game: Game, options: AnyOptions, start: AnyStart) -> st.SearchStrategy[State]:
    """Draws the state that a game begins in."""
    games, fingerprint = editions(game, options), rules_of(game).program.fingerprint

    def checked(given: State | str | None) -> State | str | None:
        expect(given, State | str | None, "start is a State, position text or a strategy of them")
        if isinstance(given, State) and rules_of(given.game).program.fingerprint != fingerprint:
            raise ValueError(f"start is a state of other rules: {given.game.name}, not this {game.name}")
        if isinstance(given, State) and options:
            raise ValueError("a State as start brings its own options, so leave `options` out")
        return given

    givens = start.map(checked) if isinstance(start, st.SearchStrategy) else st.just(checked(start))
    if isinstance(start, str) and options is None:
        game.position(start)

    @st.composite
    def beginning(draw: st.DrawFn) -> State:
        if isinstance(given := draw(givens), State):
            return given
        edition, seed = draw(games), picker(draw)(SEEDS)
        return edition.start(seed) if given is None else edition.position(given, seed)

    return beginning()


def editions(game: Game, options: AnyOptions) -> st.SearchStrategy[Game]:
    """Draws the game with those options in place of its own."""
    rules, wanted = rules_of(game), "options is a dict of values or strategies, or a strategy of dicts"
    expect(options, Mapping | st.SearchStrategy | None, wanted)

    # With `typed`, True is not taken for 1.
    @functools.lru_cache(EDITIONS_KEPT, typed=True)
    def compiled(**chosen: OptionValue) -> Game:
        return Game(Rules(rules.spec, rules.chosen | chosen, rules.engine_type)) if chosen else game

    def edition(chosen: Options) -> Game:
        expect(chosen, Mapping, wanted)
        for name, value in chosen.items():
            expect(name, str, "an option's name is a str")
            expect(value, Hashable, f"the option `{name}` is a number, a truth value, a name or a strategy")
        return compiled(**chosen)

    if isinstance(options, st.SearchStrategy):
        return options.map(edition)
    drawn = {name: each for name, each in (options or {}).items() if isinstance(each, st.SearchStrategy)}
    fixed = {name: each for name, each in (options or {}).items() if not isinstance(each, st.SearchStrategy)}
    if not drawn:
        return st.just(edition(fixed))
    return st.fixed_dictionaries(drawn).map(lambda values: edition(fixed | values))

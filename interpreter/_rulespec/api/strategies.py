"""Hypothesis strategies for users' own tests.

A step is not drawn as an index into the legal steps, since leaving out one step would then change all the later ones.
Each drawn number ranks every possible step by its text, and the best that is legal is played. So a number goes on
meaning the same step for as long as that step is legal, and Hypothesis can drop the steps that do not matter.
"""

import zlib
from collections.abc import Callable

from hypothesis import note
from hypothesis import strategies as st

from _rulespec.api.game import Game, State, rules_of
from _rulespec.arguments import whole
from _rulespec.model.scene import referee_scene
from _rulespec.render import plain_text
from rulespec.diagnostics import counted, printable
from rulespec.program.chance import mixed

MAX_STEPS = 1000
# Two bytes a step, so that a game of MAX_STEPS is well within what Hypothesis can hold.
RANKINGS = st.integers(0, 4095)
SEEDS = st.integers(0, 1 << 20)
# Roughly how many steps are played before stopping. Mixing them gives openings, middle games and ends.
PACES = st.sampled_from((1000, 100, 30, 8))


def states(game: Game, *, max_steps: int = MAX_STEPS) -> st.SearchStrategy[State]:
    """Draws states that play can reach, finished games among them. They shrink toward the start."""
    rules_of(game)
    return _state(game, whole(max_steps, "max_steps", 0))


def playthroughs(game: Game, *, max_steps: int = MAX_STEPS) -> st.SearchStrategy[list[State]]:
    """Draws every state of a game, to its end or to `max_steps` steps. They shrink toward short games."""
    rules_of(game)
    return _playthrough(game, whole(max_steps, "max_steps", 0))


@st.composite
def _state(draw: st.DrawFn, game: Game, max_steps: int) -> State:
    return _played(draw, game, max_steps, draw(PACES))[-1]


@st.composite
def _playthrough(draw: st.DrawFn, game: Game, max_steps: int) -> list[State]:
    return _played(draw, game, max_steps, pace=None)


def _played(draw: st.DrawFn, game: Game, max_steps: int, pace: int | None) -> list[State]:
    seed = draw(SEEDS)
    passed = [game.start(seed)]
    while not passed[-1].over and len(passed) <= max_steps:
        ranking = draw(RANKINGS)
        # Zero is mixed to zero, which makes stopping the simplest choice.
        if pace and mixed(ranking) % pace == 0:
            break
        steps = passed[-1]._inner.steps_by_text()
        passed.append(passed[-1].play(min(steps, key=_rank(ranking)) if ranking else next(iter(steps))))
    note(_story(passed, seed))
    return passed


def _rank(ranking: int) -> Callable[[str], int]:
    return lambda step: mixed(zlib.crc32(step.encode(errors="replace")) << 16 | ranking)


def _story(passed: list[State], seed: int) -> str:
    game, steps = passed[0].game, passed[-1].steps
    heading = f"{game.title} with seed {seed}, after {counted(len(steps), 'step')}{':' if steps else ''}"
    titles = (f"before {steps[-1]}", "after") if steps else ("the start",)
    scenes = (referee_scene(state._inner) for state in passed[-2:])
    panels = [(title, plain_text.draw(scene)) for title, scene in zip(titles, scenes, strict=True)]
    lines = [*plain_text.wrapped(heading, " ".join(steps)), *plain_text.indented(plain_text.side_by_side(panels))]
    return "\n".join(map(printable, lines))

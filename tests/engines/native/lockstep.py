"""An engine that does everything twice, and a check of the long jobs against the plain engine."""

import random
from contextlib import suppress

import attrs

import rulespec
from _rulespec.api.game import Game, position_of, rules_of
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.engine import NativeEngine
from _rulespec.engines.native.playouts import Playouts
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.engines.protocol import by_ear
from _rulespec.model.playouts import retraced
from _rulespec.model.rules import Rules
from rulespec.program import code
from rulespec.program.graph import Node
from tests.counting import perft


class Lockstep(NativeEngine):
    """Machine code must agree with the plain engine, and may hand work back only where that one fails too."""

    may_hand_back = False

    def __init__(self, program):
        super().__init__(program)
        self.plain, self.meanings = PlainEngine(program), {}

    def _twice(self, native, plain, log=None):
        heard, expected, before = [], [], self.handed_back
        try:
            wanted = plain(lambda event, state, values: expected.append((event, tuple(state), values)))
        except rulespec.RulesError as error:
            wanted = str(error)
        try:
            found = native(by_ear(lambda event, state, values: heard.append((event, values))))
        except rulespec.RulesError as error:
            assert str(error) == wanted
            raise
        finally:
            for event, state, values in expected if log else ():
                log(event, list(state), values)
        told = [(event, values) for event, _, values in expected if event.keyword != "turn"]
        assert (found, [each for each in heard if each[0].keyword != "turn"]) == (wanted, told)
        assert self.may_hand_back or self.handed_back == before
        return found

    def numbers(self, data):
        """Each number must stand for one candidate, and they must come in the candidates' order."""
        candidates, numbers = self.candidates(data), super().numbers(data)
        if numbers is not None:
            assert [self.meanings.setdefault(*pair) for pair in zip(numbers, candidates, strict=True)] == candidates
        return numbers

    def candidates(self, data):
        return self._twice(lambda _: NativeEngine.candidates(self, data), lambda _: self.plain.candidates(data))

    def play(self, data, candidate, log=None):
        return self._twice(
            lambda hear: NativeEngine.play(self, data, candidate, hear),
            lambda hear: self.plain.play(data, candidate, hear),
            log,
        )

    def run_from(self, index, state, log):
        return self._twice(
            lambda hear: NativeEngine.run_from(self, index, list(state), hear),
            lambda hear: self.plain.run_from(index, list(state), hear),
            log,
        )

    def perform(self, procedure, state, log, *arguments):
        """Examples always run on the plain engine, so this compiles one specially, and tries it on two states."""
        before = list(state)
        try:
            super().perform(procedure, state, log, *arguments)
        finally:
            if not arguments:
                self._compare(code.Do(procedure, ()), before, list(state))

    def _compare(self, statement, *states):
        graph = self.program.graph
        nodes = [*graph.nodes, Node(statement, [0], None)]
        graph = attrs.evolve(graph, nodes=nodes, resume=len(nodes) - 1)
        both = Lockstep(attrs.evolve(self.program, graph=graph))
        for state in states:
            with suppress(rulespec.RulesError):
                both.run_from(graph.resume, state, None)


def in_lockstep(game):
    return Game(Rules(rules_of(game).spec, rules_of(game).chosen, Lockstep))


def outcome(work):
    try:
        return work()
    except rulespec.PlayError as error:
        return error.diagnostics[0].message


def check_playouts(game, games, most_turns):
    """Replays native playouts on the plain engine, and returns how many met no error in the rules.

    Replaying raises unless both engines offer as many steps at each, and end in one state.
    """
    playouts, whole = Playouts(rules_of(game).program, 1, most_turns, traced=True), 0
    for number in range(games):
        with suppress(rulespec.PlayError):
            list(retraced(rules_of(game), playouts, number))
            whole += 1
    return whole


def check_perft(state, depth):
    plain, native = (
        outcome(lambda e=e: perft(position_of(state), depth, EngineChoice(e, 1))) for e in ("core", "native")
    )
    assert native == plain or {type(native), type(plain)} == {str}


def is_quick_to_count(start, depth, steps=2000):
    """A turn of many steps can be played in countless ways. An error in the rules ends the count early."""
    pending = [start]
    with suppress(rulespec.PlayError):
        while pending and steps >= 0:
            state = pending.pop()
            if state.turns < depth and not state.over:
                steps -= len(state.moves())
                pending += map(state.play, state.moves())
    return steps >= 0


def check_everything(game, steps=25):
    """Compares single steps, playouts and counting, and returns how many single steps both engines played.

    Errors in the rules are fine, as long as both engines meet them.
    """
    both, chance, played = in_lockstep(game), random.Random(0), 0
    for seed in range(3):
        with suppress(rulespec.PlayError):
            state = both.start(seed)
            while not state.over and len(state.steps) < steps and len(state.moves()) < 2000:
                state = state.play(chance.choice(state.moves()))
                played += 1
    check_playouts(game, 4, steps // 2)
    with suppress(rulespec.PlayError):
        if is_quick_to_count(game.start(), 2):
            check_perft(game.start(), 2)
    return played

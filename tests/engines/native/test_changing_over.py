"""Changing from Python to machine code, and from rough code to good, alters nothing but the speed."""

import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import rulespec
from _rulespec.analysis import perft
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines import auto, background
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native import improving
from _rulespec.engines.native.compiled import is_cached
from _rulespec.engines.native.llvm import machine
from _rulespec.engines.native.perft import NativeCounter
from _rulespec.model import Observation
from _rulespec.players.appraisal import Budget
from _rulespec.players.picking import searcher_for
from _rulespec.players.searcher import is_compiled
from _rulespec.session import computers

# It has a witness, a text that reads the state, lines that are said, repetitions, and two moves that can read alike.
RULES = """game "Mixed"
players red, blue
board 3 by 3
piece stone
var n = 0
setup: place red stone at a1
move grow:
    given from in occupied
    choose to in empty & orthogonal of from
    require from.row + to.row + n != 4
    place my stone at to
    set n = to.row % 3
    say "{me} grows to {to}"
move clear:
    choose at in occupied - a1
    remove at
move count written "{k}+{n}":
    choose k in 1..2
    set n = (n + k) % 3
move wait:
    choose at in {b2}
end again when repetitions >= 3: draw
end late when turns >= 30: me wins
"""


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    rulespec.loads(RULES)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


@pytest.fixture
def at_once(monkeypatch):
    """Does here and now what another process would, and gives a list that grows with each such job."""
    done = []

    def run(work):
        done.append(pickle.loads(pickle.dumps(work))())
        return SimpleNamespace(is_done_within=lambda seconds: True)

    for module in (background, improving, computers):
        monkeypatch.setattr(module, "Background", run)
    return done


@pytest.fixture
def short_spells(monkeypatch):
    for name, value in {"SECONDS_A_SPELL": 0, "FEWEST_STEPS_A_SPELL": 3, "SECONDS_A_STEP_TO_BEAT": 0}.items():
        monkeypatch.setattr(auto, name, value)
    monkeypatch.setattr(auto, "SPELLS_ON_TRIAL", 10**6)


def wander(game, steps=300, seed=0):
    """Goes on from the latest state, or now and then from an earlier one, and gives all that it saw."""
    chance, states, seen = random.Random(seed), [game.start()], []
    for _ in range(steps):
        state = states[-1] if chance.random() < 0.8 else chance.choice(states)
        state = states[0] if state.over else state
        states.append(state.play(chance.choice(state.moves())))
        moves = [(str(move), move.name, move.choices, move.given) for move in state.moves()]
        seen.append((moves, position_of(states[-1]).data, states[-1].log, states[-1].steps))
    return seen


def test_native_steps_are_the_plain_ones_from_any_state_and_thread():
    plain, native = (rulespec.loads(RULES, engine=engine) for engine in ("core", "native"))
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda seed: wander(native, 200, seed), range(3)))
    assert found == [wander(plain, 200, seed) for seed in range(3)]
    assert rules_of(native).engine.handed_back == 0
    assert {"wait:b2", "1+2"} <= {move[0] for moves, *_ in found[0] for move in moves}


def test_auto_changes_to_machine_code_and_finds_it_again_after_a_comment(at_once, short_spells):
    expected = wander(rulespec.loads(RULES, engine="core"))
    for text in (RULES, "# A comment.\n" + RULES):
        game = rulespec.loads(text)
        assert wander(game) == expected
        assert rules_of(game).engine.native.handed_back == 0
        assert len(at_once) == 1
    state = game.start().play("a2")
    assert pickle.loads(pickle.dumps(state)) == state
    assert pickle.loads(pickle.dumps(state.moves())) == state.moves()


def test_auto_goes_back_where_machine_code_is_no_quicker(at_once, short_spells, monkeypatch):
    monkeypatch.setattr(auto, "SPELLS_ON_TRIAL", 3)
    # By this clock nothing is quicker than anything else.
    monkeypatch.setattr(auto, "time", SimpleNamespace(perf_counter=lambda: 0))
    game = rulespec.loads(RULES)
    assert wander(game, 60) == wander(rulespec.loads(RULES, engine="core"), 60)
    assert (rules_of(game).engine.native, len(at_once)) == (None, 1)


@pytest.mark.parametrize("reason", ["quick enough", "no machine code"])
def test_auto_compiles_nothing_in_vain(at_once, short_spells, monkeypatch, reason):
    def refuse():
        raise OSError("cannot allocate executable memory")

    if reason == "quick enough":
        monkeypatch.setattr(auto, "SECONDS_A_STEP_TO_BEAT", float("inf"))
    else:
        monkeypatch.setattr(machine, "identity", refuse)
    game = rulespec.loads(RULES)
    wander(game, 60)
    assert (rules_of(game).engine.native, at_once) == (None, [])


def test_steps_go_on_in_good_code(at_once, monkeypatch):
    game, expected = rulespec.loads(RULES, engine="native"), wander(rulespec.loads(RULES, engine="core"))
    game.start().play("a2").moves()
    assert not is_cached(rules_of(game).program, "steps")
    monkeypatch.setattr(improving, "SECONDS_OF_ROUGH_CODE", 0)
    assert wander(game) == expected
    assert is_cached(rules_of(game).program, "steps")
    assert len(at_once) == 1


def test_a_search_finds_the_same_while_good_code_takes_over(at_once, monkeypatch):
    start = position_of(rulespec.load("connect_four").start())
    searcher = searcher_for(start.rules, EngineChoice("native"), is_awaited=True)

    def analysed():
        return searcher.analyse(Observation.of(start), Budget(None, 100_000), best=7).steps

    monkeypatch.setattr(improving, "SECONDS_OF_ROUGH_CODE", float("inf"))
    roughly = analysed()
    assert searcher.simulator.compiled.is_rough
    monkeypatch.setattr(improving, "SECONDS_OF_ROUGH_CODE", 0)
    assert analysed() == analysed() == roughly
    assert not searcher.simulator.compiled.is_rough


def test_the_computer_on_auto_compiles_only_what_is_not_cached(at_once):
    for text in (RULES, "# A comment.\n" + RULES):
        start = position_of(rulespec.loads(text).start())
        step = computers.Computers().thought_at(start, "ai", random.Random(0))(lambda: True)
        assert (step in start.legal_steps(), is_compiled(start.rules.program), len(at_once)) == (True, True, 1)


def test_perft_on_auto_uses_cached_code_for_what_is_not_worth_compiling(monkeypatch):
    start, used, count = position_of(rulespec.loads(RULES).start()), [], NativeCounter.counts
    monkeypatch.setattr(NativeCounter, "counts", lambda *asked: used.append(1) or count(*asked))
    monkeypatch.setattr(perft, "SECONDS_TO_JUDGE_BY", float("inf"))
    for name in ("SECONDS_BEFORE_LOADING", "SECONDS_WORTH_LOADING_FOR"):
        monkeypatch.setattr(perft, name, -1)
    counts = []
    for engine, times in (("auto", 0), ("native", 1), ("auto", 2)):
        counts.append(list(perft.divide(start, 3, EngineChoice(engine, 1))))
        assert len(used) == times
    assert counts[0] == counts[1] == counts[2]


def test_another_process_fills_the_cache():
    rules = rules_of(rulespec.loads(RULES))
    assert not improving.is_ready(rules.program, "steps")
    assert background.Background(rules.engine.fill_cache).is_done_within(120)
    assert improving.is_ready(rules.program, "steps")


def test_a_short_game_loads_no_compiler_and_python_exits_while_one_runs():
    script = """if True:
        import sys, rulespec
        from _rulespec.engines.background import Background
        state = rulespec.load("chess").start()
        for _ in range(20):
            state = state.play(state.moves()[0]) if not state.over else state
        print("llvmlite" in sys.modules)
        compiler = Background(state.game._rules.engine.fill_cache)
    """
    done = subprocess.run([sys.executable, "-W", "error", "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("False\n", "")

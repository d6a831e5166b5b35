"""Machine code does what the plain engine does. `pytest --both-engines` holds the rest of the suite to that too."""

import random
import re
from collections import Counter

import pytest
from hypothesis import given, note

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.llvm import machine
from _rulespec.engines.native.playouts import Playouts
from _rulespec.model.playouts import retraced
from _rulespec.model.rules import Rules
from _rulespec.testing.examples import failed_examples
from rulespec import sources
from tests import outside
from tests.builtins.test_rules import FOLDER
from tests.counting import perft
from tests.engines.native.lockstep import Lockstep, check_everything, check_playouts, in_lockstep
from tests.fuzz.effort import examples
from tests.fuzz.mutations import mutated
from tests.fuzz.programs import Program
from tests.fuzz.test_rule_files import TABLE, mixed_types
from tests.games.classics import ATAXX_COUNTS
from tests.games.library import SWEPT, load
from tests.strategies import seeds


def test_a_table_costs_only_the_rounds_that_its_entries_took():
    rules = """game "Far"
players red, blue
board 9 by 9
piece stone
move put:
    choose from in board
    choose to in board
    place my stone at to
    require none(mine & from & edge(line(forward, 2)))
end done when turns == 2
"""
    game = rulespec.loads(rules, engine="native")
    assert len(game.start().moves()) == 81 * 81 - 18
    assert rules_of(game).engine.handed_back == 0


@pytest.mark.parametrize("name", SWEPT)
def test_playouts_of_the_library_replay_on_the_plain_engine(name):
    playouts = Playouts(rules_of(load(name)).program, 1, 400, traced=True)
    assert [number for batch in playouts.batches(range(200), 1) for number in batch.left] == []
    for number in range(2):
        *_, last = retraced(rules_of(load(name)), playouts, number)
        assert last.over or last.turns == 400


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pocket_cats", "international_draughts", "crazy_eights", "party_expansao", "kalah"])
def test_single_steps_of_the_library(name):
    chance, state = random.Random(0), in_lockstep(load(name)).start(5)
    while not state.over:
        state = state.play(chance.choice(state.moves()))
    assert load(name).replay(state.record()) == state


@pytest.mark.slow
@pytest.mark.parametrize(("name", "size"), [("hex", 19), ("gomoku", 19), ("go", 13), ("expansao", 12)])
def test_boards_wider_than_two_words(name, size):
    assert check_playouts(load(name, size=size), 2, 300) == 2


def test_members_at_the_edges_of_words():
    """On a board 16 wide, words begin at a1, a5, a9 and a13. East of the last column is `nothing`."""
    game = rulespec.loads("""game "Wide"
players one, two
board 16 by 16
piece stone
var found = 0
setup: place one stone at {a1, p4, a5, b5, p8, a9, o12, p12, a13, p16}
move look:
    set found = sum(c.row if first(east of c) in stone else 1000 for c in stone | {o4, o16})
""")
    state = in_lockstep(game).start().play("look")
    assert state.variables["found"] == 4 + 5 + 12 + 16 + 8 * 1000


@pytest.mark.slow
def test_the_largest_board():
    game = rulespec.loads('game "Vast" extends "othello"\nreplace board 26 by 26')
    assert check_everything(game, steps=60) == 3 * 60
    assert perft(position_of(game.start()), 3, EngineChoice("native")) == 56


@pytest.mark.parametrize("name", ["links", "additions"])
def test_examples_of_the_language(name):
    game = rulespec.load(FOLDER / f"{name}.game")
    assert list(failed_examples(Rules(rules_of(game).spec, {}, Lockstep))) == []


def check_until_one_plays(texts, steps=25):
    """Compares the engines on each text that loads, up to the first that gets a step played. There must be one."""
    for text in texts:
        try:
            game = rulespec.loads(text)
        except rulespec.RulesError:
            continue
        note(text)
        if check_everything(game, steps):
            return
    pytest.fail("none of these rules got as far as a step")


@pytest.mark.slow
@examples(8)
@given(seeds)
def test_random_rule_files(seed):
    chance = random.Random(seed)
    check_until_one_plays(Program(chance, 1 + seed % 2).text for _ in range(20))


@examples(10)
@given(seeds)
def test_rules_that_mix_every_type(seed):
    chance = random.Random(seed)
    check_until_one_plays((TABLE + mixed_types(chance) for _ in range(200)), steps=6)


@pytest.mark.slow
@examples(3)
@given(seeds)
def test_mutated_games_of_the_library(seed):
    chance = random.Random(seed)
    whole = sources.find_game(chance.choice(["expansao", "othello", "draughts", "kalah", "pig", "kuhn_poker"])).text
    # Slips in comments and examples would load most often, and change nothing that the engines run.
    rules = re.sub(r"(?m)^(example|about) .*\n( .*\n)*|^ *#.*\n", "", whole)
    mutants = (mutated(rules, chance) for _ in range(300))
    check_until_one_plays(text for text in mutants if text.split() != rules.split())


@pytest.mark.parametrize("has_bit_deposit", [True, False])
def test_every_legal_step_is_equally_likely(has_bit_deposit, monkeypatch, own_cache):
    """Clones are one mask, jumps are setwise, hops are tried first, and the `may` is not counted in bulk."""
    if has_bit_deposit and not machine.has_bit_deposit():
        pytest.skip("this processor has no quick instruction for it")
    monkeypatch.setattr(machine, "has_bit_deposit", lambda: has_bit_deposit)
    game = rulespec.loads(
        'game "Mixed" extends "expansao"\n'
        "move hop:\n    choose n in 1..6\n    remove d4\n    require n % 2 == 0\n"
        "move dither:\n    may: choose k in 10..11\n",
        {"size": 9},
    )
    rules, legal = rules_of(game), {str(move) for move in game.start().moves()}
    playouts = Playouts(rules.program, 3, 1, traced=True)
    seen = Counter(list(retraced(rules, playouts, number))[-1].history[0] for number in range(100 * len(legal)))
    assert set(seen) == legal
    # Chi-squared with 21 degrees of freedom is above 47 once in a thousand times.
    assert len(legal) == 22
    assert sum((count - 100) ** 2 / 100 for count in seen.values()) < 47


@outside.needed
def test_every_published_ataxx_count():
    counts = [count for count in ATAXX_COUNTS if count.nodes > 100_000]
    assert [perft(position_of(count.start()), count.depth, EngineChoice("native")) for count in counts] == [
        c.nodes for c in counts
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "depth", "nodes"),
    [("international_draughts", 7, 1_049_442), ("draughts", 8, 845_931), ("nine_mens_morris", 5, 5_140_800)],
)
def test_counts_of_turns_with_several_steps(name, depth, nodes):
    assert perft(position_of(load(name).start()), depth, EngineChoice("native")) == nodes


@pytest.mark.parametrize("engine", ["core", "native"])
@pytest.mark.parametrize(
    ("longer_move", "nodes"),
    [("", 4), ("move twice:\n    choose a in 5..6\n    set share = a\n    choose b in 7..8\n", 36)],
)
def test_a_last_turn_of_one_step_is_counted_unplayed(engine, longer_move, nodes):
    start = rulespec.loads(
        'game "Late"\nplayers red, blue\nboard 1 by 1\nvar share = 0\nend done when turns == 3: red wins\n'
        "move divide:\n    choose n in 1..2\n    set share = n / (1 - turns)\n" + longer_move
    ).start()
    assert perft(position_of(start), 2, EngineChoice(engine)) == nodes
    with pytest.raises(rulespec.PlayError, match="zero"):
        perft(position_of(start), 3, EngineChoice(engine))

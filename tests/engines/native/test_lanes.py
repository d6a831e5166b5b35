"""Lanes play the very games that the code for one game at a time does."""

import ctypes
import random

import pytest
from hypothesis import given, note
from llvmlite import binding

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.engines.native import lanes, playouts
from _rulespec.engines.native.llvm import machine
from _rulespec.engines.native.llvm.flow import Unsuited
from _rulespec.engines.native.llvm.lanes import widened
from _rulespec.engines.native.playouts import Playouts
from tests.fuzz.board_games import BoardGame
from tests.fuzz.effort import examples
from tests.games.library import load
from tests.strategies import seeds

WORD = (1 << 64) - 1


def in_lanes(game, width, seed=5, most_turns=300, has_bit_deposit=False):
    program = rules_of(game).program
    both = Playouts(program, seed, most_turns), Playouts(program, seed, most_turns)
    both[1].lanes = lanes.compile_lanes(lanes.for_one_lane(program, has_bit_deposit), width)
    return both


def left_to_scalar_code(played, numbers, seed=5, most_turns=300):
    return played.lanes.play(numbers, seed, most_turns)[1]


@pytest.mark.parametrize(
    ("name", "width"),
    [
        *[("connect_four", width) for width in (2, 4, 8, 32)],
        *[("expansao", 4), ("hex", 8), ("pig", 8), ("dots_and_boxes", 16)],
        *(
            pytest.param(name, 4, marks=pytest.mark.slow)
            for name in ("othello", "gomoku", "draughts", "amazons", "nine_mens_morris", "party_expansao", "onitama")
        ),
    ],
)
def test_a_seed_gives_the_same_totals_at_any_width(name, width):
    scalar, wide = in_lanes(load(name), width, has_bit_deposit=width == 4 and machine.has_bit_deposit())
    for numbers in (range(101), range(7, 8), range(3, 3), range(10**15, 10**15 + 9)):
        assert wide.batch(numbers) == scalar.batch(numbers)
        assert left_to_scalar_code(wide, numbers) == []


@pytest.mark.parametrize("most_turns", [0, 1, 8])
def test_games_that_are_cut_off(most_turns):
    scalar, wide = in_lanes(load("connect_four"), 4, most_turns=most_turns)
    assert wide.batch(range(200)) == scalar.batch(range(200))
    assert wide.batch(range(200)).unfinished > 150


def test_a_lane_whose_rules_fail_leaves_its_games_to_the_scalar_code():
    game = rulespec.loads(
        'game "Brittle"\nplayers one, two\nvar pot per player = 0\n'
        "move add:\n    choose n in 0..30\n    roll face in 1..6\n    set pot = pot - face * 60 / n\n"
        "end done when turns >= 4\npayoff = pot\n"
    )
    scalar, wide = in_lanes(game, 8)
    batch = wide.batch(range(300))
    assert batch == scalar.batch(range(300))
    assert 10 < len(batch.left) < 100 and min(batch.payoffs) < 0
    assert {games.start for games in left_to_scalar_code(wide, range(300))} <= set(batch.left)


def test_numbers_too_large_for_a_lane_are_still_right():
    game = rulespec.loads(
        'game "Growth"\nplayers one, two\nvar size = 1\nmove grow:\n    choose n in 2..9\n    set size = size * n\n'
        "end done when size > 100000000000000: me wins\n"
    )
    scalar, wide = in_lanes(game, 4)
    assert left_to_scalar_code(wide, range(50))
    assert wide.batch(range(50)) == scalar.batch(range(50))
    assert wide.batch(range(50)).left == []


@pytest.mark.slow
@examples(10)
@given(seeds)
def test_random_rule_files(seed):
    chance = random.Random(seed)
    for _ in range(10):
        note(text := BoardGame(chance).text)
        try:
            scalar, wide = in_lanes(rulespec.loads(text), chance.choice([2, 4, 8]))
        except Unsuited:
            continue
        assert wide.batch(range(60)) == scalar.batch(range(60))
        if not left_to_scalar_code(wide, range(60)):
            return
    pytest.fail("none of these rules could run in lanes")


def test_a_long_run_takes_to_lanes_that_pay_and_keeps_the_choice(own_cache, monkeypatch):
    program, measured = rules_of(load("tic_tac_toe")).program, []

    def rate_with(_, tried):
        measured.append(tried and tried.width)
        return {None: 100, 2: 90, 4: 300, 8: 310}[measured[-1]]

    monkeypatch.setattr(lanes, "WORDS_IN_A_REGISTER", dict.fromkeys(machine.features().split(","), 2))
    monkeypatch.setattr(Playouts, "_rate_with", rate_with)
    short, long, later = (Playouts(program, 1, 20) for _ in range(3))
    short.expect(playouts.FEWEST_IN_LANES - 1)
    long.expect(10**6)
    assert set(measured) == {None, 2, 4, 8}
    measured.clear()
    later.expect(playouts.FEWEST_IN_LANES)
    assert measured == []
    assert (short.lanes, long.lanes.width, later.lanes.width) == (None, 4, 4)
    totals = [sum(batch.turns for batch in it.batches(range(1500), jobs)) for it, jobs in ((short, 1), (later, 2))]
    assert totals[0] == totals[1]


@pytest.mark.parametrize("name", ["connect_four", "kalah"])
def test_lanes_that_lose_or_cannot_be_made_are_not_used(name, own_cache):
    assert lanes.quickest_lanes(rules_of(load(name)).program, lambda tried: 1 if tried else 2) is None


@pytest.mark.parametrize(
    ("triple", "processor", "width", "register"),
    [
        ("aarch64-linux-gnu", "neoverse-n1", 4, ".2d"),
        ("x86_64-linux-gnu", "haswell", 8, "ymm"),
        ("x86_64-linux-gnu", "icelake-server", 16, "zmm"),
    ],
)
def test_the_same_text_compiles_to_vectors_for_other_processors(triple, processor, width, register):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    text = widened(lanes.for_one_lane(rules_of(load("hex")).program, False), "playouts", width)
    target = binding.Target.from_triple(triple).create_target_machine(processor)
    assert target.emit_assembly(binding.parse_assembly(text)).count(register) > 200


def run(body, width, rows):
    """Widens a function and calls it. Each row is one lane's words, before and after."""
    text = f"define i64 @f(ptr %own) {{\nentry:\n{body}\nret i64 0\n}}"
    loaded = machine.Loaded(machine.emit(machine.optimised(widened(text, "f", width), ["sroa"])))
    words = (ctypes.c_uint64 * (width * len(rows[0])))(*(word for column in zip(*rows, strict=True) for word in column))
    loaded.function("f", 1)(ctypes.addressof(words))
    return [list(words[lane::width]) for lane in range(width)]


def signed(number, bits):
    return number - (number >> bits - 1 << bits)


# Each takes %a and %b, and gives %c.
OPERATIONS = {
    "%c = add T %a, %b": lambda a, b, bits: a + b,
    "%c = sub T %a, %b": lambda a, b, bits: a - b,
    "%n = and T %b, 15\n%c = shl T %a, %n": lambda a, b, bits: a << (b & 15),
    "%t = icmp ult T %b, BITS\n%n = select i1 %t, T %b, T 3\n%c = lshr T %a, %n": lambda a, b, bits: (
        a >> (b if b < bits else 3)
    ),
    "%t = icmp ult T %b, BITS\n%n = select i1 %t, T %b, T 3\n%c = shl T %a, %n": lambda a, b, bits: (
        a << (b if b < bits else 3)
    ),
    "%t = icmp ule T %a, %b\n%c = zext i1 %t to T": lambda a, b, bits: a <= b,
    "%t = icmp sgt T %a, %b\n%c = sext i1 %t to T": lambda a, b, bits: -(signed(a, bits) > signed(b, bits)),
    "%n = trunc T %a to i8\n%c = sext i8 %n to T": lambda a, b, bits: signed(a & 255, 8),
    "%c = call T @llvm.ctpop.T(T %a)": lambda a, b, bits: a.bit_count(),
    "%c = call T @llvm.cttz.T(T %a, i1 false)": lambda a, b, bits: (a & -a).bit_length() - 1 if a else bits,
    "%c = call T @llvm.ctlz.T(T %a, i1 false)": lambda a, b, bits: bits - a.bit_length(),
}


@pytest.mark.parametrize("bits", [32, 64, 128, 192])
def test_numbers_of_any_width(bits):
    edges = [0, 1, 63, 64, 65, 128, WORD, WORD + 1, WORD << 64, (1 << 128) - 1, 1 << bits - 1, -1, 0x123456789 << 50]
    chance, top = random.Random(bits), (1 << bits) - 1
    pairs = [(chance.choice(edges) & top, chance.choice(edges) & top) for _ in range(64)]
    rows = [[number >> shift & WORD for number in pair for shift in (0, 64, 128, 192)] for pair in pairs]
    start = "%x = load i256, ptr %own\n%p = getelementptr i64, ptr %own, i64 4\n%y = load i256, ptr %p\n"
    start += "%a = trunc i256 %x to T\n%b = trunc i256 %y to T\n"
    for lines, meaning in OPERATIONS.items():
        body = f"{start}{lines}\n%z = zext T %c to i256\nstore i256 %z, ptr %own"
        body = body.replace("BITS", str(bits)).replace("T", f"i{bits}")
        found = [sum(word << 64 * at for at, word in enumerate(row[:4])) for row in run(body, 64, rows)]
        assert found == [meaning(a, b, bits) & top for a, b in pairs], lines


def test_lanes_leave_a_loop_at_different_times_and_idle_ones_do_no_harm():
    """Counts the halvings of a number, and divides by it unless it is 0."""
    body = """%x = load i64, ptr %own
        br label %again

        again:
        %left = phi i64 [ %x, %entry ], [ %half, %again ]
        %count = phi i64 [ 0, %entry ], [ %more, %again ]
        %half = lshr i64 %left, 1
        %more = add i64 %count, 1
        %goes = icmp ne i64 %half, 0
        br i1 %goes, label %again, label %after

        after:
        %rounds = phi i64 [ %more, %again ]
        %zero = icmp eq i64 %x, 0
        br i1 %zero, label %done, label %divide

        divide:
        %share = sdiv i64 1000, %x
        %both = add i64 %share, %rounds
        store i64 %both, ptr %own
        br label %done

        done:"""
    assert run(body, 4, [[0], [1], [100], [5000]]) == [[0], [1000 + 1], [10 + 7], [0 + 13]]

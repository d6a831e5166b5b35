"""The generator, `roll` and `shuffle`, which must give the same game in every release."""

import pytest

from tests.tiny import after, one_move

WORD = 2**64
SEEDS = [0, 1, 7, 1234567, WORD - 1]


def splitmix64(seed):
    while True:
        z = seed = (seed + 0x9E3779B97F4A7C15) % WORD
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % WORD
        z = (z ^ z >> 27) * 0x94D049BB133111EB % WORD
        yield z ^ z >> 31


def below(numbers, count):
    return next(numbers) * count // WORD


def test_the_first_number_of_seed_0_is_splitmix64s():
    top = after(one_move(f"roll r in 0..{2**62 - 1}\nset n = r"), "go").variables["n"]
    assert top == 0xE220A8397B1DCDAF >> 2


@pytest.mark.parametrize("seed", SEEDS)
def test_roll_takes_a_member_by_its_place_in_the_set(seed):
    sets = {
        "1..6": "1 2 3 4 5 6",
        "{9}": "9",
        "-1..1": "-1 0 1",
        "{hand1, a2, c1}": "c1 a2 red.hand1",
        "players": "red blue",
        "Suit": "clubs hearts",
        "west | north | offset(0, 2)": "north 0,2 west",
    }
    body = "\n".join(f'if true:\n    roll r in {members}\n    say "{{r}}"' for members in sets)
    numbers = splitmix64(seed)
    expected = [members.split()[below(numbers, len(members.split()))] for members in [*sets.values()] * 2]
    said = [line.replace(" ", "") for line in after(one_move(body), "go go", seed=seed).log]
    assert [line.replace("blue.", "red.") for line in said] == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_shuffle_swaps_the_filled_cells_from_the_last_down(seed):
    rules = """
        setup:
            for c in board - b2: place stone(value = c.row * 10 + c.column) at c
            shuffle {b2, a1}
            shuffle board - a1
            roll r in 1..1000
            set n = r
        move go
    """
    cells, values, numbers = ["b1", "c1", "a2", "c2", "a3", "b3", "c3"], [12, 13, 21, 23, 31, 32, 33], splitmix64(seed)
    for i in range(len(values) - 1, 0, -1):
        j = below(numbers, i + 1)
        values[i], values[j] = values[j], values[i]
    state = after(rules, seed=seed)
    assert [state.piece_at(cell).attributes["value"] for cell in cells] == values
    assert (state.piece_at("b2"), state.variables["n"]) == (None, 1 + below(numbers, 1000))


def test_listing_steps_spends_no_chance():
    rules = one_move("choose x in 1..9\nset n = x\nrequire n > 0\nroll r in 0..999\nset n = r")
    assert after(rules + "end stuck when not can_move(me)", "9").variables["n"] == below(splitmix64(0), 1000)

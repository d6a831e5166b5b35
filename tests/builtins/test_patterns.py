"""Patterns and geometry against plain sets of coordinates, on boards of any shape."""

from itertools import count, product, takewhile

from hypothesis import given, settings
from hypothesis import strategies as st

import rulespec

COMPASS = {
    "north": (0, 1),
    "northeast": (1, 1),
    "east": (1, 0),
    "southeast": (1, -1),
    "south": (0, -1),
    "southwest": (-1, -1),
    "west": (-1, 0),
    "northwest": (-1, 1),
}


def name(cell):
    return f"{chr(96 + cell[0])}{cell[1]}"


def written(cells):
    return "{" + ", ".join(name(cell) for cell in sorted(cells, key=lambda cell: cell[::-1])) + "}"


def plus(cell, step, times=1):
    return cell[0] + step[0] * times, cell[1] + step[1] * times


def turned(steps, quarters):
    return turned({(north, -east) for east, north in steps}, quarters % 4 - 1) if quarters % 4 else steps


def adjacent(hex):
    return set(COMPASS.values()) - ({(1, 1), (-1, -1)} if hex else set())


def ring(hex, radius):
    inside, rim = set(), {(0, 0)}
    for _ in range(radius):
        inside |= rim
        rim = {plus(cell, step) for cell in rim for step in adjacent(hex)} - inside
    return rim


def step_patterns(hex, number):
    """Text and offsets. `number` writes a number so that it is, or is not, a constant."""
    small = st.integers(-2, 2)
    simple = st.one_of(
        st.sampled_from([(word, {step}) for word, step in COMPASS.items()] + [("adjacent", adjacent(hex))] * 4),
        st.builds(lambda radius: (f"ring({radius})", ring(hex, radius)), st.integers(1, 3)),
        st.builds(lambda x, y: (f"offset({x}, {y})", {(x, y)}), small, small),
        st.builds(
            lambda a, b: (f"leap({a}, {b})", {s for x, y in product((a, -a), (b, -b)) for s in ((x, y), (y, x))}),
            small,
            small,
        ),
    )
    return st.recursive(
        simple,
        lambda inner: st.one_of(
            st.builds(lambda p, q: (f"({p[0]} | {q[0]})", p[1] | q[1]), inner, inner),
            st.builds(lambda p, q: (f"({p[0]} & {q[0]})", p[1] & q[1]), inner, inner),
            st.builds(lambda p, q: (f"({p[0]} - {q[0]})", p[1] - q[1]), inner, inner),
            st.builds(lambda p, k: (f"turned({p[0]}, {number(k)})", turned(p[1], k)), inner, st.integers(-5, 5)),
            st.builds(
                lambda p, k: (f"line({p[0]}, {number(k)}..2)", {plus((0, 0), s, j) for s in p[1] for j in range(k, 3)}),
                simple,
                small,
            ),
        ),
        max_leaves=3,
    )


def oracle(board, steps, starts, run, caps, length):
    def walks():
        for start, step in product(starts, steps - {(0, 0)}):
            ray = list(takewhile(board.__contains__, (plus(start, step, k) for k in count(1))))
            passed = list(takewhile(run.__contains__, ray))
            yield ray, passed, ray[len(passed) : len(passed) + 1]

    flooded = starts & run
    while grown := {plus(cell, step) for cell in flooded for step in steps} & run - flooded:
        flooded |= grown
    capped = [passed for _, passed, behind in walks() if set(behind) & caps]
    lines = ({plus(cell, step, k) for k in range(length)} for cell in run for step in steps - {(0, 0)})
    return {
        "(P) of START": written({plus(cell, step) for cell in starts for step in steps} & board),
        "edge(P)": written(cell for cell in board if any(plus(cell, step) not in board for step in steps)),
        "slide(RAY, RUN) of START": written({cell for _, passed, behind in walks() for cell in passed + behind}),
        "hop(RAY, RUN) of START": written({cell for ray, passed, _ in walks() if passed for cell in ray[1:2]}),
        "beyond(RAY, RUN) of START": written({cell for _, passed, behind in walks() if passed for cell in behind}),
        "flank(RAY, RUN, CAP) of START": written({cell for passed in capped for cell in passed}),
        "flank(RAY, RUN, CAP, N) of START": written({c for passed in capped if len(passed) == length for c in passed}),
        "flood(P, RUN) of START": written(flooded),
        "in_a_row(N, RUN, RAY)": str(any(line <= run for line in lines)).lower(),
    }


@settings(max_examples=80)
@given(st.data(), st.randoms(use_true_random=True), st.booleans(), st.booleans())
def test_patterns_reach_what_walking_the_board_does(data, chance, hex, constant):
    def some(cells, share):
        return {cell for cell in sorted(cells) if chance.random() < share}

    def number(value):
        return f"({value})" if constant else f"(zero + {value})"

    width, height, length = chance.choice([1, 2, 4, 5, 9, 26]), chance.randint(1, 7), chance.randint(1, 3)
    grid = set(product(range(1, width + 1), range(1, height + 1)))
    holes = some(grid - {(1, 1)}, chance.choice([0, 0.15]))
    board = grid - holes
    one, other = chance.choices(sorted(board), k=2)
    starts, run, caps = chance.choice([{one}, some(board, 0.3)]), some(board, 0.6), some(board, 0.7)
    pattern, steps = data.draw(step_patterns(hex, number))
    expected = oracle(board, steps, starts, run, caps, length)
    on_the_way = (
        {plus(one, step, j) for j in range(1, k)}
        for step, k in product(COMPASS.values(), range(26))
        if plus(one, step, k) == other
    )
    expected["between(ONE, OTHER)"] = written(set().union(*on_the_way) & board)
    values = {
        "START": name(one) if starts == {one} else written(starts),
        "RUN": written(run),
        "CAP": written(caps),
        "ONE": name(one),
        "OTHER": name(other),
    }
    lines = [
        f'game "Patterns"\nplayers red\nboard {"hex " * hex}{width} by {height} without {written(holes)}\nmove wait',
        f"var zero = 0\npattern P = {pattern}\npattern RAY = P - offset(0, 0)\nlet N = {number(length)}",
        *(f"let {key} = {value}" if constant else f"var {key} = {value} in board" for key, value in values.items()),
        "setup:",
        *(f'    say "{{{question}}}"' for question in expected),
    ]
    assert dict(zip(expected, rulespec.loads("\n".join(lines)).start().log, strict=True)) == expected

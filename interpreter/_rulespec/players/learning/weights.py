"""A way to search, and what the computer has learned to guide it."""

import attrs

TABLE_SIZE = 1 << 22
# A weight of this much makes the odds e times as good.
ONE = 1 << 20
# Untrained, it has the first three: by the hint or else the count of pieces, by that and who has more steps to pick
# from, or by random playouts.
# The other trees take the weights' word for a position: beside a random playout, beside one that the weights guide, or
# with no playout at all.
ALPHA_BETA, MOBILE, TREE = "alpha-beta", "alpha-beta with mobility", "tree search"
MIXED, GUIDED, JUDGING = (
    "tree search with random playouts",
    "tree search with guided playouts",
    "tree search with no playouts",
)
TRAINED_SEARCHES = ALPHA_BETA, MIXED, GUIDED, JUDGING

Cells = tuple[int, ...]
# The place of its first weight, and then its sites.
Pattern = tuple[int, ...]


@attrs.frozen(eq=False)
class Weights:
    """With no `table`, nothing has been learned. `swing` is how far a step moves the lead on the hint, when it does.

    Each seat has its `patterns`, which weigh positions. Each cell has one of the `rings` and of the `joins`, which
    weigh steps; alpha-beta has none. Payoffs are measured from their `middle`, in units of their `spread`.
    """

    search: str = TREE
    swing: float = 1.0
    radix: int = 3
    patterns: tuple[tuple[Pattern, ...], ...] = ()
    rings: tuple[Pattern, ...] = ()
    joins: tuple[Cells, ...] = ()
    has_groups: bool = False
    middle: float = 0.0
    spread: float = 1.0
    table: memoryview | None = None

    @property
    def goes_by_depth(self) -> bool:
        return self.search in (ALPHA_BETA, MOBILE)

    def lean_on_the_hint(self) -> None:
        """Makes each swing of a lead on the hint count for e times the odds more. Its weight lies first."""
        assert self.table is not None
        self.table[0] += ONE

"""What the computer has learned of a game."""

import attrs

from _rulespec.engines.simulator import small_numbers

TABLE_SIZE = 1 << 22
# A weight of this much makes the odds e times as good.
ONE = 1 << 20
NEIGHBOURS = 8
# The ways to search. GUIDED and APPRAISING are tree searches too: one picks the steps of its playouts by the weights,
# and the other plays nothing out, and takes their word for a position.
ALPHA_BETA, TREE, GUIDED, APPRAISING = SEARCHES = ("alpha-beta", "tree", "guided tree", "appraising tree")

# The place of its first weight, and then its sites.
Pattern = tuple[int, ...]


@attrs.frozen(eq=False)
class Weights:
    """A search, and what guides it. With no `table` it has learned nothing.

    Each seat has its `patterns`. A pattern's readings are the digits of a number to the base `radix`, which says how
    far on from its first weight the one that counts lies. `around` has NEIGHBOURS for each cell, with -1 for none; or
    nothing, if there are no weights for steps. `swing` is how far a step moves the lead on the hint, when it moves it.
    Payoffs are measured from their `middle`, in units of their `spread`.
    """

    search: str = TREE
    swing: float = 1.0
    radix: int = 2
    patterns: tuple[tuple[Pattern, ...], ...] = ()
    rings: tuple[Pattern, ...] = ()
    joins: tuple[tuple[int, ...], ...] = ()
    has_groups: bool = False
    middle: float = 0.0
    spread: float = 1.0
    table: memoryview | None = None

    def to_learn(self, earlier: "Weights | None") -> "Weights":
        """Gives the same with a table of its own, which starts from the earlier one."""
        table = small_numbers(TABLE_SIZE)
        if earlier and earlier.table:
            table[:] = earlier.table
        return attrs.evolve(self, table=table)

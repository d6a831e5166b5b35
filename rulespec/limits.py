"""The limits that the language reference states."""

FILE_BYTES = 1 << 20
FILE_CHAIN = 32
NESTING = 100
PLAYERS = 8
BOARD_SIDE = 26
KINDS = 64
ENUM_VALUES = 256
ZONE_SLOTS = 1024
CELLS_AND_SLOTS = 4096
COVERED_PIECES = 1024
# Unless the board says otherwise.
USUAL_COVERED_PIECES = 64
# Of one var.
VALUES_PER_VAR = 4096
# Of a table.
FIELDS = 64
# Of a `for` between braces in a text.
ITEMS_IN_A_TEXT = 16
CANDIDATES = 1_000_000
ROUNDS = 1_000_000
TURNS = 10_000
STEPS_IN_A_TURN = 10_000
SAYS = 10_000
# How far a planned move looks ahead.
PLANNED_STEPS = 1000
# How many steps the computer tries, as it plays at random, for one that no `seldom` frowns on.
TRIES_FOR_ADVICE = 12
NUMBERS_IN_A_SET = 64
SMALLEST_NUMBER = -(1 << 63)
LARGEST_NUMBER = (1 << 63) - 1
# Operators, `elif`s and definitions that lead one into the next.
CHAIN = 1500
# Expressions, once every definition is worked out for each way that it is called.
EXPANDED_SIZE = 500_000
# Those of the lists within it count too.
LIST_ITEMS = 1_000_000
ERRORS = 50

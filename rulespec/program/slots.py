"""The slots that every state starts with. Above the model, nothing knows them."""

(
    RESTING_AT,  # a node of the graph
    ASKED,  # the player who is asked there
    MOVER,  # whose turn it is
    NEXT_MOVER,  # set by `next` within a move, or -1
    CURRENT_MOVE,  # -1 outside a turn
    TURNS,
    UNCOUNTED_STEP,  # a step outside any turn is being played, and `turns` does not count it yet
    GENERATOR,
    ENDING,  # -1 while the game goes on; then an end, or one past the last when the `play` ran out
    WINNERS,
    DRAWN,  # these two are sets of players
    RETIRED,
    PREFERENCE,  # what the `prefer`s of this turn add up to
    POSITIONS,  # the digests of the positions so far, in order of size; 0 in a game that never asks
    REPETITIONS,
    FILLED,
    FACE_DOWN,
    KINDS,  # the first of one mask for each kind
) = range(18)

# CURRENT_MOVE, while a `can_move` within a move tries other moves.
LOOKING_AHEAD = -2
# What `Components.playout` holds while the computer tries a step at random, and once a `seldom` has held in it.
HEEDING, FROWNED_ON = 1, 2

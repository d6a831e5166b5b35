"""Takes out of a state what one player may not know, as `engines/censoring.py` does in Python."""

from _rulespec.engines.censoring import Censor
from _rulespec.engines.native.emit import masks, storage
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.llvm.integers import Int, equal, less, negation, select, truth, union, without
from rulespec.program.looking import are_looks_public
from rulespec.program.schema import Schema, Seen, StateField
from rulespec.program.slots import ASKED, CURRENT_MOVE, FACE_DOWN, REPETITIONS, RESTING_AT


def blank(state: Frame, seat: Int) -> None:
    """Blanks the fields that the player does not see. The locals stay, and so does who has looked at what."""
    parts, schema = state.job.program.components, state.job.program.schema()
    for field in (field for field in schema.fields if field.seen == Seen.BY_ITS_PLAYER):
        for other in range(len(parts.players)):
            with state.function.when(negation(equal(seat, other))):
                _zero(state, field, field.slots_of(other))
    for field in (field for field in schema.variables if field.seen == Seen.BY_NOBODY):
        _zero(state, field, field.slots)
    if parts.unseen is not None:
        _blank_pieces(state, schema, seat, state.read(parts.unseen, seat))


def censor(state: Frame, seat: Int) -> None:
    """Leaves only what the player sees, in every slot that a plane shows."""
    program, parts, function = state.job.program, state.job.program.components, state.function
    is_closed: Int = program.keeps_secrets
    if parts.together is not None:
        is_closed |= truth(state[parts.together]) & truth(union(map(state.read, parts.slots_of(parts.sealed[0]))))
    with function.when(is_closed):
        blank(state, seat)
        state[REPETITIONS] = 0
        if secret := Censor(program).secret_nodes:
            are_secret = tuple(int(node in secret) for node in range(len(state.job.nodes)))
            is_secret = truth(storage.lookup(function, are_secret, state[RESTING_AT]))
            with function.when(is_secret & negation(equal(state[ASKED], seat))):
                state[RESTING_AT] = min(secret)
                state[CURRENT_MOVE] = select(less(state[CURRENT_MOVE], 0), state[CURRENT_MOVE], 0)
        if parts.unseen is not None and not are_looks_public(program):
            for other in range(len(parts.players)):
                with function.when(negation(equal(seat, other))):
                    state.write(parts.unseen, other, state.read(FACE_DOWN))
                    for first in parts.glimpses.values():
                        state.write(first, other, 0)


def _zero(state: Frame, field: StateField, own: range) -> None:
    if not field.keys:
        state.write(own.start, 0, 0)
        return
    with state.function.counting(own.start - field.slots.start, own.stop - field.slots.start) as index:
        state.write(field.slots.start, index, 0)


def _blank_pieces(state: Frame, schema: Schema, seat: Int, unseen: Int) -> None:
    parts = state.job.program.components
    if parts.concealed is not None:
        glimpsed = union(state.read(first, seat) for first in parts.glimpses.values())
        _clear(state, without(unseen & state.read(parts.concealed), glimpsed), schema.piece_masks, schema.piece_arrays)
    for aspect, first in parts.glimpses.items():
        _clear(state, without(unseen, state.read(first, seat)), *schema.aspects[aspect])
    rest = [pair for aspect, pair in schema.aspects.items() if aspect not in parts.glimpses]
    _clear(state, unseen, *([slot for pair in rest for slot in pair[side]] for side in (0, 1)))


def _clear(state: Frame, cells: Int, in_masks: list[int], arrays: list[int]) -> None:
    def clear_attributes(cell: Int) -> None:
        for array in arrays:
            state.write(array, cell, 0)

    for mask in in_masks:
        state.write(mask, 0, without(state.read(mask), cells))
    masks.each(state.function, cells, clear_attributes)

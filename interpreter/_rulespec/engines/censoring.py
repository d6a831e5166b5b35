"""Takes out of a state all that one player may not know."""

from functools import cached_property

from rulespec.program import slots
from rulespec.program.game import Program
from rulespec.program.looking import are_looks_public
from rulespec.program.schema import Data, Draft, clear
from rulespec.program.types import NOWHERE

# The seat of somebody who only watches.
NO_SEAT = NOWHERE


class Censor:
    def __init__(self, program: Program) -> None:
        self._program, self._parts, self._schema = program, program.components, program.schema()
        self._no_locals = [0] * len(program.graph.slots)
        asks_secretly = (getattr(node.action, "is_secret", False) for node in program.graph.nodes)
        self.secret_nodes = {index for index, is_secret in enumerate(asks_secretly) if is_secret}

    @cached_property
    def _are_looks_public(self) -> bool:
        return are_looks_public(self._program)

    def unseen(self, data: Data | Draft, seat: int) -> int:
        """Gives the mask of the cells whose pieces that player has not seen."""
        first = self._parts.unseen
        return 0 if first is None else int(data[slots.FACE_DOWN if seat == NO_SEAT else first + seat])

    def sealed_by(self, data: Data) -> int:
        """Gives the players who have chosen in a turn taken together, while others have yet to."""
        parts = self._parts
        if parts.together is None or not data[parts.together]:
            return 0
        return sum(1 << seat for seat, slot in enumerate(parts.slots_of(parts.sealed[0])) if data[slot])

    def is_open(self, data: Data) -> bool:
        """Tells whether everybody knows the whole state, and knows that they do."""
        return not (self._program.keeps_secrets or self.sealed_by(data))

    def blanked(self, data: Data, seat: int) -> Draft:
        """Blanks the fields that the player does not see. The locals stay, and so does who has looked at what."""
        draft, parts, schema = list(data), self._parts, self._schema
        for slot in schema.private[seat]:
            draft[slot] = 0
        if not (unseen := self.unseen(data, seat)):
            return draft
        if parts.concealed is not None:
            absent = unseen & data[parts.concealed]
            for first in parts.glimpses.values() if seat != NO_SEAT else ():
                absent &= ~data[first + seat]
            clear(draft, absent, schema.piece_masks, schema.piece_arrays)
        if not parts.glimpses or seat == NO_SEAT:
            clear(draft, unseen, schema.secret_masks, schema.secret_arrays)
            return draft
        for aspect, (masks, arrays) in schema.aspects.items():
            known = draft[parts.glimpses[aspect] + seat] if aspect in parts.glimpses else 0
            clear(draft, unseen & ~known, masks, arrays)
        return draft

    def seen(self, data: Data, seat: int) -> Data:
        """Gives all that the player sees of a state, and nothing else."""
        if self.is_open(data):
            return without_chance(data)
        draft = self.blanked(data, seat)
        draft[self._parts.size :] = self._no_locals
        # The digests were made of the true pieces, so a guess at them could be checked.
        draft[slots.POSITIONS] = draft[slots.REPETITIONS] = draft[slots.PREFERENCE] = 0
        draft[slots.NEXT_MOVER] = NOWHERE
        if draft[slots.RESTING_AT] in self.secret_nodes and draft[slots.ASKED] != seat:
            draft[slots.RESTING_AT] = min(self.secret_nodes)
            draft[slots.CURRENT_MOVE] = min(0, draft[slots.CURRENT_MOVE])
        if self._parts.pools is not None and not self._are_looks_public:
            self._without_others_looks(draft, seat, self._parts.pools)
        return tuple(draft)

    def _without_others_looks(self, draft: Draft, seat: int, pools: int) -> None:
        parts = self._parts
        draft[pools : pools + parts.cell_count] = [0] * parts.cell_count
        for other, slot in enumerate(parts.per_player(parts.unseen)):
            if other != seat:
                draft[slot] = draft[slots.FACE_DOWN]
                for first in parts.glimpses.values():
                    draft[first + other] = 0


def without_chance(data: Data) -> Data:
    return (*data[: slots.GENERATOR], 0, *data[slots.GENERATOR + 1 :])

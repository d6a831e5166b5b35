"""Counts and picks the steps of a chain without listing them.

    move go:
        choose a in 1..2
        choose b in a..3

Only `a` needs a loop. Each of its members gives a *bunch* of steps, as large as the sequence of `b`: 3 and then 2, so
there are 5. To pick step 3, counted from 0, it skips the first bunch and takes member 0 of the second: `a` and `b` are
2. A move with one choice from a set needs no loop at all, only a count of bits.
If the chain is not exact, the count is an upper bound.
"""

from collections.abc import Callable, Sequence

import attrs

from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import NUMBER, Members, Shape
from _rulespec.engines.native.emit import masks, memos, move_generation, sequences, texts
from _rulespec.engines.native.emit.apply_step import entry_of_move
from _rulespec.engines.native.emit.chains import Chain, Item, chain_of_move, opening_of
from _rulespec.engines.native.emit.expressions import integer, value
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.storage import AnyOf, Targets, Value, as_int, is_known
from _rulespec.engines.native.llvm.builder import Abandoned
from _rulespec.engines.native.llvm.integers import Int, Register, bits_of, less, resized, select, shifted, truth, union
from _rulespec.engines.step_text import is_legible
from rulespec.program import code
from rulespec.program.operations import Op
from rulespec.program.slots import LOOKING_AHEAD, MOVER
from rulespec.program.types import CELL
from rulespec.stack import deep


@attrs.frozen
class Bunch:
    """Some steps that share all but their last choice or two. `nth` gives the locals of one of them."""

    size: Int
    is_inhabited: Callable[[], Int]
    nth: Callable[[Int], Frame]


@deep
def _bunches(frame: Frame, items: tuple[Item, ...], use: Callable[[Bunch], None], one_by_one: bool = False) -> None:
    """Writes the loops over the items, and hands each bunch to `use`. With `one_by_one`, a bunch is one step."""
    if not items:
        use(Bunch(1, lambda: True, lambda _: frame))
        return
    item, later = items[0], items[1:]
    if isinstance(item, code.Assign):
        _bunches(frame.binding({item.var: value(frame, item.value)}), later, use, one_by_one)
        return
    if isinstance(item, code.Require):
        holds = truth(integer(frame, item.condition))
        frame.function.either(holds, lambda: _bunches(frame, later, use, one_by_one), lambda: None)
        return
    sequence, element = _sequence_of(frame, item), frame.job.shapes[item.var]
    if not isinstance(sequence, Members) or item in frame.job.wide_choices:
        frame.function.stop_if(less(sequences.length(sequence), 0))
        frame.spend(workspace.TRIES, sequences.length(sequence))
    if not later and not one_by_one:

        def nth(index: Int) -> Frame:
            return frame.binding({item.var: sequences.item(frame, sequence, index, element)})

        use(Bunch(sequences.length(sequence), lambda: sequences.is_inhabited(sequence), nth))
    elif not one_by_one and (bunch := frame.function.attempt(lambda: _setwise(frame, item, sequence, later))):
        if item in frame.job.wide_choices:
            frame.spend(workspace.TRIES, bunch.size)
        use(bunch)
    else:
        sequence = frame.function.attempt(lambda: _with_targets(frame, item, sequence, later)) or sequence

        def one(member: Value) -> None:
            if sum(isinstance(other, code.Choose) for other in later) > 1:
                frame.spend(workspace.TRIES)
            _bunches(frame.binding({item.var: member}), later, use, one_by_one)

        sequences.each(frame, sequence, element, one)


def _sequence_of(frame: Frame, choose: code.Choose) -> Value:
    match choose.sequence:
        case code.Apply(op=Op.MEMBERS, arguments=[mask]) if choose in frame.job.foreseen:
            return Members(memos.kept(frame, mask, lambda: integer(frame, mask)))
    return value(frame, choose.sequence)


def _after(frame: Frame, first: code.Choose, origin: Value, between: Sequence[Item]) -> Frame:
    frame = frame.binding({first.var: origin})
    for item in between:
        if not isinstance(item, code.Assign):
            raise Abandoned
        frame = frame.binding({item.var: value(frame, item.value)})
    return frame


def _targets(frame: Frame, first: code.Choose, origins: Value, later: Sequence[Item]) -> Targets:
    """Works out the last choice for all members of the first, as `setwise_moves` explains, or raises Abandoned."""
    match origins, later:
        case Members(cells), [*between, code.Choose(sequence=code.Apply(op=Op.MEMBERS, arguments=[mask]))]:
            targets = value(_after(frame, first, AnyOf(cells), between), mask) if first.type == CELL else None
            if isinstance(targets, Targets) and targets.by_offset:
                return targets
    raise Abandoned


def _with_targets(frame: Frame, first: code.Choose, origins: Value, later: tuple[Item, ...]) -> Value:
    """Keeps the members of a choice that leave something for the next, if that can be found for all at once."""
    second = next((at for at, item in enumerate(later) if isinstance(item, code.Choose)), 0)
    by_offset = _targets(frame, first, origins, later[: second + 1]).by_offset
    if not isinstance(origins, Members) or len(by_offset) > sequences.LONGEST_UNROLLED or frame.job.module.is_for_lanes:
        raise Abandoned
    bits = max(map(bits_of, (origins.mask, *by_offset.values())))
    return Members(origins.mask & union(shifted(resized(it, bits), -offset) for offset, it in by_offset.items()))


def _setwise(frame: Frame, first: code.Choose, origins: Value, later: tuple[Item, ...]) -> Bunch:
    """Makes one bunch of two choices. Raises Abandoned if they are not of that kind."""
    targets, (*between, second) = _targets(frame, first, origins, later), later
    assert isinstance(second, code.Choose) and isinstance(second.sequence, code.Apply)
    [mask] = second.sequence.arguments
    sets = tuple(targets.by_offset.values())
    distances = tuple(targets.by_offset)
    totals: list[Int] = [0]
    for reached in sets:
        totals.append(totals[-1] + masks.count(reached))

    def nth(index: Int) -> Frame:
        are_earlier = [less(index, total) for total in totals[1:-1]]

        def picked(items: tuple[Int, ...], shape: Shape) -> Int:
            if items[sequences.LONGEST_SELECTED :] and (is_known(items) or not frame.job.module.is_for_lanes):
                return as_int(sequences.item(frame, items, len(are_earlier) - sum(are_earlier), shape))
            found = items[0]
            for is_earlier, item in zip(are_earlier, items[1:], strict=True):
                found = select(is_earlier, found, item)
            return found

        within = index - picked(tuple(totals[:-1]), NUMBER)
        target = masks.nth(frame.function, picked(sets, frame.job.shapes[mask]), within)
        origin = target - picked(distances, NUMBER)
        return _after(frame, first, origin, between).binding({second.var: target})

    return Bunch(totals[-1], lambda: truth(union(sets)), nth)


class Steps:
    """The steps of a chain, counted. Where they are one bunch, picking from them works nothing out again."""

    def __init__(self, frame: Frame, chain: Chain) -> None:
        self._frame, self._items = frame, chain.items
        self.bunch: Bunch | None = None
        total, depth = frame.function.mutable(), frame.function.depth

        def add(bunch: Bunch) -> None:
            total.add(bunch.size)
            self.bunch = bunch if frame.function.depth == depth else None

        _bunches(frame, chain.items, add)
        self.count: Int = total.value

    def pick(self, index: Int, take: Callable[[Frame], None]) -> None:
        """Hands the locals of that step to `take`. There must be that many steps."""
        if self.bunch:
            take(self.bunch.nth(index))
            return
        function = self._frame.function
        left, picked = function.mutable(index), function.fresh()

        def use(bunch: Bunch) -> None:
            with function.when(less(left.value, bunch.size)):
                take(bunch.nth(left.value))
                function.jump(picked)
            left.add(0 - bunch.size)

        _bunches(self._frame, self._items, use)
        function.stop_if(True)
        function.begin(picked)


def each(frame: Frame, chain: Chain, take: Callable[[Frame], None]) -> None:
    _bunches(frame, chain.items, lambda bunch: take(bunch.nth(0)), one_by_one=True)


def jump_if_refused(chosen: Frame, trial: tuple[Item, ...], refused: str) -> None:
    passed = chosen.function.fresh()
    _bunches(chosen, trial, lambda _: chosen.function.jump(passed))
    chosen.function.jump(refused)
    chosen.function.begin(passed)


def each_as_written(
    frame: Frame, chain: Chain, take: Callable[[Frame, Callable[[], Int]], None], counted: Steps | None = None
) -> None:
    """Is `each`, and works out the labels on the way. `take` also gets what writes the digest of the step's text.

    Steps that have been `counted` as one bunch are not worked out again.
    """
    items, parts = list[Item](), list[tuple[code.Wording, list[code.Var]]]()
    whole_text = None
    for part in chain.in_full:
        if isinstance(part, code.Label):
            values = [code.Assign(code.Var("written"), expression) for expression in part.values]
            items += values
            if part.of_choice:
                parts[-1] = part.wording, [each.var for each in values]
            else:
                whole_text = [(part.wording, [each.var for each in values])]
        else:
            items.append(part)
            parts += [((part.type,), [part.var])] if isinstance(part, code.Choose) else []

    def digest_of(chosen: Frame) -> Int:
        if len(whole := whole_text or parts) == 1 and is_legible(frame.job.program, whole[0][0]):
            return texts.of_values(map(chosen.local, whole[0][1]))
        digest: Int = 0
        for wording, variables in whole:
            digest = texts.with_wording(chosen, digest, wording, map(chosen.local, variables))
        return digest

    def go_on(frame: Frame, left: list[Item]) -> None:
        _bunches(frame, tuple(left), lambda it: take(it.nth(0), lambda: digest_of(it.nth(0))), one_by_one=True)

    if counted and counted.bunch and len(chain.choices) == 1 and tuple(items[: len(chain.items)]) == chain.items:
        with frame.function.counting(0, counted.bunch.size) as index, frame.repeated():
            go_on(counted.bunch.nth(index), items[len(chain.items) :])
    else:
        go_on(frame, items)


def may_have_steps(frame: Frame, move: int, player: Int) -> Int:
    """Tells whether anything gets through the straight line that a move begins with. If not, it need not be listed."""
    function, items = frame.function, opening_of(frame.job, move)
    inner = as_player(frame, move, player)
    return function.jumps_out(lambda out: _bunches(inner, items, lambda it: function.jump_if(it.is_inhabited(), out)))


def list_unchained(frame: Frame, moves: Sequence[int]) -> Int:
    """Adds a record of each step of moves that have no chain, and gives how many."""
    found = frame.function.mutable()
    for move in moves:
        with frame.function.when(may_have_steps(frame, move, frame[MOVER] if frame.mover is None else frame.mover)):
            found.add(move_generation.list_records(frame, [move]))
    return found.value


def as_player(frame: Frame, move: int, player: Int) -> Frame:
    return attrs.evolve(frame, locals={frame.job.program.moves[move].procedure.parameters[0]: player})


def can_move(frame: Frame, test: code.CanMove, player: Int) -> Int:
    """Tells whether the player has a step of any of those moves."""
    job, known = frame.job, player if isinstance(player, int) else None

    def write(inner: Frame, me: Register) -> None:
        function = inner.function
        for move in test.moves:
            who = me if known is None else known
            if test.is_within_a_move:
                function.give_if(move_generation.how_many(inner, entry_of_move(job, move), 1, who, LOOKING_AHEAD), 1)
            elif (chain := chain_of_move(job, move)) and chain.exact and chain.label_may_fail:
                each_as_written(as_player(inner, move, who), chain, lambda *_: function.give(1))
            elif chain and chain.trial is not None and not chain.label_may_fail:
                items = *chain.items, *chain.trial
                _bunches(as_player(inner, move, who), items, lambda it: function.give_if(it.is_inhabited(), 1))
            else:
                function.give_if(move_generation.how_many(inner, entry_of_move(job, move), 1, who), 1)

    return truth(frame.call(job.function(("can move", test.moves, test.is_within_a_move, known), [64], write), player))

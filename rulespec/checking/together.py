"""Turns that are taken together. Each player makes their choices in turn, and only then is any move carried out.

    move bid:                       move bid:   choose c in hand
        choose c in hand     ->                 if choosing together: sealed(me) = bid, c; else: do sequel(me, c)
        move c -> table             sequel:     move c -> table

So all choose from one state, and the engines see only ordinary turns.
"""

import attrs

from rulespec.checking.context import Checker, Context, Local
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.flow import block_reads
from rulespec.lowering.outcomes import still_playing
from rulespec.lowering.statements import ensure, held, procedure, store, when
from rulespec.program import code
from rulespec.program.code import Block, Const, Expr, Mark, Statement, Traits, Var
from rulespec.program.components import Field
from rulespec.program.probes import is_probe
from rulespec.program.slots import CURRENT_MOVE, MOVER
from rulespec.program.types import NUMBER, SINGLES, STEPS, Type
from rulespec.syntax import tree

# What a state can hold for each player.
STORABLE = (*SINGLES, "number", "truth", "set")


def as_meant(checker: Checker, turn: tree.Turn) -> tree.Turn:
    """Reads `turn together` as any move together, unless a move has that name."""
    is_bare = [name.text for name in turn.moves] == ["together"] and "together" not in checker.move_names
    return tree.Turn(turn.span, (), True) if is_bare and not turn.is_together else turn


def plays(checker: Checker, move: str) -> bool:
    """Tells whether any turn plays that move together."""
    turns = (as_meant(checker, each) for each in checker.spec.statements() if isinstance(each, tree.Turn))
    return any(turn.is_together and (not turn.moves or move in (it.text for it in turn.moves)) for turn in turns)


class Seal:
    """Parts a move where its first step has been chosen, as that is being lowered."""

    def __init__(self, context: Context, name: tree.Name) -> None:
        self._context, self._name, self._me = context, name, context.me
        self._at: int | None = None
        self._opening: tree.Statement | None = None
        # By the sequel's own local: the one of the first step that it takes over, and its declaration.
        self._carried: dict[Var, tuple[Var, Local]] = {}

    def comes_before(self, statement: tree.Statement) -> bool:
        """Tells whether this is the first statement that does more than choose."""

        def only_chooses(each: tree.Statement) -> bool:
            sets_a_local = isinstance(each, tree.Set) and each.target.span.text in self._context.bound_somewhere
            return sets_a_local or isinstance(each, tree.Choose | tree.Let | tree.Require | tree.Seldom | tree.If)

        self._opening = statement if self._at is None else self._opening
        return self._at is None and not all(map(only_chooses, tree.walk((statement,))))

    def close(self, block: list[Statement], locals_: dict[str, Local]) -> None:
        """Ends the first step. From here on, `me` and each local are the sequel's own."""
        self._at, self._context.me = len(block), Var("me", certain=True)
        for local in locals_.values():
            if len(read := local.code.free) == 1 and not local.given:
                [old] = read
                new = Var(old.name)
                self._carried[new] = old, attrs.evolve(local)
                local.code = new if local.code is old else build.let(old, new, local.code)

    def around(self, block: list[Statement]) -> list[Statement]:
        """Gives the whole move, and notes its sequel."""
        checker, components = self._context.checker, self._context.components
        if self._at is None:
            self.close(block, {})
        choices, rest = block[: self._at], block[self._at :]
        with checker.report.collecting():
            self._check(rest)
        if components.together is None:
            components.together = components.allocate(1)
            self._field("move", NUMBER)
        read, me = block_reads(rest), self._context.me
        carried = {new: pair for new, pair in self._carried.items() if new in read}
        fields = [self._field(f"{self._name.text} {new.name}", self._type_of(*pair)) for new, pair in carried.items()]
        assert isinstance(me, Var)
        passed = {new: Var(new.name) for new in carried}
        body = [Mark.SEAM, *(code.Assign(new, value) for new, value in passed.items()), *rest]
        sequel = procedure(self._name.text, [me, *passed.values()], body)

        number, seat = checker.move_names.index(self._name.text), Var("seat", certain=True)
        later = code.Do(sequel, (seat, *(load(field.slot, seat) for field in fields)))
        checker.sequels[number] = procedure(self._name.text, [seat], [later])
        chosen: list[Expr] = [old for old, _ in carried.values()]
        notes = zip([components.sealed[0], *fields], [Const(number + 1), *chosen], strict=True)
        noted = [store(field.slot, value, self._me) for field, value in notes]
        at_once = code.Do(sequel, (self._me, *chosen))
        return [*choices, Mark.SEAM, *when(build.some(load(components.together)), noted, [at_once])]

    def _check(self, rest: list[Statement]) -> None:
        if self._context.is_planned:
            raise mistake(self._name.span, f"`{self._name.text}` is played together, so it cannot be planned")
        first = next((each for each in rest if code.traits_of(each) and not is_probe(each)), Mark.SEAM)
        if self._opening and code.traits_of(first) & Traits.ASKS:
            message = f"`{self._name.text}` is played together, and a choice in here would be made after the others'"
            hint = "make it with a plain `choose` at the top of the move; or if it is to come later, write `new step`"
            raise mistake(self._opening.span, message, hint)

    def _type_of(self, old: Var, local: Local) -> Type:
        """Gives the type to store. A chosen offset is held as its number."""
        if local.type and local.type.kind in STORABLE and local.type.member != Type("nothing"):
            return local.type
        with self._context.checker.report.collecting():
            if local.type and not (local.type == STEPS and local.code is not old):
                message = f"this is {local.type}, which cannot be kept until all have chosen"
                raise mistake(local.span, message, "work it out after the move's first effect, or after a `new step`")
        return NUMBER

    def _field(self, name: str, type: Type) -> Field:
        components = self._context.components
        slot = components.allocate(len(components.players))
        components.sealed.append(Field(f"sealed {name}", type, None, self._name.span, slot=slot, per_player=True))
        return components.sealed[-1]


def turn(checker: Checker, one: code.Turn, opening: Block) -> Block:
    """Lowers `turn ... together`. From the player to move on, all who have a legal step take part."""
    components, block = checker.components, list[Statement]()
    if not set(one.moves) <= checker.sequels.keys():
        # A mistake in one of the moves has been reported.
        return ()
    assert components.together is not None
    count, first = len(components.players), held(load(MOVER), block, "first")

    def in_order(players: Expr, body: Block) -> Statement:
        """Runs the block with each of those players as the mover."""
        offset = Var("offset")
        seat = build.lookup((number % count for number in range(2 * count)), build.add(first, offset))
        return code.Loop(offset, Const(range(count)), when(build.has(players, seat), [store(MOVER, seat), *body]))

    playing, picked = still_playing(components), load(components.sealed[0].slot, load(MOVER))
    able = (
        build.select(build.both(build.has(playing, seat), _can_move(seat, one)), 1 << seat, 0) for seat in range(count)
    )
    sequels = [
        statement
        for move in one.moves
        for statement in when(
            build.equal(picked, move + 1),
            [store(CURRENT_MOVE, move), code.Do(checker.sequels[move], (load(MOVER),)), Mark.TURN_END],
        )
    ]
    nobody = build.fail(one.span, "the game is stuck: nobody has a legal move in this turn, but no `end` holds")
    return (
        *block,
        *([in_order(playing, opening)] if opening else []),
        store(components.together, build.union(*able)),
        *ensure(build.some(load(components.together)), nobody),
        in_order(load(components.together), (attrs.evolve(one, is_sealed=True),)),
        store(components.together, 0),
        code.Emit("opened", one.span),
        Mark.CHANCE,
        in_order(Const((1 << count) - 1), tuple(sequels)),
        store(MOVER, first),
        Mark.TOGETHER_END,
    )


def _can_move(seat: int, turn: code.Turn) -> Expr:
    return code.CanMove(Const(seat), turn.moves, code.STATE.free)

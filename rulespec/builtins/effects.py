"""The statements that change the state and are only keywords and values. Each is a grammar line and an entry here."""

from collections.abc import Callable, Iterator

import attrs

from rulespec.builtins.registry import ANYTHING, Place, documentation_of
from rulespec.diagnostics import Span
from rulespec.errors import each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.expressions import load
from rulespec.lowering.outcomes import next_in_play
from rulespec.lowering.pieces import Pieces, first_empty, parts_of, pooled
from rulespec.lowering.statements import ensure, exclude, for_each, handling, held, include, store
from rulespec.lowering.values import Value
from rulespec.program import code
from rulespec.program.code import Expr, Handled, Statement, Var
from rulespec.program.components import Components
from rulespec.program.operations import Op
from rulespec.program.slots import FACE_DOWN, FILLED, MOVER, NEXT_MOVER, RETIRED
from rulespec.program.types import CELL, CELLS, NOTHING, NUMBER, PLAYER, STEPS, ZONE, Type

Out = list[Statement]
Lower = Callable[..., None]


@attrs.frozen(eq=False, repr=False)
class Site:
    """Where an effect is used. `spans` are those of its operands, and `aspect` what a `show` is limited to."""

    components: Components
    pieces: Pieces
    place: Place
    me: Expr
    span: Span
    spans: tuple[Span, ...]
    aspect: str = ""


@attrs.frozen(eq=False, repr=False)
class Effect:
    """An effect's entry. `lower` takes the site, the block to add its code to, and the operands.

    An operand of type ANYTHING arrives as a Value. Any other is converted, and arrives as code; a cell is never
    `nothing`. It is worked out into a local before anything changes, unless the effect `reads_once`, at its start.
    Only a game with an effect that `hides` keeps track of secrets, and only one that `retires` of who has retired.
    """

    form: str
    parameters: list[Type]
    documentation: str
    lower: Lower
    is_chance: bool = False
    reads_once: bool = False
    hides: bool = False
    retires: bool = False


EFFECTS: dict[str, Effect] = {}


def effect(form: str, parameters: list[Type], **traits: bool) -> Callable[[Lower], None]:
    """Registers a function under the first word of the form. Its docstring is what the reference and editors show."""

    def register(lower: Lower) -> None:
        EFFECTS[form.split()[0]] = Effect(form, parameters, documentation_of(lower), lower, **traits)

    return register


@effect("move CELL -> CELL", [ANYTHING, ANYTHING])
def move(site: Site, out: Out, source: Value, target: Value) -> None:
    """Carries a piece to a cell, in place of what was there. The target may be a zone, for its first empty slot. A set
    of pieces can go to a zone, onto a [stack](#stacks), or [one step in a direction](#moving-a-group).
    """
    is_group = source.type != CELL and values.fits(source.type, CELLS) and source.type != NOTHING
    if target.type == STEPS:
        _step(site, out, held(values.convert(source, CELLS), out), held(target.code, out))
    elif is_group and (target.type == ZONE or (site.components.stacks and target.type == CELL)):
        _carry(site, out, held(values.convert(source, CELLS), out), target)
    elif is_group and target.type == CELLS:
        hint = f"to move them all one step, name only the direction: `move {source.operand} -> east`"
        raise mistake(target.span, "a set of pieces cannot move to a set of cells", hint)
    else:
        _move_one(site, out, source, target)


def _step(site: Site, out: Out, cells: Expr, way: Expr) -> None:
    if site.components.stacks:
        raise mistake(site.span, "pieces that stack cannot move as a group", "move each with `for`, the foremost first")
    several = build.fail(site.spans[1], "a group moves in one direction, and this is ", (STEPS, way))
    out += [*ensure(build.equal(build.count(way), 1), several), *site.pieces.step(cells, way)]


def _carry(site: Site, out: Out, cells: Expr, target: Value) -> None:
    is_zone = target.type == ZONE
    to = attrs.evolve(
        target, code=held(target.code if is_zone else build.something(target.code, target.span, "a cell"), out)
    )
    out += site.pieces.carry(cells, first_empty(to, site.span) if is_zone else to.code, site.span, not is_zone)


def _move_one(site: Site, out: Out, source: Value, target: Value) -> None:
    def cell(value: Value) -> Expr:
        if value is target and value.type == ZONE:
            return first_empty(value, site.span)
        return build.something(values.convert(value, CELL), value.span, "a cell")

    origin, destination = (held(place, out) for place in each((source, target), cell))
    absent = build.fail(site.span, "there is no piece to move: ", (CELL, origin), " is empty")
    out += ensure(build.has(load(FILLED), origin), absent)
    if site.components.stacks:
        out += site.pieces.carry(build.bit(origin), destination, site.span)
        return
    vacated = Var("vacated")
    out.append(code.Assign(vacated, build.difference(build.bit(destination), build.bit(origin))))
    out += [*site.pieces.remove(vacated), site.pieces.swap(origin, destination)]


@effect("deal NUMBER from ZONE to ZONE", [NUMBER, ZONE, ZONE])
def deal(site: Site, out: Out, count: Expr, source: Expr, target: Expr) -> None:
    """Moves the piece in the last filled slot of one zone to the other, that many times."""
    out += ensure(build.negate(build.less(count, 0)), build.fail(site.span, "cannot deal ", (NUMBER, count), " pieces"))
    one: Out = []
    waiting = held(build.intersection(build.item(source, 0), load(FILLED)), one)
    used_up = build.fail(site.span, f"`{site.spans[1].text}` is empty: nothing is left to deal")
    one += ensure(build.some(waiting), used_up)
    slot = held(first_empty(Value(ZONE, target, site.spans[2]), site.span), one)
    one.append(site.pieces.swap(build.apply(Op.HIGHEST, waiting), slot))
    out.append(code.Loop(Var("dealt"), build.apply(Op.COUNTING, 1, count), tuple(one), site.span))


@effect("swap CELL, CELL", [CELL, CELL])
def swap(site: Site, out: Out, one: Expr, other: Expr) -> None:
    """Exchanges two cells' pieces. Either may be empty, and they may be the same."""
    if stacks := site.components.stacks:
        unused = build.difference(stacks.slots, load(FILLED))
        gone = build.fail(site.span, "this was the place of a covered piece, and stacks have changed since")
        out += ensure(build.negate(build.either(build.has(unused, one), build.has(unused, other))), gone)
    out += [site.pieces.swap(one, other), *site.pieces.settle()]


@effect("remove CELLS", [CELLS])
def remove(site: Site, out: Out, cells: Expr) -> None:
    """Takes the pieces there out of the game."""
    out += site.pieces.remove(cells)


@effect("convert CELLS [to PLAYER]", [CELLS, PLAYER])
def convert(site: Site, out: Out, cells: Expr, owner: Expr | None = None) -> None:
    """Gives the pieces there to that player (default `me`; `nothing`: to nobody). Neutral kinds stay as they are."""
    neutral = build.union(*(load(kind.slot) for kind in site.components.kinds.values() if kind.neutral))
    taken = Var("taken")
    out.append(code.Assign(taken, build.difference(build.intersection(cells, load(FILLED)), neutral)))
    out += (exclude(slot, taken) for slot in site.pieces.owners)
    out += site.pieces.give(taken, owner or site.me)


@effect("hide CELLS", [CELLS], hides=True)
def hide(site: Site, out: Out, cells: Expr) -> None:
    """Turns the pieces there face down."""
    out.append(include(FACE_DOWN, build.intersection(cells, load(FILLED))))
    out += handling(site.components, Handled.HIDDEN, cells, span=site.span)


@effect("reveal CELLS", [CELLS])
def reveal(site: Site, out: Out, cells: Expr) -> None:
    """Turns the pieces there face up."""
    if (pools := site.components.pools) is not None:
        secrets = FACE_DOWN, *site.pieces.unseen, *site.pieces.glimpses, site.components.concealed
        out += (exclude(slot, cells) for slot in secrets if slot is not None)
        out += for_each(cells, lambda cell: [store(pools, 0, cell)])


@effect("show CELLS to PLAYERS", [CELLS, ANYTHING])
def show(site: Site, out: Out, cells: Expr, viewers: Value) -> None:
    """Lets a player, or each of a set, look at the pieces there. `show CELLS.colour to p` shows only that attribute, or
    the `kind` or the `owner`.
    """

    def to_one(player: Expr) -> Iterator[Statement]:
        if not site.aspect:
            yield from site.pieces.show(cells, player)
        elif site.pieces.unseen:
            unseen = build.intersection(cells, load(site.pieces.unseen[0], player))
            yield include(site.components.glimpses[site.aspect], unseen, player)
            yield from handling(site.components, Handled.SHOWN, cells, player)

    if viewers.type in (PLAYER, NOTHING):
        out += to_one(held(build.something(viewers.code, viewers.span, "a player"), out))
    else:
        out += for_each(held(values.as_players(viewers), out), to_one)


@effect("shuffle CELLS", [CELLS], is_chance=True)
def shuffle(site: Site, out: Out, cells: Expr) -> None:
    """Permutes the pieces on those cells at random."""
    filled = held(build.intersection(cells, load(FILLED)), out)
    order, size = held(build.members(filled), out), held(build.count(filled), out)
    done, index, other = Var("done"), Var("index"), Var("other")
    one_round = (
        code.Assign(index, build.apply(Op.SUBTRACT, size, done)),
        code.Draw(other, build.add(index, 1), order, site.span),
        site.pieces.swap(build.item(order, index), build.item(order, other)),
    )
    out.append(code.Loop(done, build.apply(Op.COUNTING, 1, build.add(size, -1)), one_round))
    if (pools := site.components.pools) is not None:
        hidden = held(build.intersection(filled, load(FACE_DOWN)), out)
        out += site.pieces.unknown(hidden)
        out += pooled(hidden, pools, site.components.cell_count, site.span)


@effect("forget CELLS", [CELLS])
def forget(site: Site, out: Out, cells: Expr) -> None:
    """Every player forgets the face-down pieces there. They stay where they are."""
    components = site.components
    if (pools := components.pools) is None:
        return
    hidden = held(build.intersection(cells, load(FACE_DOWN)), out)
    out += site.pieces.unknown(hidden)
    # A piece that has been face up has left its pool. In a new one by itself it would be imagined as just what it is,
    # so it joins the unseen pieces round it: those of the board, or of its zone.
    zones = components.zones.values()
    board = components.places | (components.stacks.slots if components.stacks else 0)
    areas = [board, *(part for zone in zones for part in parts_of(components, zone))]

    def has_loose_piece(area: int) -> Expr:
        members = build.members(build.intersection(hidden, area))
        return build.has(build.union_over(members, lambda cell: build.bit(load(pools, cell)), site.span), 0)

    around = build.union(*(build.select(has_loose_piece(area), area, 0) for area in areas))
    unseen = build.union(*map(load, site.pieces.unseen))
    mixed = held(build.union(hidden, build.intersection(around, unseen)), out)
    out += pooled(mixed, pools, components.cell_count, site.span)
    out += handling(components, Handled.FORGOTTEN, hidden, span=site.span)


@effect("next PLAYER", [PLAYER], reads_once=True)
def next_player(site: Site, out: Out, player: Expr) -> None:
    """In a move: who has the next turn. Elsewhere: who is to move, and so `me` outside any `as`, from now."""
    player = build.something(player, site.spans[0], "a player")
    if site.place is Place.MOVE:
        out.append(store(NEXT_MOVER, player))
    else:
        out.append(store(MOVER, next_in_play(site.components, held(player, out), 0)))


@effect("retire PLAYER", [PLAYER], reads_once=True, retires=True)
def retire(site: Site, out: Out, player: Expr) -> None:
    """That player drops out. Turn order, `next` and `after` pass over them; `players` still holds them."""
    out.append(include(RETIRED, build.bit(build.something(player, site.spans[0], "a player"))))
    if site.place is not Place.MOVE:
        out.append(store(MOVER, next_in_play(site.components, load(MOVER), 0)))

"""Plain values, players, and the course of the game."""

from rulespec.builtins.registry import ANYTHING, LOOKING, MOVE, Place, Site, builtin
from rulespec.diagnostics import counted
from rulespec.lowering import expressions as build
from rulespec.lowering import outcomes
from rulespec.lowering.values import Value, as_mask, convert
from rulespec.program import code
from rulespec.program.code import STATE, Const, Expr
from rulespec.program.operations import Op
from rulespec.program.schema import Schema, Use
from rulespec.program.slots import CURRENT_MOVE, LOOKING_AHEAD, POSITIONS, REPETITIONS, TURNS, WINNERS
from rulespec.program.types import NOTHING, NUMBER, PLAYER, PLAYERS, STEPS, TRUTH

IN_INVARIANTS = frozenset({Place.INVARIANT, Place.FINAL, Place.TOLD}), "it belongs in an invariant"
ONCE_OVER = frozenset({Place.FINAL, Place.EXAMPLE}), "it belongs in an example or an `at end` invariant"
IN_PLAY = frozenset(Place) - {Place.CONSTANT, Place.HOLES, Place.START}, "no piece has been placed yet"
IN_RULES = frozenset(Place) - {Place.START, *LOOKING}, "no piece has been placed yet"

builtin("true", [], TRUTH, "Yes.")(lambda site: Const(True))
builtin("false", [], TRUTH, "No.")(lambda site: Const(False))
builtin("nothing", [], NOTHING, "No cell, no player or no enum value.")(lambda site: build.NONE)
builtin("me", [], PLAYER, "The player whose rules are running.")(lambda site: site.me)
builtin("players", [], PLAYERS, "All the players.")(lambda site: outcomes.everybody(site.components))


@builtin("opponent", [], PLAYER)
def opponent(site: Site) -> Expr:
    """The other player, in a game for two."""
    count = len(site.components.players)
    if count != 2:
        message = f"`opponent` needs a game for two, and this one has {counted(count, 'player')}"
        site.refuse(message, "use `after(me)`, `players - {me}` or `theirs`")
    return outcomes.seats_after(site.components, site.me)


@builtin("after(p)", [PLAYER], PLAYER)
def after(site: Site, player: Expr) -> Expr:
    """The next player in seat order who has not retired."""
    return outcomes.next_in_play(site.components, build.something(player, site.span, "a player"))


@builtin("playing", [], PLAYERS)
def playing(site: Site) -> Expr:
    """The players who have not retired."""
    return outcomes.still_playing(site.components)


@builtin("team[(p)]", [PLAYER], PLAYERS, applies=lambda components: components.has_teams)
def team(site: Site, player: Expr | None = None) -> Expr:
    """The [team](#teams-and-payoffs) of `me`, or of `p`, that player included."""
    member = build.something(player, site.span, "a player") if player else site.me
    return outcomes.with_teammates(build.bit(member), site.teams())


@builtin("repetitions", [], NUMBER)
def repetitions(site: Site) -> Expr:
    """How often the position after the last turn has stood, that time included: the same pieces, player to move and
    vars, `clock` vars aside.
    """
    site.keep_positions(Use.REPETITION)
    return build.load(REPETITIONS)


@builtin("board_repetitions", [], NUMBER, where=IN_PLAY)
def board_repetitions(site: Site) -> Expr:
    """How often the pieces have lain just as they do now, at the start or after a turn, whoever was to move. After a
    move's effects, `require board_repetitions == 0` is Go's superko.
    """
    site.keep_positions(Use.LAYOUT)
    return build.apply(Op.OCCURRENCES, *map(build.load, (POSITIONS, *Schema(site.components).slots_for(Use.LAYOUT))))


@builtin("turns", [], NUMBER)
def turns(site: Site) -> Expr:
    """How many turns are finished."""
    site.note_that_turns_are_read()
    return build.load(TURNS)


@builtin("can_move(p[, move, ...])", [PLAYER, MOVE], TRUTH, where=IN_RULES)
def can_move(site: Site, player: Expr, *moves: int) -> Expr:
    """Whether `p` could play any move but a fallback, or one of those named, even if another is forced. Within a
    move, it looks at the board as it is then, and takes any `can_move` in the moves that it tries to be true.
    """
    player = build.something(player, site.span, "a player")
    test = code.CanMove(player, moves or site.ordinary_moves(), player.free | STATE.free, site.is_within_a_move())
    return build.either(build.equal(build.load(CURRENT_MOVE), LOOKING_AHEAD), test) if test.is_within_a_move else test


@builtin("before(EXPR)", [ANYTHING], ANYTHING, where=IN_INVARIANTS)
def before(site: Site, value: Value) -> Value:
    """In invariants: the value as the turn began. In a `told`: before the step."""
    earlier = code.Before(value.code, value.code.free) if STATE in value.code.free else value.code
    return Value(value.type, earlier, site.span)


@builtin("change(EXPR)", [ANYTHING], ANYTHING, where=IN_INVARIANTS)
def change(site: Site, value: Value) -> Value:
    """In the same places: the value now, less the value then. Of a set, the members that it gained."""
    if value.type == STEPS or (value.type.member and value.type.kind != "list"):
        now = as_mask(value)
        return Value(now.type, build.difference(now.code, before(site, now).code), site.span)
    gain = build.apply(Op.SUBTRACT, convert(value, NUMBER), before(site, value).code, span=site.span)
    return Value(NUMBER, gain, site.span)


@builtin("over", [], TRUTH, where=ONCE_OVER)
def over(site: Site) -> Expr:
    """In examples and `at end` invariants: whether the game is over."""
    return outcomes.is_over()


@builtin("winner", [], PLAYER, where=ONCE_OVER)
def winner(site: Site) -> Expr:
    """In the same places: who won alone, or else `nothing`."""
    winners = build.load(WINNERS)
    return build.select(build.equal(build.count(winners), 1), build.apply(Op.LOWEST, winners), build.NONE)


@builtin("score(p)", [PLAYER], NUMBER, where=ONCE_OVER)
def score(site: Site, player: Expr) -> Expr:
    """In the same places: the first term of that player's score."""
    return site.score_of(build.something(player, site.span, "a player"))

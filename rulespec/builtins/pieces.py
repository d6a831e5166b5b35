"""Where the pieces are."""

from collections.abc import Iterable

from rulespec.builtins.registry import Site, builtin
from rulespec.lowering import expressions as build
from rulespec.lowering import outcomes
from rulespec.lowering.expressions import load
from rulespec.lowering.values import Value, uncovered
from rulespec.program.code import Expr
from rulespec.program.slots import FACE_DOWN, FILLED
from rulespec.program.types import CELL, CELLS, KIND, PLAYER


def _owned(site: Site) -> Expr:
    return build.union(*map(load, site.components.per_player(site.components.owners)))


def _places(site: Site) -> int:
    return site.grid.cells | site.components.places


def _on_top(site: Site, pieces: Expr) -> Value:
    return uncovered(site.components, pieces, site.span)


@builtin("empty", [], CELLS)
def empty(site: Site) -> Expr:
    """The cells of the board with no piece, and its edges and corners with none."""
    return build.difference(_places(site), load(FILLED))


@builtin("occupied", [], CELLS)
def occupied(site: Site) -> Expr:
    """Those that have a piece."""
    return build.intersection(_places(site), load(FILLED))


@builtin("mine", [], CELLS)
def mine(site: Site) -> Value:
    """The cells and slots with a piece of `me`."""
    return _on_top(site, load(site.components.owners, site.me))


@builtin("theirs", [], CELLS)
def theirs(site: Site) -> Value:
    """The cells and slots with a piece of any other player."""
    if len(site.components.players) == 2:
        return _on_top(site, load(site.components.owners, outcomes.seats_after(site.components, site.me)))
    return _on_top(site, build.difference(_owned(site), load(site.components.owners, site.me)))


@builtin("pieces(p)", [PLAYER], CELLS)
def pieces(site: Site, player: Expr) -> Value:
    """The cells and slots with a piece of `p`; of `nothing`, the unowned ones."""
    unowned, owners = build.difference(load(FILLED), _owned(site)), site.components.owners
    return _on_top(site, build.share(player, lambda p: build.select(build.is_nothing(p), unowned, load(owners, p))))


@builtin("face_up", [], CELLS)
def face_up(site: Site) -> Value:
    """The cells and slots with a piece lying face up."""
    return _on_top(site, build.difference(load(FILLED), load(FACE_DOWN)))


@builtin("face_down", [], CELLS)
def face_down(site: Site) -> Value:
    """The cells and slots with a piece lying face down."""
    return _on_top(site, load(FACE_DOWN))


def _first_holding(slots: Iterable[int], cell: Expr, site: Site) -> Expr:
    """Finds which of those masks has the cell, or `nothing`."""

    def index_of(here: Expr) -> Expr:
        found: Expr = build.NONE
        for index, slot in enumerate(slots):
            found = build.select(build.has(load(slot), here), index, found)
        return found

    return build.share(build.something(cell, site.span, "a cell"), index_of)


@builtin("c.owner", [CELL], PLAYER)
def owner(site: Site, cell: Expr) -> Expr:
    """Who owns the piece on `c`: `nothing` if it is unowned or there is none."""
    return _first_holding(site.components.per_player(site.components.owners), cell, site)


@builtin("c.kind", [CELL], KIND)
def kind_on(site: Site, cell: Expr) -> Expr:
    """The kind of the piece on `c`, or `nothing`."""
    return _first_holding((kind.slot for kind in site.components.kinds.values()), cell, site)


@builtin("kind(NAME)", [KIND], KIND)
def kind_itself(site: Site, kind: Expr) -> Expr:
    """That kind as a value, to pass to a rule or keep in a var."""
    return kind

"""What a game can hide, and the room that its states need for that."""

from collections.abc import Iterator

from rulespec.builtins.effects import EFFECTS
from rulespec.checking.context import Checker, Context
from rulespec.diagnostics import Span
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.statements import include, when
from rulespec.program.code import Expr, Statement
from rulespec.program.slots import FACE_DOWN
from rulespec.program.types import CELL, CELLS
from rulespec.syntax import tree


def _manners(checker: Checker) -> set[str]:
    return {each.manner for each in checker.spec.statements() if isinstance(each, tree.Mannered)}


def make_room(checker: Checker) -> None:
    """Allocates the masks that say who has seen what, if the game can hide a piece."""
    components, manners, seats = checker.components, _manners(checker), len(checker.components.players)
    if not (manners & {"face down", "unseen"} or any(EFFECTS[keyword].hides for keyword in checker.spec.effects())):
        return
    components.unseen, components.pools = components.allocate(seats), components.allocate(components.cell_count)
    if "unseen" in manners:
        components.concealed = components.allocate(1)
    aspects = (without_aspect(checker, each)[1] for each in checker.spec.statements() if isinstance(each, tree.Effect))
    components.glimpses = {aspect: components.allocate(seats) for aspect in dict.fromkeys(aspects) if aspect}


def without_aspect(checker: Checker, effect: tree.Effect) -> tuple[tuple[tree.Expression, ...], str]:
    """Parts `show hand.colour to p` into its operands and the aspect, as `Schema.aspects` names it."""
    subject = effect.operands[0]
    if effect.keyword == "show" and isinstance(subject, tree.Member):
        name, operands = subject.name.text, (subject.subject, *effect.operands[1:])
        attribute = checker.components.attributes.get(name)
        # An attribute that holds cells says which pieces to show.
        if attribute and attribute.type not in (CELL, CELLS):
            return operands, f".{name}"
        if not attribute and name in ("kind", "owner"):
            return operands, name
    return effect.operands, ""


def laid_down(context: Context, place: tree.Place, cells: Expr, owner: Expr) -> Iterator[Statement]:
    """Hides pieces that have just been placed from all but their owner, if the statement says so."""
    components, pieces = context.components, context.checker.pieces
    if not place.manner:
        return
    if place.manner == "unseen":
        if components.stacks:
            raise mistake(place.span, "on a stacking board a height would give an unseen piece away", "use `face down`")
        assert components.concealed is not None
        yield include(components.concealed, cells)
    yield from (include(FACE_DOWN, cells), *pieces.unknown(cells))
    yield from when(build.is_nothing(owner), (), pieces.show(cells, owner))


def has_private_facts(checker: Checker) -> bool:
    components, manners = checker.components, _manners(checker) & {"secretly", "unseen"}
    has_private_words = any(isinstance(each, tree.Tell) for each in checker.spec.statements())
    has_secret_vars = any(field.is_secret for field in components.variables.values())
    return bool(has_private_words or has_secret_vars or components.glimpses or manners)


def meant(checker: Checker) -> frozenset[Span]:
    statements = (each for each in checker.spec.statements() if isinstance(each, tree.Mannered))
    return frozenset(each.span for each in statements if each.manner == "openly")

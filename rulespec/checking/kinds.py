"""Kinds of piece: their attributes, letters and looks."""

import attrs

from rulespec import limits
from rulespec.builtins.registry import Place
from rulespec.checking import expressions, fields, names, secrets
from rulespec.checking.context import Checker, Local
from rulespec.diagnostics import counted
from rulespec.errors import already_reported, mistake
from rulespec.lowering import expressions as build
from rulespec.program import code
from rulespec.program.components import Field, Kind
from rulespec.program.slots import KINDS
from rulespec.syntax import tree

# Position text gives these a meaning.
NOT_LETTERS = "/()"
Shown = tuple[code.Wording, code.Function]


def check_kinds(checker: Checker) -> None:
    components = checker.components
    pieces = [d.declaration for d in checker.declared_kinds if isinstance(d.declaration, tree.Piece)]
    if len(pieces) > limits.KINDS:
        with checker.report.collecting():
            raise mistake(pieces[limits.KINDS].span, f"a game has at most {limits.KINDS} kinds of piece")
        raise already_reported()
    spellings = names.spellings(checker, [(piece.name, piece.spelling) for piece in pieces])
    for index, piece in enumerate(pieces):
        attributes = _attributes(checker, piece)
        kind = Kind(piece.name.text, KINDS + index, piece.neutral, attributes, "", piece.span, spellings[index])
        with checker.report.collecting():
            kind = attrs.evolve(kind, letters=_letters(checker, piece))
        with checker.report.collecting():
            kind = attrs.evolve(kind, shown=_shown(checker, piece, attributes))
        components.kinds[kind.name] = kind
    secrets.make_room(checker)
    checker.has_kinds = True


def _attributes(checker: Checker, piece: tree.Piece) -> dict[str, Field]:
    """Kinds that have an attribute of one name share its type and its array."""
    components = checker.components
    attributes: dict[str, Field] = {}
    for declaration in piece.attributes:
        name = declaration.name
        with checker.report.collecting():
            if name.text in attributes:
                raise mistake(name.span, f"`{piece.name.text}` already has an attribute `{name.text}`")
            names.refuse_cell_name(checker, name)
            if name.text in ("row", "column", "owner"):
                checker.report.warn(name.span, f"this hides the built-in `.{name.text}` of every cell", "rename it")
            field = fields.attribute(checker, declaration)
            if name.text not in components.attributes:
                components.attributes[name.text] = attrs.evolve(field, slot=components.allocate(components.cell_count))
            first = components.attributes[name.text]
            if first.type != field.type:
                message = f"`{name.text}` is {field.type} here, but {first.type} on another kind"
                raise mistake(name.span, message, "rename one of them", [(first.span, "the other is here")])
            attributes[name.text] = attrs.evolve(field, slot=first.slot)
            continue
        checker.broken_attributes.add(name.text)
    return attributes


def _letters(checker: Checker, piece: tree.Piece) -> str:
    if piece.letters is None:
        return ""
    letters, span, kinds = piece.letters.value, piece.letters.span, checker.components.kinds.values()
    players = checker.spec.single("players")
    assert players and isinstance(players.declaration, tree.Players)
    checker.report.reads(players.declaration.span)
    wanted = 1 if piece.neutral else len(players.declaration.seats)
    if len(letters) != wanted:
        reason = "a neutral kind has one" if piece.neutral else f"it needs one for each of {counted(wanted, 'player')}"
        hint = "" if piece.neutral else 'give them in seat order, like `letters "xo"` for two'
        hint += "; only if it is never anybody's own, write `neutral piece`" if len(letters) == 1 else ""
        raise mistake(span, f"`{piece.name.text}` has {counted(len(letters), 'letter')}, but {reason}", hint)
    not_letters = NOT_LETTERS + "[]" * bool(checker.components.stacks)
    for index, letter in enumerate(letters):
        if letter.isdigit() or letter.isspace() or not letter.isprintable() or letter in not_letters:
            hint = "position text uses digits, spaces, `/` and round brackets" + ", and for stacks `[]`" * (
                letter in "[]"
            )
            raise mistake(span, f"`{letter}` cannot be one of a piece's letters", hint)
        others = [(other.span, "it is used here") for other in kinds if letter in other.letters]
        if others or letter in letters[:index]:
            hint = "each kind and player needs its own letters"
            raise mistake(span, f"the letter `{letter}` is used twice", hint, others)
    return letters[: len(checker.components.players)]


def _shown(checker: Checker, piece: tree.Piece, attributes: dict[str, Field]) -> Shown | None:
    if piece.shown is None:
        return None
    context = checker.context(Place.CONSTANT)
    parameters = {name: code.Var(name) for name in attributes}
    for declaration in piece.attributes:
        field = attributes.get(declaration.name.text)
        var = parameters.get(declaration.name.text, build.ZERO)
        context.locals[declaration.name.text] = Local(field.type if field else None, var, declaration.name.span)
    wording, shown = expressions.template(context, piece.shown)
    if code.free_in(*shown) - set(parameters.values()):
        raise mistake(piece.shown.span, "`shown` can read only the piece's own attributes, and constants")
    return wording, code.Function(tuple(parameters.values()), build.pack(*shown), piece.shown.span)

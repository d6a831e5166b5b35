"""The declarations of what is in the box, in the order that they can depend on each other."""

import attrs

from rulespec import limits, syntax
from rulespec.builtins.registry import Place
from rulespec.checking import expressions, fields, names
from rulespec.checking.context import Checker, Local
from rulespec.checking.reporting import already_reported, each
from rulespec.diagnostics import counted, did_you_mean, listed, shortened
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.evaluation import Evaluator
from rulespec.program import code
from rulespec.program.components import Field, Kind, Player, Zone
from rulespec.program.grid import Grid
from rulespec.program.offsets import COMPASS
from rulespec.program.types import CELLS

USUAL_FACINGS = ("north", "south", "east", "west")
# Position text gives these a meaning.
NOT_LETTERS = "/()"


def check_components(checker: Checker) -> None:
    """Raises if one that everything else rests on is wrong."""
    names.declare_names(checker)
    for stage in (_players, _enums, _board, _zones):
        with checker.report.collecting():
            stage(checker)
            continue
        raise already_reported()
    _options(checker)
    _kinds(checker)
    for entry in checker.names.values():
        if entry.keyword == "var":
            with checker.report.collecting():
                fields.variable(checker, entry, entry.name.span)
    for definition in checker.rulebook.declared("var"):
        entry = checker.names[definition.declaration.name.text]
        if entry.definition is definition and entry.name.text in checker.starting_values:
            checker.components.variables[entry.name.text] = fields.variable(checker, entry, entry.name.span)


def _players(checker: Checker) -> None:
    definition = checker.rulebook.single("players")
    if definition is None or not isinstance(definition.declaration, syntax.Players):
        raise mistake(checker.rulebook.header, "this game has no players", "add a line like `players red, blue`")
    seats = definition.declaration.seats
    if len(seats) > limits.PLAYERS:
        raise mistake(seats[limits.PLAYERS][0].span, f"a game has at most {limits.PLAYERS} players")
    players: list[Player] = []
    for index, (name, spelling, facing) in enumerate(seats):
        direction = facing.text if facing else USUAL_FACINGS[index % len(USUAL_FACINGS)]
        with checker.report.collecting():
            if facing and direction not in COMPASS:
                hint = did_you_mean(direction, COMPASS, "write `north`, `east`, `south` or `west`")
                raise mistake(facing.span, f"`{direction}` is not a compass direction", hint)
            if spelling and (spelling.value.split() != [spelling.value] or not spelling.value.isprintable()):
                raise mistake(spelling.span, "a player's spelling in position text is one word")
            taken = [seat[1].value if seat[1] else seat[0].text for seat in seats if seat[0] is not name]
            if spelling and spelling.value in taken:
                raise mistake(spelling.span, f"two players are spelled `{spelling.value}` in position text")
        heading = COMPASS.index(direction) if direction in COMPASS else 0
        players.append(Player(name.text, spelling.value if spelling else name.text, heading))
    checker.components.players = tuple(players)
    checker.components.owners = checker.components.allocate(len(players))


def _enums(checker: Checker) -> None:
    for definition in checker.rulebook.declared("enum"):
        parts = [part.declaration for part in definition.parts()]
        members = [name for part in parts if isinstance(part, syntax.Enum) for name in part.values]
        if len(members) > limits.ENUM_VALUES:
            raise mistake(members[limits.ENUM_VALUES].span, f"an enum has at most {limits.ENUM_VALUES} values")
        checker.components.enums[parts[0].name.text] = tuple(name.text for name in members)


def _size(checker: Checker, expression: syntax.Expression, most: int, what: str) -> int:
    size = expressions.constant_number(checker.context(Place.CONSTANT), expression)
    if not 1 <= size <= most:
        raise mistake(expression.span, f"{what} 1 to {most:,}, not {size}")
    return size


def _board(checker: Checker) -> None:
    definition = checker.rulebook.single("board")
    grid = Grid()
    if definition and isinstance(board := definition.declaration, syntax.Board):
        sides = each(
            (board.width, board.height), lambda side: _size(checker, side, limits.BOARD_SIDE, "a board's side is")
        )
        checker.grid = checker.components.grid = grid = Grid(sides[0], sides[1], board.hex)
        if board.holes:
            holes = values.convert(expressions.constant(checker.context(Place.HOLES), board.holes), CELLS)
            grid = attrs.evolve(grid, holes=Evaluator().value(holes, {}))
    checker.grid = checker.components.grid = grid
    checker.components.cell_count = grid.size


def _zones(checker: Checker) -> None:
    components = checker.components
    for definition in checker.rulebook.declared("zone"):
        zone = definition.declaration
        assert isinstance(zone, syntax.Quantity)
        size = _size(checker, zone.value, limits.ZONE_SLOTS, "a zone holds")
        components.zones[zone.name.text] = Zone(zone.name.text, components.cell_count, size, zone.per_player)
        components.cell_count += size * (len(components.players) if zone.per_player else 1)
        if components.cell_count > limits.CELLS_AND_SLOTS:
            raise mistake(zone.span, f"a game has at most {limits.CELLS_AND_SLOTS:,} cells and slots in all")
    checker.has_zones = True


def _options(checker: Checker) -> None:
    declared = [definition.declaration.name for definition in checker.rulebook.declared("option")]
    for name in declared:
        with checker.report.collecting():
            if checker.names[name.text].keyword == "option":
                checker.options[name.text] = fields.option(checker, checker.names[name.text], name.span)
    known = [name.text for name in declared]
    for chosen in checker.chosen_options:
        with checker.report.collecting():
            if chosen not in known:
                hint = did_you_mean(str(chosen), known, f"it has {listed(known)}" if known else "it has no options")
                raise mistake(None, f"{checker.rulebook.title} has no option called `{shortened(str(chosen))}`", hint)


def _kinds(checker: Checker) -> None:
    components = checker.components
    pieces = [d.declaration for d in checker.rulebook.declared("piece") if isinstance(d.declaration, syntax.Piece)]
    if len(pieces) > limits.KINDS:
        with checker.report.collecting():
            raise mistake(pieces[limits.KINDS].span, f"a game has at most {limits.KINDS} kinds of piece")
        raise already_reported()
    for piece in pieces:
        attributes = _attributes(checker, piece)
        kind = Kind(piece.name.text, components.allocate(1), piece.neutral, attributes, "", piece.span)
        with checker.report.collecting():
            kind = attrs.evolve(kind, letters=_letters(checker, piece))
        with checker.report.collecting():
            kind = attrs.evolve(kind, shown=_shown(checker, piece, attributes))
        components.kinds[kind.name] = kind
    if _can_hide(checker):
        components.unseen = components.allocate(len(components.players))
        components.pools = components.allocate(components.cell_count)
    checker.has_kinds = True


def _attributes(checker: Checker, piece: syntax.Piece) -> dict[str, Field]:
    """Kinds that have an attribute of one name share its type and its array."""
    components = checker.components
    attributes: dict[str, Field] = {}
    for declaration in piece.attributes:
        name = declaration.name
        with checker.report.collecting():
            if name.text in attributes:
                raise mistake(name.span, f"`{piece.name.text}` already has an attribute `{name.text}`")
            names.refuse_cell_name(checker, name)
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


def _letters(checker: Checker, piece: syntax.Piece) -> str:
    if piece.letters is None:
        return ""
    letters, span = piece.letters.value, piece.letters.span
    players = checker.rulebook.single("players")
    checker.report.reads(players.declaration.span if players else None)
    wanted = 1 if piece.neutral else len(checker.components.players)
    if len(letters) != wanted:
        reason = "a neutral kind has one" if piece.neutral else f"it needs one for each of {counted(wanted, 'player')}"
        hint = "for a kind that nobody owns, write `neutral piece`" if len(letters) == 1 else ""
        raise mistake(span, f"`{piece.name.text}` has {counted(len(letters), 'letter')}, but {reason}", hint)
    for index, letter in enumerate(letters):
        if letter.isdigit() or letter.isspace() or not letter.isprintable() or letter in NOT_LETTERS:
            hint = "position text uses digits, spaces, `/` and round brackets"
            raise mistake(span, f"`{letter}` cannot be one of a piece's letters", hint)
        others = [
            (kind.span, "it is used here") for kind in checker.components.kinds.values() if letter in kind.letters
        ]
        if others or letter in letters[:index]:
            raise mistake(
                span, f"the letter `{letter}` is used twice", "each kind and player needs its own letters", others
            )
    return letters


def _shown(
    checker: Checker, piece: syntax.Piece, attributes: dict[str, Field]
) -> tuple[code.Wording, code.Function] | None:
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


def _can_hide(checker: Checker) -> bool:
    rulebook = checker.rulebook
    definitions = [each for keyword in ("rule", "move", "setup", "play") for each in rulebook.tables[keyword].values()]
    declarations = [version.declaration for definition in definitions for version in definition.history()]
    bodies = [d.body for d in (*declarations, *rulebook.examples) if isinstance(d, syntax.Routine | syntax.Example)]
    return any(statement.keyword == "hide" for body in bodies for statement in syntax.walk(body))

"""The declarations of what is in the box, in the order that they can depend on each other."""

from rulespec import limits
from rulespec.builtins.effects import EFFECTS
from rulespec.checking import board, fields, kinds, names, tables
from rulespec.checking.context import Checker
from rulespec.diagnostics import did_you_mean, listed, shortened
from rulespec.errors import already_reported, mistake
from rulespec.program.components import Player, Zone
from rulespec.program.offsets import COMPASS
from rulespec.syntax import tree

USUAL_FACINGS = ("north", "south", "east", "west")


def check_components(checker: Checker) -> None:
    """Checks the players, board, zones, kinds and vars. Raises if one that all else rests on is wrong."""
    names.declare_names(checker)
    checker.components.allocate(len(checker.declared_kinds))
    for stage in (_enums, tables.check_tables, _players, board.check_board, _zones):
        with checker.report.collecting():
            stage(checker)
            continue
        raise already_reported()
    _options(checker)
    tables.check_links(checker)
    kinds.check_kinds(checker)
    for entry in checker.names.values():
        if entry.keyword == "var":
            with checker.report.collecting():
                fields.variable(checker, entry, entry.name.span)
    for definition in checker.spec.declared("var"):
        entry = checker.names[definition.declaration.name.text]
        if entry.definition is definition and entry.name.text in checker.starting_values:
            checker.components.variables[entry.name.text] = fields.variable(checker, entry, entry.name.span)


def _enums(checker: Checker) -> None:
    for definition in checker.spec.declared("enum"):
        parts = [part.declaration for part in definition.parts() if isinstance(part.declaration, tree.Enum)]
        members = [pair for part in parts for pair in zip(part.values, part.spellings, strict=True)]
        if len(members) > limits.ENUM_VALUES:
            raise mistake(members[limits.ENUM_VALUES][0].span, f"an enum has at most {limits.ENUM_VALUES} values")
        checker.components.enums[parts[0].name.text] = tuple(name.text for name, _ in members)
        written = [(name, texts[0] if texts else None) for name, texts in members]
        checker.components.spellings[parts[0].name.text] = names.spellings(checker, written, may_be_empty=True)
        others = [(index, name, text) for index, (name, texts) in enumerate(members) for text in texts[1:]]
        spelled = names.spellings(checker, [other[1:] for other in others])
        checker.components.also_read[parts[0].name.text] = dict(zip(spelled, (o[0] for o in others), strict=True))


def _players(checker: Checker) -> None:
    definition = checker.spec.single("players")
    if definition is None or not isinstance(declaration := definition.declaration, tree.Players):
        raise mistake(checker.spec.header, "this game has no players", "add a line like `players red, blue`")
    seats = declaration.seats
    if len(seats) > limits.PLAYERS:
        raise mistake(seats[limits.PLAYERS][0].span, f"a game has at most {limits.PLAYERS} players")
    spellings = names.spellings(checker, [(name, spelling) for name, spelling, _ in seats], reserved="/{}")
    players = [Player(seat[0].text, spellings[i], _facing(checker, seat[2], i)) for i, seat in enumerate(seats)]
    if declaration.seating:
        del players[board.size_of(checker, declaration.seating, len(seats), "this game can seat") :]
    components = checker.components
    components.players, components.owners = tuple(players), components.allocate(len(players))
    if any(isinstance(statement, tree.Seldom) for statement in checker.spec.statements()):
        components.playout = components.allocate(1)
    components.has_teams = checker.spec.single("teams") is not None
    components.can_retire = any(EFFECTS[keyword].retires for keyword in checker.spec.effects())


def _facing(checker: Checker, facing: tree.Name | None, seat: int) -> int:
    with checker.report.collecting():
        if facing and facing.text not in COMPASS:
            hint = did_you_mean(facing.text, COMPASS, "write `north`, `east`, `south` or `west`")
            raise mistake(facing.span, f"`{facing.text}` is not a compass direction", hint)
        return COMPASS.index(facing.text if facing else USUAL_FACINGS[seat % len(USUAL_FACINGS)])
    return 0


def _zones(checker: Checker) -> None:
    components = checker.components
    for definition in checker.spec.declared("zone"):
        zone = definition.declaration
        assert isinstance(zone, tree.Quantity)
        size = board.size_of(checker, zone.value, limits.ZONE_SLOTS, "a zone holds")
        components.zones[zone.name.text] = Zone(zone.name.text, components.cell_count, size, zone.per_player)
        components.cell_count += size * (len(components.players) if zone.per_player else 1)
        if components.cell_count > limits.CELLS_AND_SLOTS:
            raise mistake(zone.span, f"a game has at most {limits.CELLS_AND_SLOTS:,} cells and slots in all")
    board.check_stacks(checker)
    checker.has_zones = True


def _options(checker: Checker) -> None:
    declared = [definition.declaration.name for definition in checker.spec.declared("option")]
    for name in declared:
        with checker.report.collecting():
            if checker.names[name.text].keyword == "option":
                checker.options[name.text] = fields.option(checker, checker.names[name.text], name.span)
    known = [name.text for name in declared]
    for chosen in checker.chosen_options:
        with checker.report.collecting():
            if chosen not in known:
                hint = did_you_mean(str(chosen), known, f"it has {listed(known)}" if known else "it has no options")
                raise mistake(None, f"{checker.spec.title} has no option called `{shortened(str(chosen))}`", hint)

"""A rulebook, made from what a rule file says and shows. It is a list of blocks, to be written as text or as a page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import attrs

from _rulespec.model import Position, Rules, manual
from _rulespec.model.expression import Expression
from _rulespec.model.rules import written
from _rulespec.model.sandbox import with_one_piece
from _rulespec.model.scene import Mark, Scene, referee_scene
from _rulespec.model.wording import called
from _rulespec.testing.examples import illustrated_examples
from rulespec.errors import RulesError
from rulespec.program import types
from rulespec.program.masks import members
from rulespec.syntax import tree
from rulespec.variants import SINGLE, Definition, namespace_of

MOST_OPENING_STEPS = 16
SECTIONS = {
    "The course of play": ("play", "before"),
    "Moves": ("move",),
    "How the game ends": ("end", "score"),
    "Positions that are typed in": ("position",),
    "Rules that the others use": ("rule", "let"),
}


class Heading(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    text: str


class Code(NamedTuple):
    text: str


class Diagram(NamedTuple):
    """A picture of a position. With cells `lit`, it shows those and the pieces alone."""

    caption: str
    position: Position
    lit: frozenset[int] = frozenset()

    def scene(self, forgiving: bool) -> Scene:
        return attrs.evolve(referee_scene(self.position, forgiving), marks=dict.fromkeys(self.lit, Mark.LIT))


Block = Heading | Paragraph | Code | Diagram


def rulebook(rules: Rules) -> list[Block]:
    blocks: list[Block] = [Paragraph(text) for text in (rules.program.about, manual.advice(rules)) if text]
    sections = {"What differs from its parent": _differences(rules), "The set-up": _set_up(rules)}
    sections |= {"Patterns": _patterns(rules)} | {title: _declared(rules, kinds) for title, kinds in SECTIONS.items()}
    for title, section in (sections | {"Examples": _examples(rules)}).items():
        if found := list(section):
            blocks += [Heading(title), *found]
    return blocks


def _in_force(definition: Definition) -> list[tree.Declaration]:
    """Lists a definition with each older version that still has a say, the oldest first."""
    versions = []
    for version in definition.history():
        versions.append(declaration := version.declaration)
        is_conditional = isinstance(declaration, tree.Formula | tree.Routine) and declaration.condition
        if not (version.extends or is_conditional or re.search(r"\binherited\b", manual.source_of(declaration.span))):
            break
    # The first rule for a value may also stand for the plain rule.
    return list({each.span: each for each in reversed(versions)}.values())


def _definition(rules: Rules, definition: Definition) -> Iterator[Block]:
    declaration = definition.declaration
    yield Heading(rules.components.looks.called(declaration.name.text, namespace_of(declaration.keyword)), 3)
    for declaration in _in_force(definition):
        yield from _with_its_comment(declaration)


def _with_its_comment(declaration: tree.Declaration) -> Iterator[Block]:
    if declaration.span.documentation:
        yield Paragraph(declaration.span.documentation)
    yield Code(manual.source_of(declaration.span))


def _declared(rules: Rules, keywords: tuple[str, ...]) -> Iterator[Block]:
    for keyword in keywords:
        for definition in rules.spec.declared(keyword):
            if definition.declaration.span not in rules.components.looks.helpers:
                yield from _definition(rules, definition)


def _differences(rules: Rules) -> Iterator[Block]:
    spec = rules.spec
    if spec.parent is None:
        return
    top, header = spec.layers[spec.source], manual.source_of(spec.header)
    yield Paragraph(f"This is a variant: `{header}`. Whatever is not listed here is as in its parent.")
    for (_, name), span in spec.dropped.items():
        if spec.layer_of(span) == top:
            yield from (Heading(f"Dropped: {name}", 3), Code(manual.source_of(span)))
    for definition in (definition for namespace in spec.namespaces.values() for definition in namespace.values()):
        own = [each for each in definition.history() if spec.layer_of(each.declaration.span) == top]
        if not own:
            continue
        keyword, name, older = own[0].declaration.keyword, own[0].declaration.name.text, own[-1].previous
        is_kept = older is not None and older.declaration in _in_force(definition)
        verb = "Extended" if all(each.extends for each in own) else "Changed" if is_kept else "Replaced"
        yield Heading(f"{verb if older else 'New'}: {keyword if keyword in SINGLE else f'{keyword} {name}'}", 3)
        for each in reversed(own):
            yield from _with_its_comment(each.declaration)
        if older and verb != "Extended":
            yield Paragraph("It builds on its parent's, which is:" if is_kept else "In its parent it was:")
            yield Code("\n".join(manual.source_of(declaration.span) for declaration in _in_force(older)))


def _first_turn(rules: Rules, seed: int) -> Position:
    """Plays past any choices that come before the pieces are laid out."""
    position = start = Position.start(rules, seed)
    while not position.over and len(position.history) < MOST_OPENING_STEPS:
        if position.offers_moves:
            return position
        position = position.after(position.legal_steps()[0])
    return start


def _set_up(rules: Rules) -> Iterator[Block]:
    spec, start = rules.spec, _first_turn(rules, 0)
    dealt = ", with seed 0" if start.text() != _first_turn(rules, 1).text() else ""
    yield Paragraph(f"The players, in order: {', '.join(called(rules, name) for name in rules.players)}.")
    teams = [[called(rules, rules.players[seat]) for seat in members(it)] for it in dict.fromkeys(rules.program.teams)]
    yield from (Paragraph(f"These win and lose as a team: {', '.join(team)}.") for team in teams if team[1:])
    if secrets := [f"`{field.name}`" for field in rules.components.variables.values() if field.is_secret]:
        yield Paragraph(f"Kept secret: {', '.join(secrets)}.")
    yield Diagram(f"The start{dealt}" + (f", after {' '.join(start.history)}" if start.history else ""), start)
    for name, value in rules.options.items():
        yield Paragraph(f"The option `{name}` is {written(value)}. {rules.program.options[name].span.documentation}")
    for keyword in ("board", "piece", "zone", "var", "setup"):
        for definition in spec.declared(keyword):
            if documentation := manual.documentation_of(definition):
                yield Paragraph(f"`{definition.declaration.name.text}`: {documentation}")
    for part in (part for keyword in ("enum", "links") for each in spec.declared(keyword) for part in each.parts()):
        if getattr(part.declaration, "header", None) and not getattr(part.declaration, "sheet", None):
            yield from _with_its_comment(part.declaration)
    for name, values in rules.components.enums.items():
        documented = {value: text for value in values if (text := manual.value_documentation(rules, name, value))}
        if documented:
            yield Heading(name, 3)
        yield from (Paragraph(f"{called(rules, value)}: {text}") for value, text in documented.items())


def _patterns(rules: Rules) -> Iterator[Block]:
    for definition in rules.spec.declared("pattern"):
        yield from _definition(rules, definition)
        declaration = definition.declaration
        if isinstance(declaration, tree.Formula) and rules.components.grid.size:
            yield from _pattern_diagram(rules, declaration)


def _pattern_diagram(rules: Rules, pattern: tree.Formula) -> Iterator[Diagram]:
    """Shows what a pattern reaches: from the middle of an empty board, or else from among the start's pieces."""
    grid, start = rules.topology.grid, Position.start(rules)
    row, column = grid.height // 2, (grid.width - 1) // 2
    nearest = sorted(members(grid.cells), key=lambda c: abs(c // grid.width - row) + abs(c % grid.width - column))
    tries = [(with_one_piece(start, nearest[0]), nearest[0]), *((start, cell) for cell in nearest[:30])]
    for position, cell in tries:
        samples = rules.players[0], "1", "north", "board", f"east of {grid.name_of(cell)}"
        for sample in samples if pattern.parameters else ("",):
            name = pattern.name.text + (f"({', '.join([sample] * len(pattern.parameters))})" if sample else "")
            with suppress(RulesError):
                text = f"{name} of {grid.name_of(cell)}"
                expression = Expression(rules, text)
                if expression.type == types.CELLS and (reached := expression.cells(position, 0)):
                    yield Diagram(f"`{text}`, for {rules.players[0]}", position, frozenset(reached))
                    return


def _examples(rules: Rules) -> Iterator[Block]:
    for example, frames, holds in illustrated_examples(rules):
        yield Heading(example.title, 3)
        if not holds:
            yield Paragraph("This example does not hold; `rulespec test` says why.")
        yield from (Diagram(caption, position) for caption, position in frames)
        yield Code(manual.source_of(example.span))

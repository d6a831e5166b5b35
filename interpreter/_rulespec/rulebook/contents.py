"""A rulebook, made from what a rule file says and shows. It is a list of blocks, to be written as text or as a page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from _rulespec.model import manual
from _rulespec.model.history import Chapter
from _rulespec.model.pieces import Identity, put_identity
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.testing.examples import illustrated_examples
from rulespec.compiler import compile_expression
from rulespec.errors import RulesError
from rulespec.program import code, types
from rulespec.program.components import RESTING_AT
from rulespec.program.masks import members
from rulespec.syntax import tree
from rulespec.variants import SINGLE, Definition

MOST_OPENING_STEPS = 16
SECTIONS = {
    "The course of play": ("play",),
    "Moves": ("move",),
    "How the game ends": ("end", "score"),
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
    """With cells `lit`, it shows those and the pieces alone."""

    caption: str
    state: State
    lit: frozenset[int] | None = None


Block = Heading | Paragraph | Code | Diagram


def rulebook(game: Game) -> list[Block]:
    blocks: list[Block] = [Paragraph(text) for text in (game.about, manual.advice(game)) if text]
    sections = {"What differs from its parent": _differences(game), "The set-up": _set_up(game)}
    sections |= {"Patterns": _patterns(game)} | {title: _declared(game, kinds) for title, kinds in SECTIONS.items()}
    for title, section in (sections | {"Examples": _examples(game)}).items():
        if found := list(section):
            blocks += [Heading(title), *found]
    return blocks


def _definition(definition: Definition) -> Iterator[Block]:
    """With each older version that still has a say."""
    versions = []
    for version in definition.history():
        versions.append(declaration := version.declaration)
        is_conditional = isinstance(declaration, tree.Formula | tree.Routine) and declaration.condition
        if not (version.extends or is_conditional or re.search(r"\binherited\b", manual.source_of(declaration.span))):
            break
    yield Heading(definition.declaration.name.text.replace("_", " "), 3)
    for declaration in reversed(versions):
        yield from _with_its_comment(declaration)


def _with_its_comment(declaration: tree.Declaration) -> Iterator[Block]:
    if declaration.span.documentation:
        yield Paragraph(declaration.span.documentation)
    yield Code(manual.source_of(declaration.span))


def _declared(game: Game, keywords: tuple[str, ...]) -> Iterator[Block]:
    for keyword in keywords:
        for definition in game._spec.declared(keyword):
            yield from _definition(definition)


def _differences(game: Game) -> Iterator[Block]:
    spec = game._spec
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
        verb = "New" if not older else "Extended" if all(each.extends for each in own) else "Replaced"
        yield Heading(f"{verb}: {keyword if keyword in SINGLE else f'{keyword} {name}'}", 3)
        for each in reversed(own):
            yield from _with_its_comment(each.declaration)
        if older and verb == "Replaced":
            yield Paragraph("In its parent it was:")
            yield Code("\n".join(manual.source_of(part.declaration.span) for part in older.parts()))


def _first_turn(game: Game, seed: int) -> State:
    """Past any choices that come before the pieces are laid out."""
    state = start = game.start(seed)
    while not state.over and len(state.steps) < MOST_OPENING_STEPS:
        if isinstance(game._program.graph.nodes[state._data[RESTING_AT]].action, code.Turn):
            return state
        state = state.play(state.moves()[0])
    return start


def _set_up(game: Game) -> Iterator[Block]:
    spec, start = game._spec, _first_turn(game, 0)
    dealt = ", with seed 0" * (start.text() != _first_turn(game, 1).text())
    yield Paragraph(f"The players, in order: {', '.join(game.players)}.")
    yield Diagram(f"The start{dealt}" + f", after {' '.join(start.steps)}" * bool(start.steps), start)
    for name, value in game.options.items():
        yield Paragraph(
            f"The option `{name}` is {manual.written(value)}. {game._program.options[name].span.documentation}"
        )
    for keyword in ("board", "piece", "zone", "var", "setup"):
        for definition in spec.declared(keyword):
            if documentation := manual.documentation_of(definition):
                yield Paragraph(f"`{definition.declaration.name.text}`: {documentation}")
    for name, values in game._program.components.enums.items():
        documented = {value: text for value in values if (text := manual.value_documentation(game, name, value))}
        yield from [Heading(name, 3)] * bool(documented)
        yield from (Paragraph(f"`{value}`: {text}") for value, text in documented.items())


def _patterns(game: Game) -> Iterator[Block]:
    for definition in game._spec.declared("pattern"):
        yield from _definition(definition)
        declaration = definition.declaration
        if isinstance(declaration, tree.Formula) and game._program.components.grid.size:
            yield from _pattern_diagram(game, declaration)


def _pattern_diagram(game: Game, pattern: tree.Formula) -> Iterator[Diagram]:
    """From the middle of an empty board if it reaches anything there; else from among the pieces of the start."""
    components, start = game._program.components, game.start()
    grid, empty = components.grid, list(start._data)
    for slot in components.piece_masks:
        empty[slot] = 0
    middle = divmod(grid.height // 2 * grid.width + (grid.width - 1) // 2, grid.width)
    nearest = sorted(
        members(grid.cells), key=lambda c: abs(c // grid.width - middle[0]) + abs(c % grid.width - middle[1])
    )
    kind = next((kind for kind in components.kinds.values() if not kind.neutral and not kind.shown), None)
    if kind:
        defaults = tuple(field.default for field in kind.attributes.values())
        put_identity(components, empty, nearest[0], Identity(kind.slot, 0, defaults))
    tries = [(tuple(empty), nearest[0]), *((start._data, cell) for cell in nearest[:30])]
    samples = (game.players[0], "1", "north", "board") if pattern.parameters else ("",)
    for data, cell in tries:
        for sample in samples:
            name = pattern.name.text + f"({', '.join([sample] * len(pattern.parameters))})" * bool(sample)
            with suppress(RulesError):
                text = f"{name} of {grid.name_of(cell)}"
                type_, function = compile_expression(game._spec, game._chosen, text)
                if type_ == types.CELLS and (reached := game._engine.evaluate(function, data, 0)):
                    caption = f"`{text}`, for {game.players[0]}"
                    yield Diagram(caption, State(game, data, Chapter(), None), frozenset(members(reached)))
                    return


def _examples(game: Game) -> Iterator[Block]:
    for example, frames, holds in illustrated_examples(game):
        yield Heading(example.title, 3)
        yield from [Paragraph("This example does not hold; `rulespec test` says why.")] * (not holds)
        yield from (Diagram(caption, state) for caption, state in frames)
        yield Code(manual.source_of(example.span))

"""What a rule file says of itself, for `help`, `rules`, menus and rulebooks."""

import functools
from collections.abc import Iterator

from _rulespec.model.rules import Game
from _rulespec.model.step import Move
from rulespec.diagnostics import Source, Span
from rulespec.syntax import indenter, tree
from rulespec.syntax.parser import declarations_in
from rulespec.variants import Definition


def advice(game: Game) -> str:
    return game._spec.header.documentation


def rules(game: Game) -> Iterator[str]:
    spec = game._spec
    yield game.title
    yield from filter(None, [game.about])
    for heading, space in (
        ("Moves", "move"),
        ("The game ends", "end"),
        ("The course of play", "play"),
        ("Score", "score"),
    ):
        if definitions := spec.namespaces[space]:
            yield f"\n{heading}"
        for name, definition in definitions.items():
            label = "" if name == space else f"{name.replace('_', ' ')}: "
            yield f"  {label}{documentation_of(definition) or _run_together(definition)}"
    for name, values in game._program.components.enums.items():
        documented = {value: text for value in values if (text := value_documentation(game, name, value))}
        if documented:
            yield f"\n{name}"
            yield from (f"  {value}: {text}" for value, text in documented.items())
    if game.options:
        yield "\nOptions"
        yield from options(game)
    yield f"\nThe whole of the rules: {spec.source.name}"


def options(game: Game) -> Iterator[str]:
    for name, value in game.options.items():
        text = game._program.options[name].span.documentation
        yield f"  {name}={written(value)}" + (f"  {text}" if text else "")


def written(value: object) -> str:
    """A plain value, as a rule file would write it."""
    if isinstance(value, tuple):
        return f"{{{', '.join(map(written, value))}}}"
    return "nothing" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def moves_by_name(moves: list[Move]) -> Iterator[str]:
    for name in dict.fromkeys(move.name for move in moves):
        yield f"{name}: {' '.join(str(move) for move in moves if move.name == name)}"


def move_documentation(game: Game, name: str) -> str:
    """Of a move, or of the rule that asks outside a turn."""
    definition = game._spec.namespaces["move"].get(name) or game._spec.namespaces["rule"].get(name)
    return documentation_of(definition) if definition else ""


def value_documentation(game: Game, enum: str, value: str) -> str:
    """The comment above an enum's value, if no other value is on its line."""
    for definition in game._spec.namespaces["name"][enum].history():
        declaration = definition.declaration
        names = declaration.values if isinstance(declaration, tree.Enum) else ()
        lines = [name.span.line for name in names]
        for name in names:
            if name.text == value and lines.count(name.span.line) == 1:
                return name.span.documentation
    return ""


def documentation_of(definition: Definition) -> str:
    return " ".join(filter(None, (part.declaration.span.documentation for part in definition.parts())))


def source_of(span: Span) -> str:
    """The lines of the declaration that starts there, as they are written."""
    lines = next(group for group in _declarations(span.source) if group[-1][-1].span.end > span.start)
    return span.source.text[lines[0][0].span.start : lines[-1][-1].span.end]


@functools.lru_cache(maxsize=16)
def _declarations(source: Source) -> list[list[indenter.Line]]:
    return declarations_in(source)


def _run_together(definition: Definition) -> str:
    first, *rest = (line.strip() for line in source_of(definition.declaration.span).split("\n"))
    return " ".join([first, "; ".join(line for line in rest if line and not line.startswith("#"))]).strip()

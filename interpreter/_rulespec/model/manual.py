"""What a rule file says of itself, for `help`, `rules`, menus and rulebooks."""

import functools
from collections.abc import Iterator

from _rulespec.model.rules import Rules, written
from _rulespec.model.step import Step
from _rulespec.model.words import in_words, sentence_case
from rulespec import limits
from rulespec.diagnostics import Source, Span
from rulespec.syntax import indenter, tree
from rulespec.syntax.parser import declarations_in
from rulespec.variants import Definition

# Every cell of the largest board.
MOST_STEPS_LISTED = limits.BOARD_SIDE**2
HEADINGS = {"move": "Moves", "end": "The game ends", "play": "The course of play", "score": "Score"}
OPTIONS = "Options"


def advice(rules: Rules) -> str:
    return rules.spec.header.documentation


def sections(rules: Rules) -> list[tuple[str, list[tuple[str, str]]]]:
    """Gives the rules in brief: headings, each with its labels and their texts. A label may be empty."""
    called, found = rules.components.looks.called, []
    for space, heading in HEADINGS.items():
        entries = [
            ("" if name == space else called(name, space), documentation_of(each) or _run_together(each))
            for name, each in rules.spec.namespaces[space].items()
        ]
        found.append((heading, entries))
    for name, values in rules.components.enums.items():
        entries = [(called(value), text) for value in values if (text := value_documentation(rules, name, value))]
        found.append((sentence_case(called(name)), entries))
    options = rules.program.options.values()
    settings = [
        (f"{called(o.name)} = {in_words(rules.components, o.type, o.default)}", o.span.documentation) for o in options
    ]
    return [(heading, entries) for heading, entries in (*found, (OPTIONS, settings)) if entries]


def summary(rules: Rules) -> Iterator[str]:
    """Yields the lines that `rules` prints. Its options are written as they are typed."""
    yield rules.title
    yield from filter(None, [rules.program.about])
    for heading, entries in sections(rules)[: -1 if rules.options else None]:
        yield f"\n{heading}"
        yield from (f"  {label}: {text}" if label else f"  {text}" for label, text in entries)
    if rules.options:
        yield f"\n{OPTIONS}"
        yield from options(rules)
    yield f"\nThe whole of the rules: {rules.spec.source.name}"


def options(rules: Rules) -> Iterator[str]:
    for name, value in rules.options.items():
        text = rules.program.options[name].span.documentation
        yield f"  {name}={written(value)}" + (f"  {text}" if text else "")


def steps_by_name(steps: list[Step]) -> Iterator[str]:
    for name in dict.fromkeys(step.name for step in steps):
        texts = [step.text for step in steps if step.name == name]
        rest = f" … and {len(texts) - MOST_STEPS_LISTED:,} more" if len(texts) > MOST_STEPS_LISTED else ""
        yield f"{name}: {' '.join(texts[:MOST_STEPS_LISTED])}{rest}"


def move_documentation(rules: Rules, name: str) -> str:
    """Gives the comment above a move, or above the rule that asks outside a turn."""
    definition = rules.spec.namespaces["move"].get(name) or rules.spec.namespaces["rule"].get(name)
    return documentation_of(definition) if definition else ""


def value_documentation(rules: Rules, enum: str, value: str) -> str:
    """Gives the comment above an enum's value, if no other value is on its line; or its row of a sheet."""
    found = rules.spec.namespaces["name"].get(enum)
    for declaration in (each.declaration for each in (found.history() if found else ())):
        pairs = (
            list(zip(declaration.values, declaration.rows, strict=True)) if isinstance(declaration, tree.Enum) else []
        )
        lines = [name.span.line for name, _ in pairs]
        for name, row in (pair for pair in pairs if pair[0].text == value):
            if row and name.span.source in rules.spec.sheets:
                return _row_in_words(name, row)
            if lines.count(name.span.line) == 1:
                return name.span.documentation
    return ""


def _row_in_words(value: tree.Name, row: tree.Row) -> str:
    """Writes the numbers and names of a row with their headings, and then any sentences."""
    texts = [
        (e.name.text, e.value.value)
        for e in row.entries
        if e.name and isinstance(e.value, tree.Text) and e.span != value.span
    ]
    facts = [f"{name.replace('_', ' ')} {text}" for name, text in texts if text not in ("", "0") and " " not in text]
    sentences = [text for _, text in texts if " " in text]
    return " ".join([sentence_case(", ".join(facts)) + "."][: len(facts)] + sentences)


def documentation_of(definition: Definition) -> str:
    return " ".join(filter(None, (part.declaration.span.documentation for part in definition.parts())))


def source_of(span: Span) -> str:
    """Gives the lines of the declaration that starts there, as they are written."""
    lines = next(group for group in _declarations(span.source) if group[-1][-1].span.end > span.start)
    return span.source.text[lines[0][0].span.start : lines[-1][-1].span.end]


@functools.lru_cache(maxsize=16)
def _declarations(source: Source) -> list[list[indenter.Line]]:
    return declarations_in(source)


def _run_together(definition: Definition) -> str:
    first, *rest = (line.strip() for line in source_of(definition.declaration.span).split("\n"))
    return " ".join([first, "; ".join(line for line in rest if line and not line.startswith("#"))]).strip()

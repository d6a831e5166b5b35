"""Small changes to the text of a rule file: a pattern, a number, a comparison, a dropped statement."""

import re
from collections.abc import Container, Iterator

import attrs

from rulespec.compiler import read_spec
from rulespec.diagnostics import Source, Span
from rulespec.stack import deep
from rulespec.syntax import tree
from rulespec.syntax.parser import parse_file
from rulespec.variants import Spec

_PAIRS = (
    ("north", "south"),
    ("east", "west"),
    ("northeast", "northwest"),
    ("southeast", "southwest"),
    ("forward", "backward"),
    ("left", "right"),
    ("forward_left", "forward_right"),
    ("backward_left", "backward_right"),
    ("row", "column"),
    ("rows", "columns"),
    ("mine", "theirs"),
    ("me", "opponent"),
    ("face_up", "face_down"),
    ("true", "false"),
    ("any", "none"),
    ("min", "max"),
    ("first", "last"),
)
OTHER_NAMES = {one: [other] for pair in _PAIRS for one, other in (pair, pair[::-1])} | {
    "adjacent": ["orthogonal", "diagonal"],
    "orthogonal": ["adjacent", "diagonal"],
    "diagonal": ["adjacent", "orthogonal"],
    "empty": ["board"],
    "occupied": ["mine"],
    "all": ["any"],
    "sum": ["max"],
    "product": ["sum"],
}
OTHER_OPERATORS = {
    "==": ["!="],
    "!=": ["=="],
    "<": ["<=", ">"],
    "<=": ["<", ">="],
    ">": [">=", "<"],
    ">=": [">", "<="],
    "in": ["not in"],
    "not in": ["in"],
    "is": ["is not"],
    "is not": ["is"],
    "+": ["-"],
    "-": ["+"],
    "*": ["+"],
    "/": ["*"],
    "%": ["/"],
    "and": ["or"],
    "or": ["and"],
}
OTHER_OUTCOMES = {"wins": "loses", "loses": "wins"}
EITHER_SIDE_MAY_GO = ("and", "or", "&", "|")
# A block may not be empty.
DOES_NOTHING = "let _dropped = 0"


@attrs.frozen
class Mutant:
    """Puts `text` in the place of the span."""

    span: Span
    text: str

    def lines(self) -> tuple[str, str]:
        """Gives the line before and after the change. The second is empty where a whole line is dropped."""
        whole, span = self.span.source.text, self.span
        head, tail = span.whole_line[: span.column - 1], whole[span.end :].partition("\n")[0]
        shown = "" if self.text == DOES_NOTHING else self.text
        return " ".join(f"{head}{span.text}{tail}".split()), " ".join(f"{head}{shown}{tail}".split())


class Workbench:
    """Changes the game's own file and those that it includes. A parent answers for its own rules.

    It works on the texts as they were first read, and without their examples, which need parsing only once.
    """

    def __init__(self, spec: Spec, spared: Container[Span] = ()) -> None:
        """`spared` are the places of declarations that have no part in play."""
        self._main = spec.source
        self._examples: dict[Source, list[tuple[int, int]]] = {}
        self.mutants: list[Mutant] = []
        for source, layer in spec.layers.items():
            declarations = parse_file(source)[0]
            # These trees are parsed anew, but their spans are equal to the spec's.
            in_play = tuple(each for each in declarations if getattr(each, "subject", each).span not in spared)
            found = _within(in_play) if layer == spec.layers[self._main] else []
            self.mutants += sorted(dict.fromkeys(found), key=lambda mutant: mutant.span.start)
            ends = [*(declaration.span.start for declaration in declarations[1:]), len(source.text)]
            extents = zip(declarations, ends, strict=False)
            self._examples[source] = [(each.span.start, end) for each, end in extents if each.keyword == "example"]

    def spec_with(self, mutant: Mutant) -> Spec:
        texts = {}
        for source, examples in self._examples.items():
            cuts = [(start, end, "") for start, end in examples]
            if source is mutant.span.source:
                cuts.append((mutant.span.start, mutant.span.end, mutant.text))
            text = source.text
            for start, end, replacement in sorted(cuts, reverse=True):
                text = text[:start] + replacement + text[end:]
            texts[source] = text
        edits = {source.path.resolve(): text for source, text in texts.items() if source.path}
        return read_spec(attrs.evolve(self._main, text=texts[self._main]), edits)


@deep
def _within(node: object) -> list[Mutant]:
    return list(_each_within(node))


def _each_within(node: object) -> Iterator[Mutant]:
    match node:
        case (
            tree.Invariant() | tree.Example() | tree.Formula(keyword="hint") | tree.Say() | tree.Seldom() | tree.Look()
        ):
            pass
        case tree.Quantity():
            yield from _within(node.value)
        case tree.Operation(operator="list" | "set"):
            # A table of numbers would swamp the other changes.
            for item in node.operands:
                yield from _within(item)[: 1 if isinstance(item, tree.Number) else None]
        case tuple():
            for item in node:
                yield from _within(item)
        case Span():
            pass
        case _ if attrs.has(sort := type(node)):
            yield from _of_expression(node)
            yield from _of_statement_or_declaration(node)
            for field in attrs.fields(sort):
                if field.name not in ("name", "variable", "parameters"):
                    yield from _within(getattr(node, field.name))


def _of_expression(node: object) -> Iterator[Mutant]:
    match node:
        case tree.Number():
            yield from (Mutant(node.span, str(value)) for value in (node.value + 1, node.value - 1) if value >= 0)
        case tree.Name():
            yield from (Mutant(node.span, other) for other in OTHER_NAMES.get(node.text, ()))
        case tree.Operation(operator="not" | "-", operands=(operand,)):
            yield _only(node, operand)
        case tree.Operation(operator="if else", operands=(then, _, otherwise)):
            yield from (_only(node, then), _only(node, otherwise))
        case tree.Operation(operands=(left, right)):
            gap = Span(node.span.source, left.span.end, right.span.start)
            for other in OTHER_OPERATORS.get(node.operator, ()):
                yield from _reworded(gap, r"\s+".join(map(re.escape, node.operator.split())), other)
            if node.operator in (*EITHER_SIDE_MAY_GO, "-"):
                yield _only(node, left)
            if node.operator in EITHER_SIDE_MAY_GO:
                yield _only(node, right)
        case tree.Loop(condition=condition) if condition:
            yield Mutant(condition.span, "true")


def _only(whole: tree.Operation, part: tree.Expression) -> Mutant:
    is_bracketed = whole.span.text.startswith("(") and whole.span.end > whole.operands[-1].span.end
    return Mutant(whole.span, f"({part.span.text})" if is_bracketed else part.span.text)


def _of_statement_or_declaration(node: object) -> Iterator[Mutant]:
    match node:
        case tree.If(condition=condition):
            yield from (Mutant(condition.span, "true"), Mutant(condition.span, "false"))
        # A binding is never dropped, since later lines need its name.
        case _ if isinstance(node, tree.Command):
            yield Mutant(node.span, DOES_NOTHING)
        case tree.End():
            yield Mutant(node.condition.span, "false")
            if node.players:
                source, start = node.span.source, node.players.span.end
                rest = Span(source, start, start + len(source.text[start:].partition("\n")[0]))
                yield from _reworded(rest, node.outcome, OTHER_OUTCOMES[node.outcome])
        case tree.Formula(keyword="score"):
            yield from (Mutant(term.span, f"-({term.span.text})") for term in node.terms)
        case tree.Formula(condition=condition) | tree.Routine(condition=condition) if condition:
            yield from (Mutant(condition.span, "true"), Mutant(condition.span, "false"))
        case tree.Routine():
            head = Span(node.span.source, node.span.start, node.name.span.start)
            yield from _reworded(head, r"(forced|fallback)\s+", "")


def _reworded(span: Span, pattern: str, text: str) -> Iterator[Mutant]:
    if found := re.search(pattern, span.text):
        yield Mutant(Span(span.source, span.start + found.start(), span.start + found.end()), text)

"""Links between points of the board."""

from collections import defaultdict
from itertools import pairwise

from rulespec.builtins.registry import Place
from rulespec.checking import names
from rulespec.checking.context import Checker, Context
from rulespec.diagnostics import Span, did_you_mean
from rulespec.errors import each, mistake
from rulespec.lowering import expressions as build
from rulespec.program import offsets
from rulespec.program.code import ORIGIN, Expr
from rulespec.program.masks import mask_of
from rulespec.program.operations import Op
from rulespec.syntax import tree
from rulespec.variants import Definition


def check_links(checker: Checker) -> None:
    for definition in checker.spec.declared("links"):
        with checker.report.collecting():
            if isinstance(declaration := definition.declaration, tree.Links):
                checker.components.links[declaration.name.text] = _pairs(checker.context(Place.CONSTANT), declaration)


def _cells(context: Context, declaration: tree.Links) -> list[list[int]]:
    grid = context.grid(declaration.name.span)

    def cell(name: tree.Name) -> int:
        index = grid.find(name.text)
        if index is None and (entry := context.checker.names.get(name.text)):
            message = f"links take only the board's own names for cells, and `{name.text}` is a declared name"
            raise mistake(
                name.span, message, "write out the cell that it stands for", [(entry.name.span, "it is declared here")]
            )
        if index is None:
            raise mistake(name.span, f"`{name.text}` is not a cell of the board", grid.extent)
        return index

    return each(declaration.chains, lambda chain: each((name for _, name in chain), cell))


def _pairs(context: Context, declaration: tree.Links) -> tuple[tuple[int, int], ...]:
    """Lists the linked cells, from and to. A link that touches a hole is left out."""
    pairs: list[tuple[int, int]] = []
    for chain, cells in zip(declaration.chains, _cells(context, declaration), strict=True):
        for (sign, name), (one, other) in zip(chain[1:], pairwise(cells), strict=True):
            if one == other:
                raise mistake(name.span, f"this links `{name.text}` to itself")
            pairs += [(one, other), (other, one)] if sign == "-" else [(one, other)]
    holes = context.grid(declaration.name.span).holes
    return tuple(pair for pair in dict.fromkeys(pairs) if not holes & mask_of(pair))


def pattern(context: Context, definition: Definition, use: Span) -> Expr:
    declaration = definition.declaration
    assert isinstance(declaration, tree.Links)
    return context.checker.once(definition, context.grid(use), use, lambda: _pattern(context, declaration))


def _pattern(context: Context, declaration: tree.Links) -> Expr:
    """Builds the path pattern: links that go the same way and as far are followed together."""
    grid = context.grid(declaration.name.span)
    starts: dict[offsets.Vector, int] = defaultdict(int)
    for one, other in _pairs(context, declaration):
        starts[other % grid.width - one % grid.width, other // grid.width - one // grid.width] |= 1 << one
    steps = ((offsets.pattern_of([step]), build.intersection(ORIGIN, cells)) for step, cells in starts.items())
    return build.union(*(build.apply(Op.SPREAD, step, origins, grid=grid) for step, origins in steps))


def _named(context: Context, name: tree.Expression) -> tree.Links:
    entry = names.declared(context.checker, name) if isinstance(name, tree.Name) else None
    if entry is None or not isinstance(entry.definition.declaration, tree.Links):
        known = [definition.declaration.name.text for definition in context.checker.spec.declared("links")]
        hint = did_you_mean(name.span.text, known, "declare them like `links road = a1-b1-c1`")
        raise mistake(name.span, "the name of some `links` is needed here", hint)
    return entry.definition.declaration


def chains(context: Context, name: tree.Expression) -> list[int]:
    return [mask_of(chain) & context.grid(name.span).cells for chain in _cells(context, _named(context, name))]


def points(context: Context, name: tree.Name) -> int:
    return mask_of(cell for chain in _cells(context, _named(context, name)) for cell in chain)

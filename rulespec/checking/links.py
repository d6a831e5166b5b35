"""Links between points of the board."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from rulespec.builtins.registry import Place
from rulespec.checking import names
from rulespec.checking.context import Checker, Context
from rulespec.diagnostics import Span, did_you_mean
from rulespec.errors import already_reported, each, mistake
from rulespec.lowering.relations import along
from rulespec.lowering.values import Arc, Value
from rulespec.program import borders
from rulespec.program.masks import mask_of
from rulespec.program.types import NOWHERE
from rulespec.syntax import tree


def check_links(checker: Checker, all_have_edges: bool) -> None:
    """Lists the links, and adds an edge to the board for each that has fields."""
    components, context, named = checker.components, checker.context(Place.CONSTANT), Counter[frozenset[int]]()
    grid = components.grid
    for declaration in (definition.declaration for definition in checker.spec.declared("links")):
        with checker.report.collecting():
            if not isinstance(declaration, tree.Links):
                continue
            name, arcs = declaration.name.text, list[Arc]()
            for link, one, other in _joined(context, declaration):
                edge = components.first_slot if declaration.header or all_have_edges else NOWHERE
                arcs += [(one, other, edge), (other, one, edge)][: 2 if link.sign == "-" else 1]
                if edge == NOWHERE:
                    continue
                named[pair := frozenset((one, other))] += 1
                twin, ends = f"-{named[pair]}" * (named[pair] > 1), (grid.name_of(one), grid.name_of(other))
                spellings = "-".join(ends) + twin, "-".join(ends[::-1]) + twin
                components.borders.append(borders.Border(borders.EDGE, spellings, ((one, ()), (other, ())), name))
                components.contacts += borders.contacts_of_link(grid, edge, one, other)
                checker.link_rows.setdefault(name, {})[edge] = link
            checker.arcs[name] = tuple(dict.fromkeys(arcs))
            components.links[name] = tuple(dict.fromkeys(arc[:2] for arc in arcs))


def _cells(context: Context, declaration: tree.Links) -> list[list[int]]:
    grid = context.grid(declaration.name.span)

    def cell(link: tree.Link) -> int:
        name = link.name
        index = grid.find(name.text)
        if index is None and (entry := context.checker.names.get(name.text)):
            message = f"links take only the board's own names for cells, and `{name.text}` is a declared name"
            hint = "write out the cell that it stands for; or name the cells with `board map:`"
            raise mistake(name.span, message, hint, [(entry.name.span, "it is declared here")])
        if index is None:
            hint = did_you_mean(name.text, grid.names.values(), grid.extent)
            raise mistake(name.span, f"`{name.text}` is not a cell of the board", hint)
        return index

    return each(declaration.chains, lambda chain: each(chain, cell))


def _joined(context: Context, declaration: tree.Links) -> Iterator[tuple[tree.Link, int, int]]:
    """Yields each link with its cells, from and to. A link that touches a hole is left out."""
    holes = context.grid(declaration.name.span).holes
    for chain, cells in zip(declaration.chains, _cells(context, declaration), strict=True):
        for link, (one, other) in zip(chain[1:], pairwise(cells), strict=True):
            if one == other:
                raise mistake(link.name.span, f"this links `{link.name.text}` to itself")
            if link.row and not declaration.header:
                hint = f"name them first, as in `links {declaration.name.text}(length = 1)`"
                raise mistake(link.row.span, f"`{declaration.name.text}` have no fields", hint)
            if not holes & mask_of((one, other)):
                yield link, one, other


def pattern(context: Context, declaration: tree.Declaration, use: Span) -> Value:
    checker, grid = context.checker, context.grid(use)
    checker.report.reads(declaration.span)
    if not isinstance(declaration, tree.Links):
        raise already_reported()
    if (arcs := checker.arcs.get(declaration.name.text)) is None:
        # The board's holes are still being worked out, or the links have a mistake.
        joined = _joined(context, declaration)
        arcs = tuple(
            arc for link, a, b in joined for arc in [(a, b, NOWHERE), (b, a, NOWHERE)][: 1 + (link.sign == "-")]
        )
    return along(arcs, grid, use)


def _named(context: Context, name: tree.Expression) -> tree.Links:
    entry = names.declared(context.checker, name) if isinstance(name, tree.Name) else None
    if entry is None or not isinstance(entry.definition.declaration, tree.Links):
        known = [definition.declaration.name.text for definition in context.checker.spec.declared("links")]
        hint = did_you_mean(name.span.text, known, "declare them like `links road = a1-b1-c1`")
        raise mistake(name.span, "the name of some `links` is needed here", hint)
    return entry.definition.declaration


def chains(context: Context, name: tree.Expression) -> tuple[str, list[int]]:
    declaration, cells = _named(context, name), context.grid(name.span).cells
    return declaration.name.text, [mask_of(chain) & cells for chain in _cells(context, declaration)]


def points(context: Context, name: tree.Expression) -> int:
    return mask_of(cell for chain in _cells(context, _named(context, name)) for cell in chain)

"""Foresees how large the rules can grow as their calls are worked out, from their text alone."""

from collections.abc import Iterator

from rulespec.stack import deep
from rulespec.syntax import tree
from rulespec.variants import Definition, Spec


def written_out_size(spec: Spec) -> int:
    """Counts the expressions and statements that there would be if no two calls had the same arguments."""
    sizes: dict[Definition, int] = {}

    @deep
    def size_of(definition: Definition | None) -> int:
        if definition is None:
            return 0
        if definition not in sizes:
            # This ends a recursion, which is reported elsewhere.
            sizes[definition] = 0
            sizes[definition] = size_in(definition.declaration, definition.previous) + size_of(definition.previous)
        return sizes[definition]

    def size_in(declaration: tree.Declaration, previous: Definition | None = None) -> int:
        size, callees = 0, dict[tree.Node, dict[str, Definition]]()
        for node in _nodes_in(declaration):
            size += 1
            if isinstance(node, tree.Do):
                callees[node.rule] = spec.namespaces["rule"]
            elif isinstance(node, tree.Call):
                name, known = node.function.text, callees.get(node, spec.namespaces["name"])
                size += size_of(previous if name == "inherited" else known.get(name))
        return size

    definitions = (definition for namespace in spec.namespaces.values() for definition in namespace.values())
    roots = [each for each in definitions if not getattr(each.parts()[0].declaration, "parameters", ())]
    return sum(map(size_of, roots)) + sum(map(size_in, spec.examples))


def _nodes_in(declaration: tree.Declaration) -> Iterator[tree.Node]:
    """Yields each expression and statement, before those within it."""
    pending: list[object] = [declaration]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending += part
        elif isinstance(part, tree.Node):
            if not isinstance(part, tree.Declaration):
                yield part
            pending += (inner for name, inner in vars(part).items() if name not in ("name", "function", "parameters"))

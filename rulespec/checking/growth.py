"""Foresees that the rules will grow too large as their calls are worked out, far sooner than checking would."""

import functools
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulespec import limits
from rulespec.builtins import BUILTINS, REDUCERS
from rulespec.syntax import tree
from rulespec.variants import Spec

# The arguments of a call. None is anything but a number that is plainly constant.
Numbers = tuple[int | None, ...]
SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "%": operator.mod}
ALWAYS_CHECKED = ("move", "setup", "play", "before", "position", "score", "hint", "teams", "end", "invariant")
DEEPEST_ARGUMENT = 8


class Outline(NamedTuple):
    """A declaration's size, and each of its callees with what works out the arguments from its own."""

    size: int
    calls: Sequence[tuple[tree.Declaration, list[Callable[[Numbers], int | None]]]]


def will_outgrow(spec: Spec, options: Mapping[str, int]) -> bool:
    """Counts the ways of calling that differ in plain numbers. It never counts too many, so no sound file fails."""
    outline = functools.cache(functools.partial(_outline, spec, options))
    roots = (each.declaration for space in ALWAYS_CHECKED for each in spec.namespaces[space].values())
    pending: list[tuple[tree.Declaration, Numbers]] = [(root, ()) for root in (*roots, *spec.examples)]
    seen, size = set(pending), 0
    while pending and size <= limits.EXPANDED_SIZE:
        declaration, numbers = pending.pop()
        size += outline(declaration).size
        for callee, arguments in outline(declaration).calls:
            if (call := (callee, tuple([argument(numbers) for argument in arguments]))) not in seen:
                seen.add(call)
                pending.append(call)
    return size > limits.EXPANDED_SIZE


def _outline(spec: Spec, options: Mapping[str, int], declaration: tree.Declaration) -> Outline:
    nodes = list(_nodes_in(declaration))
    parameters = [name.text for name in getattr(declaration, "parameters", ())]
    unsure = {node.name.text for node in nodes if isinstance(node, tree.Binding | tree.For)} | {*BUILTINS, *REDUCERS}
    unsure |= {node.variable.text for node in nodes if isinstance(node, tree.Loop)}
    unsure |= {node.target.span.text for node in nodes if isinstance(node, tree.Set)}

    def number(node: tree.Expression, depth: int = 0) -> Callable[[Numbers], int | None]:
        match node:
            case tree.Number(value=value):
                return lambda _: value
            case tree.Name(text=text) if text in parameters and text not in unsure:
                place = parameters.index(text)
                return lambda numbers: numbers[place] if place < len(numbers) else None
            case tree.Name(text=text) if text not in unsure:
                return lambda _: options.get(text)
            case tree.Operation(operands=(one, other)) if node.operator in SIGNS and depth < DEEPEST_ARGUMENT:
                sign, left, right = SIGNS[node.operator], number(one, depth + 1), number(other, depth + 1)
                return lambda numbers: _folded(sign, left(numbers), right(numbers))
        return lambda _: None

    calls, rules = [], {node.rule for node in nodes if isinstance(node, tree.Do)}
    for node in (node for node in nodes if isinstance(node, tree.Name | tree.Call)):
        name, arguments = (node.function, node.arguments) if isinstance(node, tree.Call) else (node, ())
        callee = spec.namespaces["rule" if node in rules else "name"].get(name.text)
        is_sure = name.text not in unsure and name.text not in parameters
        if callee and is_sure and isinstance(callee.declaration, tree.Formula | tree.Routine):
            calls.append((callee.declaration, [*map(number, arguments)]))
    counted = (node for node in nodes if not isinstance(node, tree.Name) or node.text in parameters)
    return Outline(sum(isinstance(n, tree.Number | tree.Name | tree.Operation | tree.Call) for n in counted), calls)


def _folded(sign: Callable[[int, int], int], one: int | None, other: int | None) -> int | None:
    if one is None or other is None or (not other and sign in (operator.floordiv, operator.mod)):
        return None
    return result if abs(result := sign(one, other)) <= limits.LARGEST_NUMBER else None


def _nodes_in(declaration: tree.Declaration) -> Iterator[tree.Node]:
    """Yields the declaration, and each expression and statement in it."""
    pending: list[object] = [declaration]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending += part
        elif isinstance(part, tree.Node):
            yield part
            pending += (inner for name, inner in vars(part).items() if name not in ("name", "function", "parameters"))

"""A scene in which what differs from another position stands out. The two may be of different rules."""

from collections.abc import Iterator

import attrs

from _rulespec.model.position import Position
from _rulespec.model.scene import Mark, Marks, Scene, labels_of, marked, referee_scene, variable_line
from _rulespec.model.state_diff import differing_cells
from rulespec.program.masks import members
from rulespec.program.notation import write_value
from rulespec.program.schema import StateField

# A var's value for one player, or for all: its text, or that of each member of a set.
Written = str | list[str]


def contrasted(position: Position, other: Position) -> Scene:
    """Shows a position with its secrets in the open. Cells that differ have a mark, and values are `<marked>`."""
    scene, cells, theirs = referee_scene(position), position.rules.topology.cells, _variables(other)
    marks: Marks = {cells[name]: Mark.DIFFERENT for name in differing_cells(position, other) if name in cells}

    def line(name: str, values: dict[str, Written], usual: str) -> str:
        pairs = {who: (value, theirs.get(name, {}).get(who, value)) for who, value in values.items()}
        if position.rules.components.variables[name].keys:
            # Of a var with many values, those that differ would be lost among the rest.
            pairs = {who: pair for who, pair in pairs.items() if pair[0] != pair[1]}
        return variable_line(name, {who: _text(*pair) for who, pair in pairs.items()}) if pairs else usual

    lines = [line(*var, usual) for var, usual in zip(_variables(position).items(), scene.variables, strict=False)]
    lines += (marked(line, position.retired != other.retired) for line in scene.variables[len(lines) :])
    return attrs.evolve(scene, marks=marks, variables=tuple(lines))


def _text(value: Written, other: Written) -> str:
    if isinstance(value, str):
        return marked(value, value != other)
    return "{" + ", ".join(marked(member, isinstance(other, str) or member not in other) for member in value) + "}"


def _variables(position: Position) -> dict[str, dict[str, Written]]:
    rules, components = position.rules, position.rules.components

    def values(field: StateField) -> Iterator[Written]:
        for value in position.data[field.run]:
            if field.type.kind == "set" and field.type.member:
                yield [write_value(components, field.type.member, member) for member in members(value)]
            else:
                yield write_value(components, field.type, value)

    return {
        field.name: dict(zip(labels_of(components, field), values(field), strict=True))
        for field in rules.schema.variables
    }

"""The types of the language, and how each is held.

A number is itself and a truth value is 0 or 1. A cell, player, enum value, kind or offset is its index, and `nothing`
is -1. A set or a step pattern is a bit mask. A range is (low, high), a zone is (all its slots, its filled slots),
a list is a tuple, and a run is its length and then its items, the last first.
A path pattern is no value but an expression over `code.ORIGIN`.
"""

import attrs

NOWHERE = -1
# A value of any of the types, as it is held.
Datum = int | range | tuple["Datum", ...]
SINGLES = ("cell", "player", "enum", "kind")


@attrs.frozen(repr=False)
class Type:
    kind: str
    member: "Type | None" = None
    name: str = ""
    length: int = 0

    def __str__(self) -> str:
        if self.kind in ("set", "list") and self.member and self.member != NOTHING:
            length = f", of length {self.length}" if self.kind == "list" else ""
            return f"a {self.kind} of {self.member.plural}{length}"
        if self.kind == "enum":
            return f"a value of `{self.name}`"
        return _DESCRIPTIONS.get(self.kind, f"a {self.kind}")

    @property
    def blank(self) -> int:
        """How `nothing` is held; or 0, `false` or no member, in a type that has no `nothing`."""
        return NOWHERE if self.kind in SINGLES else 0

    @property
    def plural(self) -> str:
        if self.kind == "enum":
            return f"`{self.name}` values"
        return {"truth": "truth values", "steps": "patterns"}.get(self.kind, f"{self.kind}s")


_DESCRIPTIONS = {
    "truth": "a truth value",
    "nothing": "`nothing`",
    "set": "an empty set",
    "list": "an empty list",
    "kind": "a kind of piece",
    "range": "a range of numbers",
    "run": "a run of values",
    "steps": "a step pattern",
    "path": "a path pattern",
}


def set_of(member: Type) -> Type:
    return Type("set", member)


NUMBER, TRUTH, CELL, PLAYER, NOTHING = map(Type, ("number", "truth", "cell", "player", "nothing"))
KIND, OFFSET, STEPS, PATH = map(Type, ("kind", "offset", "steps", "path"))
RANGE, ZONE = Type("range", NUMBER), Type("zone", CELL)
CELLS, PLAYERS, NUMBERS, EMPTY = map(set_of, (CELL, PLAYER, NUMBER, NOTHING))

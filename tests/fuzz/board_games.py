"""Writes random games of pieces on a grid, out of the patterns and conditions that machine code has passes for."""

BOARDS = [
    *("5 by 5", "7 by 6", "8 by 8", "9 by 8", "10 by 10", "hex 6 by 6", "13 by 12"),
    *("7 by 7 without {c3, d4, e2}", "5 by 5 wrapping", "6 by 5 wrapping east"),
]
WAYS = ["north", "southwest", "east", "forward", "forward_left", "west"]
LINES = ["orthogonal", "diagonal", "adjacent", "east | west", "forward | right"]
STEPS = [*WAYS, *LINES, "leap(1, 2)", "ring(2)", "line(north, 1..3)"]
SETS = ["mine", "theirs", "empty", "occupied", "mine & king", "theirs & rook", "rook", "board - theirs", "rows(2..3)"]


class BoardGame:
    """`text` is the rule file. Nothing in it can fail, and a player with no step passes."""

    def __init__(self, chance):
        self.pick = chance.choice
        moves = "".join(
            self.pick([self.drop, self.step, self.step])(name) for name in ("one", "two")[: self.pick([1, 2])]
        )
        self.text = f"""game "Random"
players red, blue
board {self.pick(BOARDS)}
piece king letters "Kk"
piece rook letters "Rr"
var tally = 0
setup:
    place red rook at rows(1) | b2
    place blue rook at rows(5) | b4
    place red king at {self.pick(["c1", "{c1, e1}"])}
    place blue king at c5
let threats(army, open) = ({self.threats("army", "open")}) as opponent
{moves}fallback move pass
end first when turns > 4 and {self.ending()}: me wins
end stuck when not any(can_move(p) for p in players)
end long when turns >= 24
score = count(mine) + tally
"""

    def cells(self):
        return f"({self.pick(SETS)})"

    def path(self):
        steps, line, through = f"({self.pick(STEPS)})", self.pick([*WAYS, *LINES]), self.cells()
        looking = [f"{name}({line}, {through})" for name in ("slide", "slide", "beyond", "hop", "flood")]
        flanks = [f"flank({line}, theirs, mine{length})" for length in ("", ", 1")]
        return self.pick([steps] * 5 + looking + flanks)

    def reach(self, origin):
        one, other = (f"({self.path()} of {origin})" for _ in range(2))
        return self.pick([one, one, f"({one} | {other})", f"({one} - {self.cells()})", f"({self.path()} of {one})"])

    def threats(self, army, open):
        lines = [f"slide({self.pick(LINES)}, {open}) of ({army} & {self.pick(['rook', 'king'])})" for _ in range(2)]
        return " | ".join([*lines, f"({self.pick(STEPS)}) of ({army} & king)"])

    def condition(self, cell, depth=1):
        number, relation = self.pick(range(4)), self.pick(["==", "<", ">", ">=", "!="])
        forms = [
            f"{self.pick(['any', 'none'])}({self.cells()} & {self.reach(cell)})",
            f"count({self.cells()} & ({self.pick(STEPS)}) of {cell}) {relation} {number}",
            f"{cell} in {self.cells()}",
            f"{cell}.row {relation} {self.pick(['2', '(2 if me == red else 4)'])}",
            f"{cell} == first({self.cells()})",
            f"any(any({self.cells()} & way of {cell}) for way in {self.pick(LINES)})",
            f"tally % 3 {relation} 1",
        ]
        if depth and self.pick([0, 1]):
            both = self.pick([" and ", " or "]).join(self.condition(cell, 0) for _ in range(2))
            return f"({self.pick(['not ', ''])}{both})"
        return self.pick(forms[:2] * 2 + forms)

    def ending(self):
        return self.pick(
            [
                f"{self.pick(['any', 'all'])}({self.condition('c')} for c in {self.cells()} if {self.condition('c')})",
                f"any(edge(forward) & flood({self.pick(LINES)}, mine) of edge(backward))",
                f"in_a_row({self.pick([3, 4, 6])}, {self.pick(['mine - rows({1, 5})', 'theirs & rows(2..4)'])})",
                "any(mine & king & threats(theirs, empty))",
            ]
        )

    def effects(self):
        counted = f"count({self.condition('c')} for c in {self.cells()})"
        return self.pick([f"    convert theirs & {self.reach('to')}\n", f"    set tally = (tally + {counted}) % 7\n"])

    def drop(self, name):
        choice = self.pick(
            [
                f"choose to in {{c in empty where {self.condition('c')}}}",
                f"choose to in empty\n    require {self.condition('to')}",
                f"choose to in empty & {self.reach('mine')}",
            ]
        )
        return f"move {name}:\n    {choice}\n    place my rook at to\n{self.effects()}"

    def step(self, name):
        safe = "none((to if from is king else mine & king) & threats(theirs - to, (empty | from) - to))"
        needs = self.pick([safe, safe, self.condition("to"), f"{self.condition('from')} or {self.condition('to')}", ""])
        origins = self.pick(["from", "(from & rook)"])
        return (
            f"move {name}:\n    choose from in mine\n    choose to in {self.reach(origins)} - mine\n"
            + f"    require {needs}\n" * bool(needs)
            + f"    move from -> to\n{self.effects()}"
        )

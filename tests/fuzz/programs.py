"""Writes random well-typed games. Each piece of text comes with a Python function that says what it means.

No expression or effect here can fail, so a game goes wrong only by getting stuck or by writing two steps alike.
"""

import operator
from textwrap import indent

from tests.fuzz.model import BOARD, PLAYERS, SLOTS, SUITS, TAKEN, Model, Stop, World, in_order

HEAD = """game "Random"
players red, blue, green
board 3 by 3
zone bag holds 3
enum Suit = clubs, hearts, spades
piece stone(value = 0) letters "xyz"
neutral piece wall
var tally = 0
var flag = false
var spot = a1
var marks = {} in board | bag1 | bag2 | bag3
var purse per player = 1
"""
START = {"tally": 0, "flag": False, "spot": "a1", "marks": frozenset()} | {("purse", p): 1 for p in PLAYERS}
VARS = {"number": "tally", "truth": "flag", "cell": "spot", "cells": "marks"}
SET_OF = {"number": "numbers", "cell": "cells", "player": "players", "suit": "suits"}
MEMBER_OF = {whole: member for member, whole in SET_OF.items()}
CONSTANTS = {"number": range(-2, 5), "cell": BOARD + SLOTS[:1], "player": PLAYERS, "suit": SUITS}
STEPS = {"north": [(0, 1)], "southwest": [(-1, -1)], "orthogonal": [(0, 1), (1, 0), (0, -1), (-1, 0)]}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
SET_OPERATORS = {"|": operator.or_, "&": operator.and_, "-": operator.sub}


def where(test):
    """The cells whose piece passes the test."""
    return lambda run, names: {cell for cell, piece in run.world.pieces.items() if test(piece, run.me(names))}


WORDS = {
    "cells": {
        "board": lambda run, names: set(BOARD),
        "empty": lambda run, names: set(BOARD) - set(run.world.pieces),
        "occupied": lambda run, names: set(BOARD) & set(run.world.pieces),
        "bag": lambda run, names: set(SLOTS) & set(run.world.pieces),
        "rows(1)": lambda run, names: set(BOARD[:3]),
        "mine": where(lambda piece, me: piece[1] == me),
        "theirs": where(lambda piece, me: piece[1] not in (me, None)),
        "stone": where(lambda piece, me: piece[0] == "stone"),
        "face_down": where(lambda piece, me: not piece[3]),
    },
    "player": {"me": lambda run, names: run.me(names)},
    "players": {
        "players": lambda run, names: set(PLAYERS),
        "playing": lambda run, names: set(PLAYERS) - run.world.retired,
    },
    "suits": {"Suit": lambda run, names: set(SUITS)},
    "number": {"purse": lambda run, names: run.world.variables["purse", run.me(names)]},
    "truth": {"true": lambda run, names: True, "false": lambda run, names: False},
}


def reached(steps, cells):
    return {f"{chr(ord(c[0]) + x)}{int(c[1]) + y}" for c in cells if c in BOARD for x, y in steps} & set(BOARD)


def combined(form, meaning, *parts):
    """An expression whose parts are all worked out first."""
    return form.format(*(text for text, _ in parts)), lambda run, names: meaning(*(f(run, names) for _, f in parts))


def reading(form, meaning, *parts):
    """The same, where the meaning also takes the Run."""
    text, values = combined(form, lambda *values: values, *parts)
    return text, lambda run, names: meaning(run, *values(run, names))


def seen_as(value, player):
    return f"({value[0]} as {player[0]})", lambda run, names: value[1](run, names | {"me": player[1](run, names)})


class Expressions:
    """A scope maps the locals' names to their types."""

    def __init__(self, chance):
        self.chance, self.pick = chance, chance.choice
        self.names = 0
        self.definitions = []
        self.declarations = []

    def fresh(self, stem):
        self.names += 1
        return f"{stem}_{self.names}"

    def of(self, type, scope, depth=2):
        if depth <= 0 or self.chance.random() < 0.25:
            return self.leaf(type, scope)

        def part(part_type):
            return self.of(part_type, scope, depth - 1)

        forms = [
            lambda: combined("({} if {} else {})", lambda a, c, b: a if c else b, part(type), part("truth"), part(type))
        ]
        forms.append(lambda: seen_as(part(type), part("player")))
        forms += [lambda d=d: self.call(d, part) for d in self.definitions if d[0] == type]
        forms += getattr(self, "sets" if type in MEMBER_OF else type)(type, part, lambda t: self.loop(t, scope, depth))
        return self.pick(forms)()

    def leaf(self, type, scope):
        local = [name for name in scope if scope[name] == type]
        if local and self.chance.random() < 0.7:
            name = self.pick(local[-3:])
            return name, lambda run, names: names[name]
        forms = [lambda word=word: word for word in WORDS.get(type, {}).items()]
        if type in VARS:
            forms.append(lambda: (VARS[type], lambda run, names: run.world.variables[VARS[type]]))
        if type in CONSTANTS:
            value = self.pick(CONSTANTS[type])
            forms += [lambda: (f"({value})" if type == "number" else value, lambda run, names: value)] * 2
        if type == "numbers":
            forms.append(
                lambda: combined("(1..{} % 4)", lambda n: set(range(1, n % 4 + 1)), self.leaf("number", scope))
            )
            forms.append(lambda: combined("{{{} % 5, 2}}", lambda n: {n % 5, 2}, self.leaf("number", scope)))
        elif type in MEMBER_OF:
            member = MEMBER_OF[type]
            pair = self.leaf(member, scope), self.leaf(member, scope)
            forms += [lambda: combined("{{{}, {}}}", lambda a, b: {a, b}, *pair)] * 2
        return self.pick(forms)()

    def loop(self, type, scope, depth):
        """`EXPR for x in S if COND`, and the list of its values."""
        name, member = self.fresh("x"), self.pick(list(SET_OF))
        whole, inner = self.of(SET_OF[member], scope, depth - 1), scope | {name: member}
        value, wanted = self.of(type, inner, depth - 1), self.of("truth", inner, depth - 1)

        def values(run, names):
            each = (names | {name: x} for x in whole[1](run, names))
            return [value[1](run, bound) for bound in each if wanted[1](run, bound)]

        return f"{value[0]} for {name} in {whole[0]} if {wanted[0]}", values

    def number(self, _, part, loop):
        sign, whole = self.pick(list(ARITHMETIC)), self.pick(list(MEMBER_OF))

        def value_on(run, cell):
            return run.world.pieces[cell][2] if run.world.pieces.get(cell, " ")[0] == "stone" else 0

        return [
            lambda: combined(f"({{}} {sign} {{}})", ARITHMETIC[sign], part("number"), part("number")),
            lambda: combined("({} / -2)", lambda n: n // -2, part("number")),
            lambda: combined("max({}, {})", max, part("number"), part("number")),
            lambda: combined("count({})", len, part(whole)),
            lambda: combined("sum({})", sum, loop("number")),
            lambda: combined("count({})", sum, loop("truth")),
            lambda: combined("[{}, 5][{} % 2 + 1]", lambda a, i: (a, 5)[i % 2], part("number"), part("number")),
            lambda: reading("({0}.value if {0} is stone else 0)", value_on, part("cell")),
            lambda: reading("purse({})", lambda run, p: run.world.variables["purse", p], part("player")),
        ]

    def truth(self, _, part, loop):
        sign, member = self.pick(list(COMPARISONS)), self.pick(list(SET_OF))
        type = self.pick([member, SET_OF[member]])
        return [
            lambda: combined(f"({{}} {sign} {{}})", COMPARISONS[sign], part("number"), part("number")),
            lambda: combined("({} != {})", operator.ne, part(type), part(type)),
            lambda: combined("({} in {})", lambda x, s: x in s, part(member), part(SET_OF[member])),
            lambda: combined("({} and {})", operator.and_, part("truth"), part("truth")),
            lambda: combined("({} or {})", operator.or_, part("truth"), part("truth")),
            lambda: combined("(not {})", operator.not_, part("truth")),
            lambda: combined("any({})", bool, part(SET_OF[member])),
            lambda: combined("all({})", all, loop("truth")),
        ]

    def cell(self, type, part, _):
        def one_or(members, other):
            return next(iter(members)) if len(members) == 1 else other

        def last_or(members, other):
            return [other, *in_order(members)][-1]

        return [
            lambda: combined("(last({0}) if any({0}) else {1})", last_or, part(SET_OF[type]), part(type)),
            lambda: combined("(only({0}) if count({0}) == 1 else {1})", one_or, part(SET_OF[type]), part(type)),
        ]

    suit = cell

    def player(self, type, part, loop):
        return [
            *self.cell(type, part, loop),
            lambda: reading("after({})", lambda run, p: run.world.following(p), part("player")),
        ]

    def sets(self, type, part, loop):
        sign, pattern = self.pick(list(SET_OPERATORS)), self.pick(list(STEPS))
        forms = [lambda: combined(f"({{}} {sign} {{}})", SET_OPERATORS[sign], part(type), part(type))] * 2
        if type == "cells":
            forms += [
                lambda: combined(f"({pattern} of {{}})", lambda cells: reached(STEPS[pattern], cells), part("cells")),
                lambda: combined(f"({pattern} of {{}})", lambda cell: reached(STEPS[pattern], [cell]), part("cell")),
                lambda: combined("union({})", lambda sets: set().union(*sets), loop("cells")),
            ]
        return forms

    def define(self):
        """A `let` with one parameter, and perhaps a `replace ... when` over it."""
        name, type, takes = self.fresh("f"), self.pick([*VARS, "player"]), self.pick([*VARS, "player"])
        text, old = self.of(type, {"it": takes})
        self.declarations.append(f"let {name}(it) = {text}")
        meaning = old
        if self.chance.random() < 0.4:
            (text, new), (when, holds) = (
                self.of(type, {"it": takes, "inherited": type}),
                self.of("truth", {"it": takes}),
            )
            self.declarations.append(f"replace let {name}(it) = {text} when {when}")

            def meaning(run, names):
                return new(run, names | {"inherited": old(run, names)}) if holds(run, names) else old(run, names)

        self.definitions.append((type, name, takes, meaning))

    def call(self, definition, part):
        _, name, takes, meaning = definition
        text, argument = part(takes)
        return f"{name}({text})", lambda run, names: meaning(run, {"me": run.me(names), "it": argument(run, names)})


def effect(form, change, *parts):
    text, apply = reading(form, change, *parts)

    def perform(run, names):
        apply(run, names)
        run.parted = True

    return text, perform


def edit(run, cells, index, value, kinds=("stone", "wall")):
    for cell in cells & set(run.world.pieces):
        if (piece := run.world.pieces[cell])[0] in kinds:
            run.world.pieces[cell] = (*piece[:index], value, *piece[index + 1 :])


def place(run, owner, value, cells):
    run.world.pieces.update(dict.fromkeys(cells, ("stone", owner, value % 7, True)))


def remove(run, cells):
    run.world.pieces = {cell: piece for cell, piece in run.world.pieces.items() if cell not in cells}


def swap(run, one, other):
    run.world.pieces = {{one: other, other: one}.get(cell, cell): piece for cell, piece in run.world.pieces.items()}


def shuffle(run, cells):
    filled, run.settled = in_order(cells & set(run.world.pieces)), True
    for i in range(len(filled) - 1, 0, -1):
        swap(run, filled[i], filled[run.draw(i + 1)])


def pass_to(run, player):
    run.next, run.world.mover = player, run.world.mover if run.move else run.world.first_playing(player)


def retire(run, player):
    run.world.retired |= {player}
    if not run.move:
        run.world.mover = run.world.first_playing(run.world.mover)


def prefer(run, worth):
    run.worth += worth


def carry(run, origin, target):
    """To a cell, or to the first empty slot. Does nothing where the statement would fail."""
    pieces = run.world.pieces
    target = target or next((slot for slot in SLOTS if slot not in pieces), None)
    if origin in pieces and target:
        pieces[target] = pieces.pop(origin)


def sequence(statements):
    def perform(run, names):
        for _, statement in statements:
            statement(run, names)

    return "\n".join(text for text, _ in statements), perform


class Statements(Expressions):
    """`place` is "setup", "move", "planned" or "play". No name is used twice, so a routine's locals are one dict."""

    def block(self, scope, place, depth):
        scope = dict(scope)
        text, perform = sequence(
            [self.statement(scope, place, depth) for _ in range(self.chance.randint(1, depth + 2))]
        )
        return ":\n" + indent(text, "    "), perform

    def statement(self, scope, place, depth):
        forms = [self.effect] * 3 + [self.local, self.say]
        forms += [self.choose] * 3 + [self.given, self.require] if place != "setup" else []
        if depth:
            forms += [self.branch, self.each, self.repeat, self.acting, self.rule] + [self.may] * 2 * (place != "setup")
        return self.pick(forms)(scope, place, depth - 1)

    def effect(self, scope, where, _):
        def part(type):
            return self.of(type, scope)

        def store(run, name, value):
            run.world.variables[name] = value

        type = self.pick(["truth", "cell", "cells"])
        forms = [
            lambda: effect(f"set {VARS[type]} = {{}}", lambda run, v: store(run, VARS[type], v), part(type)),
            lambda: effect("set tally = {} % 9", lambda run, n: store(run, "tally", n % 9), part("number")),
            lambda: effect(
                "set purse({}) = {} % 9",
                lambda run, p, n: store(run, ("purse", p), n % 9),
                part("player"),
                part("number"),
            ),
            lambda: effect("place ({}) stone(value = {} % 7) at {}", place, *map(part, ("player", "number", "cells"))),
            lambda: effect(
                "place wall at {}",
                lambda run, c: run.world.pieces.update({c: ("wall", None, None, True)}),
                part("cell"),
            ),
            lambda: effect("remove {}", remove, part("cells")),
            lambda: effect("swap {}, {}", swap, part("cell"), part("cell")),
            lambda: effect(
                "convert {} to {}", lambda run, c, p: edit(run, c, 1, p, ["stone"]), part("cells"), part("player")
            ),
            lambda: effect("hide {}", lambda run, cells: edit(run, cells, 3, False), part("cells")),
            lambda: effect("reveal {}", lambda run, cells: edit(run, cells, 3, True), part("cells")),
            lambda: effect(
                "if {0} in face_up | face_down: move {0} -> {1}\nelse: remove {{}}",
                carry,
                part("cell"),
                part("cell"),
            ),
            lambda: effect(
                "if {0} in face_up | face_down and count(bag) < 3: move {0} -> bag\nelse: remove {{}}",
                lambda run, cell: carry(run, cell, None),
                part("cell"),
            ),
            lambda: effect(
                "retire blue if {} else green", lambda run, t: retire(run, "blue" if t else "green"), part("truth")
            ),
            lambda: effect("next {}", pass_to, part("player")),
        ]
        if where == "planned":
            forms += [lambda: effect("prefer {}", prefer, self.leaf("number", scope))] * 6
        else:
            forms += [lambda: self.roll(scope), lambda: effect("shuffle {}", shuffle, part("cells"))]
        return self.pick(forms)()

    def roll(self, scope):
        name = self.fresh("die")
        scope[name] = "number"

        def perform(run, names):
            names[name], run.parted, run.settled = run.draw(4) - 1, True, True

        return f"roll {name} in -1..2", perform

    def local(self, scope, *_):
        old = [name for name in scope if name.startswith(("local", "pick", "it"))]
        name = self.pick([*old, self.fresh("local")])
        type = scope.get(name) or self.pick([*VARS, "player"])
        text, value = self.of(type, scope)
        if type == "number":
            text, value = combined("{} % 9", lambda n: n % 9, (text, value))
        keyword, scope[name] = "set" if name in scope else "let", type
        return f"{keyword} {name} = {text}", lambda run, names: names.update({name: value(run, names)})

    def say(self, scope, *_):
        parts = self.leaf("number", scope), self.leaf(self.pick(["cell", "player", "suit"]), scope)
        return reading('say "{{{}}} {{{}}}"', lambda run, n, x: run.world.log.append(f"{n} {x}"), *parts)

    def choose(self, scope, *_, keyword="choose", members=None):
        name, type = self.fresh("pick"), "cell" if members else self.pick(list(SET_OF))
        text, members = members or self.of(SET_OF[type], scope, 1)
        scope[name] = type

        def perform(run, names):
            names[name] = run.ask(keyword, run.me(names), in_order(members(run, names)))

        return f"{keyword} {name} in {text}", perform

    def given(self, scope, *_):
        inner = dict(scope)
        statements = [self.choose(inner, keyword="given", members=self.pick([None, self.of("cells", scope, 1)]))]
        name, pattern = list(inner)[-1], self.pick(list(STEPS))
        near = f"({pattern} of {name})", lambda run, names: reached(STEPS[pattern], [names[name]])
        sign, other = self.pick(list(SET_OPERATORS)), self.of("cells", self.pick([scope, inner]), 1)
        fused = combined(f"{{}} {sign} {{}}", SET_OPERATORS[sign], *self.pick([(near, other), (other, near)]))
        statements.append(self.choose(inner, members=self.pick([None, fused]) if inner[name] == "cell" else None))
        if self.chance.random() < 0.3:
            statements.insert(index := self.pick([1, 2]), self.require(dict(list(inner.items())[: len(scope) + index])))
        scope.update([inner.popitem()])
        return sequence(statements)

    def require(self, scope, *_):
        def check(run, one, other):
            if not (one or other):
                raise Stop(run, "refused")

        return reading("require {} or {}", check, self.of("truth", scope), self.of("truth", scope, 1))

    def may(self, scope, place, depth):
        text, body = self.block(scope, place, depth)

        def perform(run, names):
            if run.ask("may", run.me(names), ()) == TAKEN:
                body(run, names)
            run.parted = True

        return f"may{text}", perform

    def branch(self, scope, place, depth):
        (test, holds), (yes, then) = self.of("truth", scope), self.block(scope, place, depth)
        no, otherwise = self.block(scope, place, depth) if self.chance.random() < 0.5 else ("", lambda run, names: None)
        text = f"if {test}{yes}" + (no and f"\nelse{no}")
        return text, lambda run, names: (then if holds(run, names) else otherwise)(run, names)

    def each(self, scope, place, depth):
        name, type = self.fresh("each"), self.pick(list(SET_OF))
        whole, members = self.of(SET_OF[type], scope, 1)
        by, key = self.pick([("", lambda run, names: 0), self.of("number", scope | {name: type}, 1)])
        text, body = self.block(scope | {name: type}, place, depth)

        def perform(run, names):
            for member in sorted(in_order(members(run, names)), key=lambda x: -key(run, names | {name: x})):
                names[name] = member
                run.round(body, names)

        return f"for {name} in {whole}{by and f' by {by}'}{text}", perform

    def repeat(self, scope, place, depth):
        name, (test, holds) = self.fresh("round"), self.of("truth", scope, 1)
        text, body = self.block(scope | {name: "number"}, place, depth)

        def perform(run, names):
            names[name] = 0
            while names[name] < 2 and holds(run, names):
                run.round(body, names)
                names[name] += 1

        return f"let {name} = 0\nwhile {name} < 2 and {test}{text}\n    set {name} = {name} + 1", perform

    def acting(self, scope, place, depth):
        (who, player), (text, body) = self.of("player", scope, 1), self.block(scope, place, depth)

        def perform(run, names):
            outer, names["me"], run.parted = names.get("me"), player(run, names), True
            body(run, names)
            names["me"], run.parted = outer, True

        return f"as {who}{text}", perform

    def changed(self, name, takes, old, place):
        """An `extend ... when` or a `replace ... when` of a rule."""
        (when, holds), (text, new) = self.of("truth", {}, 1), self.block({}, place, 0)
        change = self.pick(["extend", "replace"])
        self.declarations.append(f"{change} rule {name}(it) when {when}{text}")

        def perform(run, names):
            if change == "extend":
                old(run, names)
            if holds(run, names):
                new(run, names)
            elif change == "replace":
                old(run, names)

        return perform

    def rule(self, scope, place, depth):
        """Runs a new rule, or one that is already run elsewhere."""
        known = self.rules.setdefault((place, depth), [])
        if not known or self.chance.random() < 0.5:
            name, takes = self.fresh("rule"), self.pick([*VARS, "player"])
            text, body = self.block({"it": takes}, place, depth)
            self.declarations.append(f"rule {name}(it){text}")
            if self.chance.random() < 0.4:
                body = self.changed(name, takes, body, place)
            known.append((name, takes, body))
        name, takes, body = self.pick(known)
        text, argument = self.of(takes, scope, 1)
        return f"do {name}({text})", lambda run, names: body(run, {"me": names.get("me"), "it": argument(run, names)})


class Program(Statements):
    """`text` is the rule file, and `model` plays it. The checker may refuse it for where its steps part."""

    def __init__(self, chance, depth=2):
        super().__init__(chance)
        self.rules, self.moves, self.ranks, self.replays = {}, {}, {}, 0
        self.planned = self.pick([[], [], [], ["first"], ["first", "second"]])
        for _ in range(chance.randint(0, 3)):
            self.define()
        text, self.setup = self.block({}, "setup", 1)
        self.declarations.append(f"setup{text}")
        for name, rank in {"first": self.pick(["", "", "forced"]), "second": ""}.items():
            is_planned = name in self.planned
            text, self.moves[name] = self.block(
                {}, "planned" if is_planned else "move", depth if name == "first" else 0
            )
            self.ranks[name] = rank
            self.declarations.append(f"{rank} {'planned ' * is_planned}move {name}{text}".strip())
        self.ranks["wait"], self.moves["wait"] = "fallback", lambda run, names: None
        terms = [self.of("number", {}, 3) for _ in range(2)]
        self.score = [term for _, term in terms]
        self.declarations += ["fallback move wait", "score = " + ", ".join(text for text, _ in terms)]
        self.declare_ends()
        self.declare_play(depth)
        self.text = HEAD + "\n".join(self.declarations) + "\n"
        self.model = Model(self, World(START))

    def declare_ends(self):
        who, winner = self.of("player", {})
        self.declarations += [f"end full when tally == 4: {who} wins", "end blocked when not can_move(me) and flag"]
        self.ends = [
            (lambda run, names: run.world.variables["tally"] == 4, lambda run, names: {winner(run, names)}),
            (lambda run, names: run.world.variables["flag"] and not run.can_move(names["me"]), lambda *_: None),
        ]

    def declare_play(self, depth):
        has_play = self.chance.random() < 0.3
        text, between = self.block({}, "play", depth - 1) if has_play else ("", lambda run, names: None)
        if has_play:
            self.declarations.append("play:\n" + indent(f"for lap in 1..3{text}\n    turn", "    "))

        def lap(run, names):
            between(run, names)
            run.turn(list(self.moves))

        def play(run, names):
            for _ in range(3 if has_play else 1000):
                run.round(lap, names)

        self.play = play

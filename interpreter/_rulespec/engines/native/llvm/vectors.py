"""Writes one instruction for many lanes at once.

A value is a list of vectors of 64-bit words, the lowest first, so a mask of 128 bits in 8 lanes is two of `<8 x i64>`.
Bits past its width are 0. A condition is one word, whose bits are all alike.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial

from _rulespec.engines.native.llvm.flow import Unsuited
from _rulespec.engines.native.llvm.integers import WORD_BITS, operand

# A register's name, or a constant that every lane has.
Word = str | int
Words = list[Word]
ALL = (1 << WORD_BITS) - 1
_OPERAND = r"(%[-\w.]+|-?\d+|true|false|undef|poison)"
_TYPED = re.compile(rf"\bi(\d+) {_OPERAND}(?:, {_OPERAND})?")
_CALLEE = re.compile(r"@llvm\.([a-z0-9.]+?)(?:\.i\d+)*\(")
_ALIKE_IN_LANES = ("umin", "umax", "smin", "smax", "fshl", "fshr", "usub.sat", "uadd.sat", "bswap", "bitreverse")


class VectorWriter:
    """Writes the lines of a function. `values` holds what each register of the function for one lane has become."""

    def __init__(self, lanes: int) -> None:
        self.lanes, self.type, self.flags = lanes, f"<{lanes} x i64>", f"<{lanes} x i1>"
        self.lines: list[str] = []
        self.declarations: set[str] = set()
        self.values: dict[str, Words] = {}
        self.reserved: dict[str, str] = {}
        self._names, self._numbers = 0, dict[Word, list[str]]()

    def fresh(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def compute(self, instruction: str) -> str:
        name = "%" + self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return name

    def typed(self, word: Word) -> str:
        return f"{self.type} " + (word if isinstance(word, str) else f"splat (i64 {operand(word, WORD_BITS)})")

    def call(self, result: str, name: str, *arguments: str) -> str:
        self.declarations.add(f"declare {result} @llvm.{name}({', '.join(map(_type_of, arguments))})")
        return self.compute(f"call {result} @llvm.{name}({', '.join(arguments)})")

    def binary(self, operation: str, left: Word, right: Word) -> Word:
        if operation == "and" and 0 in (left, right):
            return 0
        if right == (ALL if operation == "and" else 1 if operation in ("mul", "sdiv", "udiv") else 0):
            return left
        if left == 0 and operation in ("or", "xor", "add"):
            return right
        return self.compute(f"{operation} {self.typed(left)}, {self.typed(right).removeprefix(self.type)}")

    def flags_of(self, relation: str, left: Word, right: Word) -> str:
        return self.compute(f"icmp {relation} {self.typed(left)}, {self.typed(right).removeprefix(self.type)}")

    def compare(self, relation: str, left: Word, right: Word) -> Word:
        return self.compute(f"sext {self.flags} {self.flags_of(relation, left, right)} to {self.type}")

    def select(self, condition: Word, then: Word, otherwise: Word) -> Word:
        if then == otherwise:
            return then
        flags = self.flags_of("slt", condition, 0)
        return self.compute(f"select {self.flags} {flags}, {self.typed(then)}, {self.typed(otherwise)}")

    def in_any_lane(self, condition: Word) -> str:
        bits = self.compute(f"bitcast {self.flags} {self.flags_of('slt', condition, 0)} to i{self.lanes}")
        return self.compute(f"icmp ne i{self.lanes} {bits}, 0")

    def broadcast(self, number: str) -> Word:
        first = self.compute(f"insertelement {self.type} poison, i64 {number}, i64 0")
        return self.compute(
            f"shufflevector {self.typed(first)}, {self.type} poison, <{self.lanes} x i32> zeroinitializer"
        )

    def reserve(self) -> str:
        name = "%" + self.fresh()
        self.reserved[name] = f"{name} = alloca {self.type}"
        return name

    def apart(self, word: Word) -> list[str]:
        """Gives each lane's number. Going through memory leaves the vector units free for other work."""
        place = self.reserve()
        self.lines.append(f"store volatile {self.typed(word)}, ptr {place}")
        places = [self.compute(f"getelementptr i64, ptr {place}, i64 {lane}") for lane in range(self.lanes)]
        return [self.compute(f"load volatile i64, ptr {each}") for each in places]

    def together(self, numbers: list[str]) -> Word:
        word = "poison"
        for lane, number in enumerate(numbers):
            word = self.compute(f"insertelement {self.typed(word)}, i64 {number}, i64 {lane}")
        self._numbers[word] = numbers
        return word

    def read(self, text: str, bits: int) -> Words:
        """Gives the words of an operand."""
        if text.startswith("%"):
            return self.values[text]
        number = int({"true": "-1", "false": "0", "undef": "0", "poison": "0"}.get(text, text))
        number &= ALL if bits == 1 else (1 << bits) - 1
        return [number >> shift & ALL for shift in range(0, bits, WORD_BITS)]

    def write(self, instruction: str, active: Word) -> Words:
        """Writes an instruction that touches no memory. It must do no harm in the lanes that are not `active`."""
        operation, *rest = instruction.split()
        found = [(int(bits), text) for bits, *texts in _TYPED.findall(instruction) for text in texts if text]
        operands, bits = [self.read(text, bits) for bits, text in found], found[0][0] if found else 0
        binary = partial(self.binary, operation)
        match operation, operands:
            case "freeze", [value]:
                return value
            case "select", [[condition], then, otherwise] if found[1][0] == 1 and (otherwise == [0] or then == [ALL]):
                return [
                    self.binary("and", condition, *then) if then != [ALL] else self.binary("or", condition, *otherwise)
                ]
            case "select", [[condition], then, otherwise]:
                return [*map(partial(self.select, condition), then, otherwise)]
            case "zext" | "trunc" | "sext", [value]:
                return self._resized(value, bits, int(rest[-1][1:]), operation == "sext")
            case "and" | "or" | "xor", [left, right]:
                return [*map(binary, left, right)]
            case "icmp", [left, right] if bits > 1 or rest[0] in ("eq", "ne"):
                return [self._ordered(rest[0], left, right, bits)]
            case "call", _ if callee := _CALLEE.search(instruction):
                return self._intrinsic(callee[1], operands, bits)
            case "add" | "sub", [left, right] if bits > 1:
                return self._cut(self._carried(operation, left, right), bits)
            case "shl" | "lshr", [value, [distance, *_]]:
                return self._cut(self._shifted(value, distance, operation == "shl"), bits)
            case "mul", [[left], [right]]:
                return self._cut([binary(left, right)], bits)
            case "ashr", [[value], [distance]]:
                return self._cut([binary(self._signed(value, bits), distance)], bits)
            case "udiv" | "urem" | "sdiv" | "srem", [[left], [right]] if bits == WORD_BITS or operation[0] == "u":
                divisor = right if isinstance(right, int) else self.select(active, right, 1)
                return [0 if operation.endswith("rem") and divisor == 1 else binary(left, divisor)]
        raise Unsuited(instruction)

    def _fold(self, operation: str, words: Iterable[Word]) -> Word:
        total: Word = 0
        for word in words:
            total = self.binary(operation, total, word)
        return total

    def _cut(self, words: Words, bits: int) -> Words:
        return [*words[:-1], self.binary("and", words[-1], ALL >> -bits % WORD_BITS)]

    def _signed(self, word: Word, bits: int) -> Word:
        return self.binary("ashr", self.binary("shl", word, -bits % WORD_BITS), -bits % WORD_BITS)

    def _resized(self, value: Words, bits: int, wanted: int, is_signed: bool) -> Words:
        length = -(-wanted // WORD_BITS)
        if wanted == 1:
            return [self.compare("ne", self.binary("and", value[0], 1), 0)]
        if not is_signed:
            return self._cut([*self._cut(value, bits), *[0] * length][:length], wanted)
        last = value[-1] if bits == 1 else self._signed(value[-1], bits)
        return self._cut([*value[:-1], last, *[self.compare("slt", last, 0)] * length][:length], wanted)

    def _ordered(self, relation: str, left: Words, right: Words, bits: int) -> Word:
        if relation in ("eq", "ne") and left[1:]:
            return self.compare(relation, self._fold("or", map(partial(self.binary, "xor"), left, right)), 0)
        if relation[0] == "s":
            left, right = ([*side[:-1], self._signed(side[-1], bits)] for side in (left, right))
        relations = [*["u" + relation[1:]] * (len(left) - 1), relation]
        holds = self.compare(relations[0], left[0], right[0])
        for higher, one, other in zip(relations[1:], left[1:], right[1:], strict=True):
            holds = self.select(self.compare("eq", one, other), holds, self.compare(higher, one, other))
        return holds

    def _carried(self, operation: str, left: Words, right: Words) -> Words:
        """Adds or subtracts word by word. As a condition, a carry is -1."""
        words, undo, beyond = Words(), *(("sub", "ult") if operation == "add" else ("add", "ugt"))
        carry: Word = 0
        for one, other in zip(left, right, strict=True):
            words.append(self.binary(undo, total := self.binary(operation, one, other), carry))
            carry = self.binary("or", self.compare(beyond, total, one), self.compare(beyond, words[-1], total))
        return words

    def _shifted(self, value: Words, distance: Word, is_up: bool) -> Words:
        toward, back = ("shl", "lshr") if is_up else ("lshr", "shl")
        if not value[1:]:
            return [self.binary(toward, value[0], distance)]

        def moved(operation: str, word: Word, by: Word) -> Word:
            if isinstance(by, int):
                return self.binary(operation, word, by) if 0 <= by < WORD_BITS else 0
            fits = self.flags_of("ult", by, WORD_BITS)
            return self.compute(
                f"select {self.flags} {fits}, {self.typed(self.binary(operation, word, by))}, {self.typed(0)}"
            )

        def part(word: Word, apart: int) -> Word:
            """Gives what lands of a word on the one that is so many bits further on."""
            if isinstance(distance, int):
                return (
                    moved(toward, word, distance - apart) if distance >= apart else moved(back, word, apart - distance)
                )
            short = moved(back, word, self.binary("sub", apart, distance)) if apart else 0
            return self.binary("or", moved(toward, word, self.binary("sub", distance, apart)), short)

        words = value if is_up else value[::-1]
        found = [
            self._fold(
                "or", (part(word, (to - at) * WORD_BITS) for at, word in enumerate(words[: to + 1]) if word != 0)
            )
            for to in range(len(words))
        ]
        return found if is_up else found[::-1]

    def _intrinsic(self, name: str, operands: list[Words], bits: int) -> Words:
        def of_words(*words: Word) -> str:
            flag = ["i1 0"] if name in ("cttz", "ctlz", "abs") else []
            return self.call(self.type, f"{name}.v{self.lanes}i64", *map(self.typed, words), *flag)

        value, padding = operands[0], [0] * (len(operands[0]) - 1)
        if name == "ctpop":
            return [self._fold("add", map(of_words, value)), *padding]
        if name == "cttz" and not padding and value[0] in self._numbers:
            return [
                self.together([self.call("i64", "cttz.i64", f"i64 {it}", "i1 0") for it in self._numbers[value[0]]])
            ]
        if name == "cttz":
            last = self.binary("or", value[-1], 1 << bits % WORD_BITS if bits % WORD_BITS else 0)
            return [self._zeros(of_words, [*value[:-1], last]), *padding]
        if name == "ctlz":
            return [self.binary("sub", self._zeros(of_words, value[::-1]), -bits % WORD_BITS), *padding]
        if bits != WORD_BITS:
            raise Unsuited(name)
        if name in (*_ALIKE_IN_LANES, "abs"):
            return [of_words(*(words[0] for words in operands[: 1 if name == "abs" else None]))]
        if not name.startswith("x86."):
            raise Unsuited(name)
        # It has no form for vectors, and is still quicker lane by lane than doing without.
        rows = zip(*(self.apart(words[0]) for words in operands), strict=True)
        return [self.together([self.call("i64", name, *(f"i64 {number}" for number in row)) for row in rows])]

    def _zeros(self, count: Callable[[Word], Word], words: Words) -> Word:
        """Counts the zeros before the first one, in the first word that has any."""
        first = words[-1]
        before: Word = (len(words) - 1) * WORD_BITS
        for at, word in reversed([*enumerate(words[:-1])]):
            is_empty = self.compare("eq", word, 0)
            first, before = self.select(is_empty, first, word), self.select(is_empty, before, at * WORD_BITS)
        return self.binary("add", count(first), before)


def _type_of(typed: str) -> str:
    return typed[: typed.index(">") + 1] if typed.startswith("<") else typed.split()[0]

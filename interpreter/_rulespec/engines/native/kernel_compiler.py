"""Compiles a kernel's methods from Python to LLVM's text, so that each search is written once for both engines.

    def gain(self, ply: int) -> int:
        self.effort += 1
        return self.values[ply] - self.game.hint(ply, 0)

becomes `i64 kernel_gain(i64* block, i64 ply)`. `effort` is a word of the block. `values` is two, an address and a
length, and an index past that length stops the kernel and leaves the line's number in the block. `hint` is called
through an address in the block.

It knows: `if`, `while`, `for` over a `range` of one or two numbers, and assignment to one place; arithmetic, logic and
comparison; `min`, `max`, `abs`, `int`, `sqrt` and `bit_length`; the module's constants, the kernel's other methods,
inherited ones too, and its simulators' primitives. Whole numbers have 64 bits and must not overflow. `//` and `%` are
for those that are not negative, and a local keeps the type that it is first given. Only rulespec's own source comes
here, never a rule file.
"""

import ast
import inspect
import sys
from collections.abc import Iterable, Mapping

from llvmlite import ir

WHOLE, FRACTION = ir.IntType(64), ir.DoubleType()
_TYPES = {"q": WHOLE, "d": FRACTION, "int": WHOLE, "bool": WHOLE, "None": WHOLE, "float": FRACTION}
# An array may hold its numbers in 32 bits.
SMALL, ROUGH = _TYPES["i"], _TYPES["f"] = ir.IntType(32), ir.FloatType()
_ON_WHOLES = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "udiv",
    ast.Mod: "urem",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
_ON_FRACTIONS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
# For each field of the block, its first word and the type of its numbers.
Places = dict[str, tuple[int, ir.Type]]


def write_kernel(kind: type, fields: Iterable[tuple[str, str]]) -> str:
    """Writes each method as `kernel_NAME`, which takes the block of attributes first."""
    module = ir.Module()
    by_name = {
        method.name: (method, vars(sys.modules[each.__module__]))
        for each in reversed(kind.__mro__[:-1])
        for method in ast.iter_child_nodes(ast.parse(inspect.getsource(each)).body[0])
        if isinstance(method, ast.FunctionDef) and method.name != "__init__"
    }
    methods = dict(by_name.values())
    places, word = {}, 0
    for name, letters in fields:
        places[f"self.{name}"], word = (word, _TYPES[letters[-1]]), word + len(letters[:2])
    for method in methods:
        annotations = [method.returns, *(argument.annotation for argument in method.args.args[1:])]
        result, *parameters = (_TYPES[ast.unparse(annotation or ast.Pass())] for annotation in annotations)
        ir.Function(module, ir.FunctionType(result, [WHOLE.as_pointer(), *parameters]), f"kernel_{method.name}")
    for method, constants in methods.items():
        _Method(module.get_global(f"kernel_{method.name}"), places, constants).write(method)
    return str(module)


class _Method:
    def __init__(self, function: ir.Function, places: Places, constants: Mapping[str, float]) -> None:
        self.function, self.places, self.constants, self.block = function, places, constants, function.args[0]
        self.block.add_attribute("noalias")
        self.entry = ir.IRBuilder(function.append_basic_block())
        self.code = ir.IRBuilder(function.append_basic_block())
        self.locals: dict[str, ir.Value] = {}
        self.loops: list[tuple[ir.Block, ir.Block]] = []

    def write(self, method: ast.FunctionDef) -> None:
        for parameter, argument in zip(method.args.args[1:], self.function.args[1:], strict=True):
            self.assign(ast.Name(parameter.arg), argument)
        self.statements(method.body)
        self.code.ret(self.function.return_value.type(0))
        self.entry.branch(self.function.blocks[1])

    def statements(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self.statement(statement)

    def statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([target], value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                self.assign(target, self.arithmetic(operator, self.value(target), self.value(value)))
            case ast.If(test, body, otherwise):
                with self.code.if_else(self.truth(self.value(test))) as branches:
                    for branch, statements in zip(branches, (body, otherwise), strict=True):
                        with branch:
                            self.statements(statements)
            case ast.While(test, body, []):
                self.loop(test, body)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*start, stop]), body, []) if len(start) < 2:
                following, end = f"_{name}_{statement.lineno}", f"_end_{statement.lineno}"
                self.assign(ast.Name(following), self.value(start[0]) if start else WHOLE(0))
                self.assign(ast.Name(end), self.value(stop))
                test = ast.parse(f"{following} < {end}", mode="eval").body
                self.loop(test, [*ast.parse(f"{name} = {following}; {following} += 1").body, *body])
            case ast.Break() | ast.Continue():
                self.code.branch(self.loops[-1][isinstance(statement, ast.Break)])
                self.code.position_at_end(self.function.append_basic_block())
            case ast.Return(value):
                self.code.ret(self.converted(self.value(value) if value else WHOLE(0), self.function.return_value.type))
                self.code.position_at_end(self.function.append_basic_block())
            case _:
                raise _unknown(statement)

    def loop(self, test: ast.expr, body: list[ast.stmt]) -> None:
        again, inside, done = (self.function.append_basic_block() for _ in range(3))
        self.code.branch(again)
        self.code.position_at_end(again)
        self.code.cbranch(self.truth(self.value(test)), inside, done)
        self.code.position_at_end(inside)
        self.loops.append((again, done))
        self.statements(body)
        self.loops.pop()
        self.code.branch(again)
        self.code.position_at_end(done)

    def assign(self, target: ast.expr, value: ir.Value) -> None:
        if isinstance(target, ast.Name) and target.id not in self.locals:
            self.locals[target.id] = self.entry.alloca(value.type)
        place = self.place(target)
        if place.type.pointee == SMALL:
            value = self.code.trunc(value, SMALL)
        elif place.type.pointee == ROUGH:
            value = self.code.fptrunc(self.converted(value, FRACTION), ROUGH)
        self.code.store(self.converted(value, place.type.pointee), place)

    def word(self, index: int, type: ir.Type = WHOLE) -> ir.Value:
        return self.code.bitcast(self.code.gep(self.block, [WHOLE(index)]), type.as_pointer())

    def place(self, target: ast.expr) -> ir.Value:
        match target:
            case ast.Name(name):
                return self.locals[name]
            case ast.Attribute():
                return self.word(*self.places[ast.unparse(target)])
            case ast.Subscript(array, subscript):
                (word, type), index = self.places[ast.unparse(array)], self.value(subscript)
                is_outside = self.code.icmp_unsigned(">=", index, self.code.load(self.word(word + 1)))
                with self.code.if_then(is_outside, likely=False):
                    self.code.store(WHOLE(target.lineno), self.word(*self.places["self.out_of_bounds"]))
                    self.code.ret(self.function.return_value.type(0))
                return self.code.gep(self.code.load(self.word(word, type.as_pointer())), [index])
        raise _unknown(target)

    def value(self, expression: ast.expr) -> ir.Value:
        match expression:
            case ast.Constant(int() | float() as number):
                return FRACTION(number) if isinstance(number, float) else WHOLE(int(number))
            case ast.Name(name) if name not in self.locals:
                return self.value(ast.Constant(self.constants[name]))
            case ast.BinOp(left, operator, right):
                return self.arithmetic(operator, self.value(left), self.value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self.arithmetic(ast.Sub(), WHOLE(0), self.value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return self.code.zext(self.compare("==", self.value(operand), WHOLE(0)), WHOLE)
            case ast.Compare(left, [relation], [right]):
                holds = self.compare(_RELATIONS[type(relation)], self.value(left), self.value(right))
                return self.code.zext(holds, WHOLE)
            case ast.BoolOp(operator, [first, *rest]):
                one, other = self.value(first), ast.BoolOp(operator, rest) if rest[1:] else rest[0]
                return self.either(one, other, one) if isinstance(operator, ast.And) else self.either(one, one, other)
            case ast.IfExp(test, then, otherwise):
                return self.either(self.value(test), then, otherwise)
            case ast.Call(ast.Attribute(number, "bit_length")):
                return self.code.sub(WHOLE(64), self.code.ctlz(self.value(number), ir.IntType(1)(0)))
            case ast.Call(callee, arguments):
                return self.call(ast.unparse(callee).split("."), [self.value(argument) for argument in arguments])
        held = self.code.load(self.place(expression))
        if held.type == SMALL:
            return self.code.sext(held, WHOLE)
        return self.code.fpext(held, FRACTION) if held.type == ROUGH else held

    def either(self, test: ir.Value, *sides: ir.Value | ast.expr) -> ir.Value:
        """Picks one of two sides. Each is a value, or an expression that is worked out only if it is picked."""
        found = []
        with self.code.if_else(self.truth(test)) as branches:
            for branch, side in zip(branches, sides, strict=True):
                with branch:
                    found.append((self.value(side) if isinstance(side, ast.expr) else side, self.code.block))
        result = self.code.phi(found[0][0].type)
        for incoming in found:
            result.add_incoming(*incoming)
        return result

    def call(self, callee: list[str], arguments: list[ir.Value]) -> ir.Value:
        match callee, arguments:
            case ["min" | "max" as name], [one, other]:
                one, other = self.alike(one, other)
                return self.code.select(self.compare("<" if name == "min" else ">", other, one), other, one)
            case ["abs"], [one]:
                return self.call(["max"], [one, self.arithmetic(ast.Sub(), WHOLE(0), one)])
            case ["int"], [one]:
                return self.code.fptosi(one, WHOLE)
            case ["sqrt"], [one]:
                root = self.function.module.declare_intrinsic("llvm.sqrt", [FRACTION])
                return self.code.call(root, [self.converted(one, FRACTION)])
            case ["self", game, name], _:
                type = ir.FunctionType(WHOLE, [WHOLE] * (1 + len(arguments))).as_pointer()
                primitive = self.code.load(self.word(self.places[f"self.{game}.{name}"][0], type))
                return self.code.call(primitive, [self.code.load(self.word(*self.places[f"self.{game}"])), *arguments])
        method = self.function.module.get_global(f"kernel_{callee[-1]}")
        passed = (self.converted(given, taken.type) for given, taken in zip(arguments, method.args[1:], strict=True))
        result = self.code.call(method, [self.block, *passed])
        failed_line = self.code.load(self.word(*self.places["self.out_of_bounds"]))
        with self.code.if_then(self.truth(failed_line), likely=False):
            self.code.ret(self.function.return_value.type(0))
        return result

    def converted(self, value: ir.Value, type: ir.Type) -> ir.Value:
        """Makes a whole number a fraction where one is wanted. The other way, the types clash and LLVM says so."""
        return self.code.sitofp(value, FRACTION) if (value.type, type) == (WHOLE, FRACTION) else value

    def alike(self, left: ir.Value, right: ir.Value) -> tuple[ir.Value, ir.Value]:
        return self.converted(left, right.type), self.converted(right, left.type)

    def arithmetic(self, operator: ast.operator, left: ir.Value, right: ir.Value) -> ir.Value:
        left, right = self.alike(self.converted(left, FRACTION) if isinstance(operator, ast.Div) else left, right)
        return getattr(self.code, (_ON_WHOLES if left.type == WHOLE else _ON_FRACTIONS)[type(operator)])(left, right)

    def compare(self, relation: str, left: ir.Value, right: ir.Value) -> ir.Value:
        left, right = self.alike(left, right)
        return (self.code.icmp_signed if left.type == WHOLE else self.code.fcmp_ordered)(relation, left, right)

    def truth(self, value: ir.Value) -> ir.Value:
        return self.compare("!=", value, WHOLE(0))


def _unknown(node: ast.AST) -> NotImplementedError:
    return NotImplementedError(f"a kernel cannot say `{ast.unparse(node)}`")

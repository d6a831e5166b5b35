"""Replaces a long expression by a table, where all that it depends on is one or two cells or other small numbers.

    choose from in mine
    choose to in orthogonal of from

`orthogonal of from` reads nothing of the state, and `bit_widths` knows that on a board of 3 by 3 `from` is 0 to 8. So
the evaluator works out nine masks now, and the code makes one load in place of four shifts.
"""

from collections.abc import Iterable, Mapping
from itertools import product
from math import prod

from _rulespec.engines.native.bit_widths import Whole
from _rulespec.engines.native.code_analysis import size_of
from _rulespec.engines.native.emit import storage
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.llvm.integers import Int, Register
from rulespec import limits
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.evaluator import Evaluator
from rulespec.program.operations import Op
from rulespec.program.walking import within
from rulespec.stack import deep

SMALLEST_WORTHWHILE = 8
LONGEST_TABLE, MOST_INDICES = limits.BOARD_SIDE**2 + 1, 2
# Its length times the size of the expression: this bounds the time that working it out takes.
MOST_WORK = 20_000


@deep
def _work_left(frame: Frame, expression: object, unknown: Iterable[code.Var]) -> int:
    """Measures an expression without the operands that are known."""
    if not isinstance(expression, code.Apply):
        return size_of(frame.job.sizes, expression)
    own = SMALLEST_WORTHWHILE if expression.grid else 1
    return own + sum(_work_left(frame, it, unknown) for it in expression.arguments if not it.free.isdisjoint(unknown))


def _is_worthwhile(frame: Frame, expression: code.Expr, unknown: Iterable[code.Var]) -> bool:
    if frame.job.module.is_for_lanes:
        # Lanes look up one by one, which beats only a loop.
        return code.Fold in map(type, within([expression], lambda _: True))
    if isinstance(expression, code.Apply) and expression.op is Op.SPREAD:
        pattern = expression.arguments[0]
        return not isinstance(pattern, code.Const) or pattern.value.bit_count() > 2
    return _work_left(frame, expression, unknown) >= SMALLEST_WORTHWHILE


def looked_up(frame: Frame, expression: code.Expr) -> Int | None:
    """Writes the expression as a load from a table, or gives None if that is not possible or not worthwhile."""
    job = frame.job
    if code.STATE in expression.free or not isinstance(job.shapes[expression], Whole):
        return None
    known = {var: held for var in expression.free if storage.is_known(held := frame.locals.get(var))}
    if not 0 < len(expression.free) - len(known) <= MOST_INDICES:
        return None
    domains = dict[code.Var, range]()
    for var in sorted(expression.free - known.keys(), key=lambda var: var.name):
        shape = job.shapes[var]
        if not (isinstance(shape, Whole) and isinstance(frame.local(var), Register)) or shape.least < -1:
            return None
        domains[var] = range(shape.least, min(shape.top, LONGEST_TABLE) + 1)
    length = prod(map(len, domains.values()))
    if (
        length > LONGEST_TABLE
        or not _is_worthwhile(frame, expression, domains)
        or size_of(job.sizes, expression) * (length - 1) > MOST_WORK
    ):
        return None
    key = expression, *known.items(), *domains
    if key not in job.tables:
        job.tables[key] = _entries(expression, known, domains)
    table, rounds = job.tables[key]
    if not table:
        return None
    frame.owe(rounds)
    index: Int = 0
    for var, domain in domains.items():
        index = index * len(domain) + storage.as_int(frame.local(var)) - domain.start
    return storage.lookup(frame.function, table, index)


def _entries(
    expression: code.Expr, known: Mapping[code.Var, object], domains: dict[code.Var, range]
) -> tuple[tuple[int, ...], int]:
    """Works out the table, and the most rounds that an entry takes. The table is empty if any entry fails.

    The expression may be guarded, so some of the indices may make no sense for it.
    """
    evaluator, entries, most = Evaluator(rounds=MOST_WORK), [], 0
    try:
        for row in product(*domains.values()):
            before = evaluator.rounds
            entries.append(int(evaluator.value(expression, {**known, **dict(zip(domains, row, strict=True))})))
            most = max(most, before - evaluator.rounds)
    except (RulesError, IndexError, ValueError, NotImplementedError):
        return (), 0
    return tuple(entries), most

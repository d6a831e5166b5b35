"""The moves, ends and branches that never ran."""

from collections.abc import Iterator

import attrs

from _rulespec.testing.search.options import Editions
from rulespec.diagnostics import Span
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.graph import Branch

SORTS = ("move", "end", "branch")


@attrs.frozen
class Site:
    sort: str
    span: Span
    description: str
    ran: bool


def coverage(editions: Editions) -> list[Site]:
    """Over every choice of options that was compiled. A branch that the options decide is no branch."""
    program, seen = editions.game._program, editions.footprints
    sites = [Site("move", move.span, f"move {move.name}", move.name in seen.moves) for move in program.moves]
    sites += [Site("end", span, f"end {name}", n in seen.ends) for n, (name, span) in enumerate(program.ends.items())]
    for span, taken in {branch for game in editions.games for branch in _branches(game._program)}:
        heading = " ".join(span.text.split()).removesuffix(":")
        sites.append(
            Site("branch", span, heading if taken else f"the else of {heading}", (span, taken) in seen.branches)
        )
    files = list(editions.game._spec.layers)
    return sorted(sites, key=lambda site: (files.index(site.span.source), site.span.start, site.description))


def _branches(program: Program) -> Iterator[tuple[Span, bool]]:
    pending: list[object] = [node.action for node in program.graph.nodes]
    entered: set[code.Procedure] = set()
    while pending:
        match action := pending.pop():
            case code.Do(procedure=procedure) if procedure not in entered:
                entered.add(procedure)
                pending += procedure.body
            case code.If():
                pending += [*action.then, *action.otherwise]
                if action.span:
                    yield from [(action.span, True)] * bool(action.then) + [(action.span, False)] * bool(
                        action.otherwise
                    )
            case code.Loop() | code.May():
                pending += action.body
                if action.span:
                    yield action.span, True
            case Branch(span=Span() as span):
                yield span, True

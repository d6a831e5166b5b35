"""What a pass is worth: rules that never ran, cases that never arose, and options that were hardly tried."""

import itertools
from collections.abc import Iterator, Sequence

import attrs

from _rulespec.engines.plain.metered import branches_of
from _rulespec.model import Options
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search.findings import Findings
from _rulespec.testing.search.options import Editions
from rulespec.diagnostics import Span
from rulespec.program.game import Invariant, OptionValue

SORTS = ("move", "end", "branch")
# A value was hardly tried if it had fewer games than this. Of a wide range, only the first values are looked at.
ENOUGH_GAMES, MOST_VALUES = 20, 1000


@attrs.frozen
class Site:
    sort: str
    span: Span
    description: str
    ran: bool


@attrs.frozen
class Undecided:
    """A case of an invariant that was never the one to make it hold. With no `case`, it was never checked at all."""

    invariant: Invariant
    case: Span | None


@attrs.frozen
class Worth:
    """It `is_exhaustive` if every game was tried, with every choice of options."""

    sites: list[Site]
    undecided: list[Undecided]
    hardly_tried: dict[str, list[OptionValue]]
    is_exhaustive: bool


def worth_of(oracle: Oracle, findings: Findings, exhausted: Sequence[Options]) -> Worth:
    sites, undecided = _sites(oracle.editions), [*_undecided(oracle.editions)]
    return Worth(sites, undecided, hardly_tried(findings, exhausted), len(exhausted) == oracle.space.size)


def hardly_tried(findings: Findings, exhausted: Sequence[Options]) -> dict[str, list[OptionValue]]:
    space = findings.arena.space
    whole = {each for options in exhausted for each in {**space.defaults, **options}.items()}
    scant = {
        name: [
            value
            for value in itertools.islice(values, MOST_VALUES)
            if findings.games_with[name, value] < ENOUGH_GAMES and (name, value) not in whole
        ]
        for name, values in space.values.items()
    }
    return {name: values for name, values in scant.items() if values}


def _undecided(editions: Editions) -> Iterator[Undecided]:
    for index, invariant in enumerate(editions.rules.program.invariants):
        for number, case in enumerate(invariant.cases):
            if (index, number) not in editions.footprints.cases:
                yield Undecided(invariant, case.span if invariant.cases[1:] else None)


def _sites(editions: Editions) -> list[Site]:
    """Lists the sites of every choice of options that was compiled. A branch that the options decide is none."""
    program, seen = editions.rules.program, editions.footprints
    sites = [Site("move", move.span, f"move {move.name}", move.name in seen.moves) for move in program.moves]
    sites += [Site("end", span, f"end {name}", n in seen.ends) for n, (name, span) in enumerate(program.ends.items())]
    for span, taken in {branch for rules in editions.compiled for branch in branches_of(rules.program)}:
        heading = " ".join(span.text.split()).removesuffix(":")
        description = heading if taken else f"the else of {heading}"
        sites.append(Site("branch", span, description, (span, taken) in seen.branches))
    files = list(editions.rules.spec.layers)
    return sorted(sites, key=lambda site: (files.index(site.span.source), site.span.start, site.description))

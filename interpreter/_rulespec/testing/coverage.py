"""The moves, ends and branches that never ran."""

import attrs

from _rulespec.engines.plain.metered import branches_of
from _rulespec.testing.search.options import Editions
from rulespec.diagnostics import Span

SORTS = ("move", "end", "branch")


@attrs.frozen
class Site:
    sort: str
    span: Span
    description: str
    ran: bool


def coverage(editions: Editions) -> list[Site]:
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

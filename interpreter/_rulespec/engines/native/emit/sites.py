"""Reads the sites of a state for one seat, and notes which have changed since that seat's last reading."""

from contextlib import nullcontext

from _rulespec.engines.native.emit import censoring, masks
from _rulespec.engines.native.emit.expressions import integer
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.llvm.integers import WORD_BITS, Int, bits_for, equal, is_index, negation, resized
from _rulespec.engines.native.workspace import CHANGES, SITE_READINGS
from _rulespec.engines.planes import CELL, VIEWER
from _rulespec.engines.sites import Sites
from rulespec.program import code


def covered_sites(job: Job) -> Sites:
    """Gives the job's sites, once it knows how wide their values are."""
    sites, seats = Sites(job.program), len(job.program.components.players)
    widest = [code.Assign(VIEWER, code.Const(seats - 1)), code.Assign(CELL, code.Const(sites.cells))]
    job.shapes.cover([*widest, sites.content, sites.room, *sites.values])
    return sites


def read_sites(state: Frame, sites: Sites, seat: Int) -> Int:
    job, function = state.job, state.function
    seats, count = len(job.program.components.players), function.mutable()
    function.stop_unless(is_index(seat, seats))

    def note(site: Int, reading: Int) -> None:
        at, reading = seat * sites.count + site, resized(reading, WORD_BITS)
        state.space[count.value + CHANGES] = at
        count.add(negation(equal(state.space[at + SITE_READINGS], reading)))
        state.space[at + SITE_READINGS] = reading

    state.refuel()
    with state.copied() if job.program.has_secrets else nullcontext(state) as seen:
        if job.program.has_secrets:
            censoring.blank(seen, seat)
        seen = seen.binding({VIEWER: seat})

        def note_cell(cell: Int) -> None:
            note(cell, integer(seen.binding({CELL: cell}), sites.content))

        if sites.is_plain:
            masks.each(function, _touched(seen, sites, seat, seats), note_cell)
        else:
            with function.counting(0, sites.cells) as cell:
                note_cell(cell)
        for site, value in enumerate(sites.values, sites.cells):
            note(site, integer(seen, value))
    return count.value


def _touched(seen: Frame, sites: Sites, seat: Int, seats: int) -> Int:
    """Gives the cells on which the masks differ from those that were last read, and keeps the new ones."""
    bits = bits_for(every_cell := (1 << sites.cells) - 1)
    words = len(sites.masks) * bits // WORD_BITS
    kept = seen.space + (seat * words + seen.job.buffer(seats * words))
    touched: Int = 0
    for index, mask in enumerate(sites.masks):
        place, now = kept + index * bits // WORD_BITS, resized(integer(seen, mask), bits)
        touched |= place.load(bits) ^ now
        place.store(now, bits)
    return touched & every_cell

"""Keeps trained weights on disk: a zip archive for each set of rules, which holds only JSON and whole numbers."""

import json
import re
import struct
import sys
import tempfile
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import attrs

from _rulespec.engines.digest import digest_of
from _rulespec.engines.sites import Sites
from _rulespec.folders import state_folder, write_atomically
from _rulespec.model import Rules
from _rulespec.players.learning.weights import TABLE_SIZE, TRAINED_SEARCHES, Weights
from rulespec.errors import RulespecError

FORMAT, SUFFIX = 1, ".weights"
ABOUT, LAYOUT, TABLE = "about.json", "layout.json", "table.int32"
LARGEST_MEMBER = 1 << 26


class WeightsError(RulespecError):
    """A file of weights cannot be read."""


class DamagedWeightsError(WeightsError):
    """What it holds is no weights of any release."""


class Stored(NamedTuple):
    """A file of weights, and how long they were trained for. It `fits` if that was on these very rules."""

    path: Path
    seconds: float
    fits: bool


@contextmanager
def _reading(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.file_size > LARGEST_MEMBER for member in archive.infolist()):
                raise ValueError
            if (found := json.loads(archive.read(ABOUT))["format"]) > FORMAT:
                raise WeightsError(f"{path} has weights of format {found:d}, which needs a later release of rulespec")
            yield archive
    except OSError as error:
        raise WeightsError(f"cannot read {path}: {error.strerror or 'it is damaged'}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        EOFError,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
        OverflowError,
    ):
        raise DamagedWeightsError(f"the weights in {path} are damaged") from None


def _identity(rules: Rules) -> list[str]:
    """Either tells the rules: the first whatever their comments, and the second whatever the release."""
    return [digest_of(rules.program), f"{rules.program.fingerprint} {json.dumps(dict(rules.options))}"]


def path_for(rules: Rules) -> Path:
    name = re.sub(r"\W", "_", rules.name, flags=re.ASCII)[:40]
    return state_folder() / "weights" / f"{name}-{digest_of(rules.program)[:12]}{SUFFIX}"


def find(rules: Rules) -> Stored | None:
    """Finds the weights of these rules; or else the latest of a game of that name, or of one that it extends."""
    names, found = [source.path.stem for source in rules.spec.layers if source.path], []
    for path in (state_folder() / "weights").glob(f"*{SUFFIX}"):
        try:
            with _reading(path) as archive:
                about = json.loads(archive.read(ABOUT))
                fits = any(one == other for one, other in zip(about["rules"], _identity(rules), strict=True))
                if fits or about["game"] in (rules.name, *names):
                    rank = fits, about["game"] == rules.name, path.stat().st_mtime
                    found.append((rank, Stored(path, float(about["seconds"]), fits)))
        except WeightsError:
            if path == path_for(rules):
                raise
    return max(found)[1] if found else None


def read(stored: Stored, rules: Rules) -> Weights:
    with _reading(stored.path) as archive:
        layout, table = json.loads(archive.read(LAYOUT)), array("i", archive.read(TABLE))
        if sys.byteorder == "big":
            table.byteswap()
        weights = Weights(
            search=layout["search"],
            swing=float(layout["swing"]),
            radix=int(layout["radix"]),
            patterns=tuple(_rows(own) for own in layout["patterns"]),
            rings=_rows(layout["rings"]),
            joins=_rows(layout["joins"]),
            has_groups=bool(layout["has_groups"]),
            middle=float(layout["middle"]),
            spread=float(layout["spread"]),
            table=memoryview(table),
        )
        scales = weights.swing, weights.spread, weights.radix, 1 + abs(weights.middle)
        is_sound = weights.search in TRAINED_SEARCHES and all(0 < scale < 1 << 40 for scale in scales)
        if not is_sound or len(table) != TABLE_SIZE or (stored.fits and not _suits(weights, rules)):
            raise ValueError
        return weights


def _rows(rows: list[list[int]]) -> tuple[tuple[int, ...], ...]:
    if not all(type(number) is int and 0 <= number < TABLE_SIZE for number in chain(*rows)):
        raise ValueError
    return tuple(map(tuple, rows))


def _suits(weights: Weights, rules: Rules) -> bool:
    sites, patterns = Sites(rules.program), [*chain(*weights.patterns)]
    cells = chain(*(ring[1:] for ring in weights.rings), *weights.joins)
    return (
        len(weights.patterns) == len(rules.players)
        and len(weights.rings) == len(weights.joins) == (0 if weights.goes_by_depth else sites.cells)
        and all(cell < sites.cells for cell in cells)
        and all((*patterns, *weights.rings))
        and all(site < sites.count + sites.cells for pattern in patterns for site in pattern[1:])
    )


def has_weights(rules: Rules) -> bool:
    with suppress(WeightsError):
        return bool((stored := find(rules)) and stored.fits)
    return False


def trained(rules: Rules) -> Weights | None:
    """Gives the weights of these very rules, if there are any that can be read."""
    with suppress(WeightsError):
        if (stored := find(rules)) and stored.fits:
            return read(stored, rules)
    return None


def make_folder(rules: Rules) -> None:
    """Makes sure that weights can be kept, so that no training is wasted."""
    folder = path_for(rules).parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise WeightsError(f"cannot keep weights in {folder}: {reason}") from None


def write(weights: Weights, rules: Rules, seconds: float) -> Path:
    about = {"format": FORMAT, "game": rules.name, "rules": _identity(rules), "seconds": round(seconds, 1)}
    table, packed, path = array("i", bytes(weights.table or b"")), BytesIO(), path_for(rules)
    if sys.byteorder == "big":
        table.byteswap()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(ABOUT, json.dumps(about))
        archive.writestr(LAYOUT, json.dumps(attrs.asdict(weights, filter=lambda field, _: field.name != "table")))
        archive.writestr(TABLE, table.tobytes())
    make_folder(rules)
    try:
        write_atomically(path, packed.getvalue())
    except OSError as error:
        raise WeightsError(f"cannot write {path}: {error.strerror}") from None
    return path


def remark(rules: Rules) -> str | None:
    """Says which weights the computer has for these rules, or why it does not use those that there are."""
    try:
        if not (stored := find(rules)):
            return None
        if not stored.fits:
            advice = "`rulespec train` with this game and these options goes on from them"
            return f"the computer is untrained: the weights in {stored.path} are for other rules or options; {advice}"
        read(stored, rules)
    except WeightsError as error:
        return f"{error}; the computer plays untrained"
    return f"the computer uses the weights from {stored.seconds:.0f} s of training, in {stored.path}"

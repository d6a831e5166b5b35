"""Rule files with one bug each: ours in bugs/, and those kept beside the project."""

from pathlib import Path
from typing import NamedTuple

from tests import outside


class Bug(NamedTuple):
    """`shortest` is the fewest steps known to show it."""

    path: Path
    kind: str
    name: str | None
    shortest: int | None
    line: int | None = None

    @property
    def longest_allowed(self):
        return 2 * self.shortest + 2


def _own(path):
    """Its second line gives the kind, the name and the shortest game."""
    kind, name, shortest = path.read_text(encoding="utf-8").split("\n")[1].removeprefix("#").split()
    return Bug(path, kind, None if name == "-" else name, int(shortest))


def _shared(row):
    name, shortest, line = (None if row[key] == "-" else row[key] for key in ("name", "shortest", "line"))
    path = outside.SHARED / "faults" / "bugs" / row["file"]
    return Bug(path, row["kind"], name, shortest and int(shortest), line and int(line))


OWN = [_own(path) for path in sorted((Path(__file__).parent / "bugs").glob("*.game"))]
SHARED = [_shared(row) for row in outside.rows("faults/bugs/expected.tsv")]

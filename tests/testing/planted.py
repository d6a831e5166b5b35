"""The rule files in bugs/ and hard_bugs/, which have one bug each."""

import csv
from pathlib import Path
from typing import NamedTuple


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


def _read(path):
    """Its second line gives the kind, the name, the shortest game and perhaps the line at fault. `-` is none."""
    words = path.read_text(encoding="utf-8").split("\n")[1].removeprefix("#").split()
    return Bug(path, *(None if word == "-" else int(word) if word.isdigit() else word for word in words))


def rows_in(folder):
    return list(csv.DictReader((folder / "expected.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"))


# A model wrote these, without seeing or running the search. They take too long to find in a test.
HARD_BUGS = Path(__file__).parent / "hard_bugs"
BUGS = [_read(path) for path in sorted((Path(__file__).parent / "bugs").glob("*.game"))]

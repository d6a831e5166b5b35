"""Other people's data files, which are kept beside the project and not in it. Tests that need them skip without them.

All are by kz04px, and are looked for in `../shared/reference`:

- `ataxx_perft.tsv` (fen, depth, nodes): the counts published in the tests of libataxx and python-ataxx.
- `ataxx_results.tsv` (fen, result): positions and their results, from the same tests.
- `ataxx_pgn/example_games.pgn` and `parser_cases.pgn`: python-ataxx's `examples/games.pgn` and `tests/games.pgn`.
"""

from pathlib import Path

import pytest

from tests import tables

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "reference"
ABSENT = "the test data of libataxx and python-ataxx is not in ../shared/reference: see tests/outside.py"
needed = pytest.mark.skipif(not FOLDER.is_dir(), reason=ABSENT)


def rows(name):
    """The rows of one of those tables, or none where they are absent."""
    return tables.rows(FOLDER / name) if FOLDER.is_dir() else []

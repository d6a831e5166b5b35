"""Where rulespec keeps a user's files, and how it writes them."""

import itertools
import os
import sys
import tempfile
from pathlib import Path

import platformdirs


def state_folder() -> Path:
    """Gives the folder for unfinished games, failures and history. It may not exist yet."""
    if chosen := os.environ.get("XDG_STATE_HOME"):
        return Path(chosen) / "rulespec"
    # Earlier releases saved here, which on macOS is not the platform's place. Whoever has this folder keeps it.
    windows = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
    earlier = Path(windows or os.path.expanduser("~/.local/state")) / "rulespec"
    return earlier if os.path.isdir(earlier) else platformdirs.user_state_path("rulespec", appauthor=False)


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """Finds a name that no file has, by numbering the stem from 2 if it must."""
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Writes a file so that, whatever happens, it holds all of the old content or all of the new."""
    path = Path(os.path.realpath(path))
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(descriptor)
        os.chmod(draft, path.stat().st_mode if path.exists() else 0o644)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise

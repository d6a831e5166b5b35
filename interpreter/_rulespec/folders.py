"""Where rulespec keeps a user's files, and how it writes them."""

import os
import sys
import tempfile
from pathlib import Path


def state_folder() -> Path:
    """It may not exist yet."""
    usual = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
    return Path(os.environ.get("XDG_STATE_HOME") or usual or os.path.expanduser("~/.local/state")) / "rulespec"


def write_atomically(path: Path, content: str | bytes) -> None:
    """Whatever happens, the file holds all of the old content or all of the new."""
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

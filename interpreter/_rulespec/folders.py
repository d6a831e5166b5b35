"""Where rulespec keeps a user's files, and how it writes them."""

import itertools
import os
import stat
import sys
from contextlib import suppress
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


def write_atomically(path: Path, content: str | bytes, new: bool = False) -> None:
    """Writes a file so that, whatever happens, it holds all of the old content or all of the new.

    An old file keeps its mode and owner, or with `new`, raises FileExistsError. Every OSError names `path`.
    """
    # A name that is not UTF-8 comes out as an escape, which JSON reads back as it was.
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        old = None if new or not path.exists() else path.stat()
        if old and not stat.S_ISREG(old.st_mode):
            # A device or a pipe must not be replaced by a file.
            path.write_bytes(data)
        else:
            _replace(path if new else Path(os.path.realpath(path)), data, old, new)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _replace(path: Path, data: bytes, old: os.stat_result | None, new: bool) -> None:
    draft = path.with_name(f".rulespec-{os.urandom(8).hex()}")
    try:
        # The system applies the umask, which Python could read only by changing it.
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if old:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(old.st_mode)
        if new:
            path.touch(exist_ok=False)
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise

"""The pictures that pieces name. A page can fetch only one that a scene has shown, by the hash of its bytes."""

import hashlib
import mimetypes
from contextlib import suppress
from pathlib import Path

from _rulespec.session.watching import Watcher
from rulespec import limits

# A picture that is opened as a page of its own can then run nothing, and load nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


class Pictures:
    def __init__(self) -> None:
        self.contents: dict[str, tuple[bytes, str]] = {}
        self._addresses: dict[tuple[Path, int], str] = {}
        self._watcher = Watcher()

    def have_changed(self) -> bool:
        """Tells whether one has been saved since this was last asked."""
        if has_news := self._watcher.has_news():
            self._watcher.catch_up()
        return has_news

    def address_of(self, path: Path) -> str | None:
        """Gives where the page finds a picture as it is now; None if that cannot be read."""
        with suppress(OSError):
            key = path, path.stat().st_mtime_ns
            if key not in self._addresses:
                # The rules gave a real path inside their folder, and since then a link may have taken its place.
                if path.resolve() != path:
                    return None
                self._watcher.watch([path])
                with path.open("rb") as file:
                    data = file.read(limits.FILE_BYTES)
                name = hashlib.sha256(data).hexdigest()[:32]
                self.contents[name] = data, mimetypes.guess_type(path.name)[0] or f"image/{path.suffix[1:].lower()}"
                self._addresses[key] = f"pictures/{name}"
            return self._addresses[key]
        return None

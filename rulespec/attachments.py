"""Finding a picture or a sheet that a rule file names, which must lie in that file's folder or below it."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from rulespec import limits
from rulespec.diagnostics import Span, did_you_mean, listed, shortened
from rulespec.errors import mistake

_WHERE = "put it in the folder of this file, or in one below"


class Attachment(NamedTuple):
    """One sort of file that rules may name."""

    noun: str
    suffixes: tuple[str, ...]

    def check_name(self, name: str, span: Span) -> None:
        """Raises RulesError if no such file may have that name."""
        path = PureWindowsPath(name)
        if path.anchor or ".." in path.parts:
            raise mistake(span, f"the {self.noun} `{shortened(name)}` would lie outside this file's folder", _WHERE)
        if not name.lower().endswith(self.suffixes):
            hint = f"its name must end in {listed(self.suffixes, 'or')}"
            raise mistake(span, f"`{shortened(name)}` is not a {self.noun}", hint)

    def find(self, name: str, span: Span) -> Path | None:
        """Gives the file's real path, or None if it is missing. Raises RulesError if it is not allowed."""
        self.check_name(name, span)
        if span.source.path is None:
            return None
        folder, relative = os.path.realpath(span.source.path.parent), name.replace("\\", "/")
        for spelling in dict.fromkeys(unicodedata.normalize(form, relative) for form in ("NFC", "NFD")):
            try:
                real = Path(os.path.realpath(os.path.join(folder, spelling)))
                size = real.stat().st_size if real.is_file() else None
            except (OSError, ValueError):
                continue
            # Some installers link each file on its own, so the rule file may be a link too.
            if not (
                real.is_relative_to(folder) or real.is_relative_to(Path(os.path.realpath(span.source.path)).parent)
            ):
                raise mistake(span, f"`{shortened(name)}` is a link that leads out of this file's folder", _WHERE)
            if size is None:
                continue
            if real.suffix.lower() not in self.suffixes:
                raise mistake(span, f"`{shortened(name)}` is a link to something that is not a {self.noun}")
            if size > limits.FILE_BYTES:
                raise mistake(span, f"`{shortened(name)}` is larger than 1 MB, the most that a {self.noun} may be")
            return real
        return None

    def advice_for_missing(self, name: str, span: Span, otherwise: str) -> str:
        if span.source.path is None:
            return "these rules are not in a file, so they have no folder"
        inner = Path(name.replace("\\", "/")).parent
        try:
            others = sorted(os.listdir(span.source.path.parent / inner))
        except (OSError, ValueError):
            others = []
        nearby = [(inner / other).as_posix() for other in others if other.lower().endswith(self.suffixes)]
        return did_you_mean(name, nearby, otherwise)


PICTURE = Attachment("picture", (".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif"))
SHEET = Attachment("sheet", (".csv", ".tsv"))


def lacks_namespace(path: Path) -> bool:
    """Tells whether it is an SVG with no `xmlns`, as one that was copied out of a web page may be."""
    with suppress(OSError):
        return path.suffix.lower() == ".svg" and b"xmlns" not in path.read_bytes().replace(b"\0", b"")
    return False

"""Finding rule files, and decoding them however they were saved."""

import codecs
import os
import unicodedata
from pathlib import Path

from rulespec import limits
from rulespec.diagnostics import Source, Span, did_you_mean, shortened
from rulespec.errors import mistake

SUFFIX = ".game"
_PACKAGE = Path(__file__).resolve().parent
LIBRARY = _PACKAGE / "library" if (_PACKAGE / "library").is_dir() else _PACKAGE.parent / "games"

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def library_names() -> list[str]:
    return sorted(path.stem for path in LIBRARY.glob(f"*{SUFFIX}"))


def find_game(game: str | os.PathLike[str]) -> Source:
    """A bare name means the library's game, wherever the program is run; anything else is a path."""
    name = os.fspath(game)
    in_library = LIBRARY / (name.removesuffix(SUFFIX) + SUFFIX)
    nearby = [Path(os.path.expanduser(spelling)) for spelling in (name, name + SUFFIX)]
    if not isinstance(game, str) or os.path.basename(name) != name:
        candidates = nearby
    else:
        candidates = [*nearby, in_library] if name.endswith(SUFFIX) else [in_library, *nearby]
    for path in candidates:
        if os.path.exists(path) and not os.path.isdir(path):
            return read(path)
    if os.path.isdir(name):
        raise mistake(None, f"`{name}` is a folder, not a rule file")
    hint = did_you_mean(name, library_names() + _names_in(nearby[0].parent), "`rulespec list` shows the library")
    raise mistake(None, f"there is no game or file called `{shortened(name, 200)}`", hint)


def find_named(name: str, span: Span) -> Source:
    """The file that an `extends` or an `include` means."""
    naming = span.source.path
    folders = [naming.parent, LIBRARY] if naming else [LIBRARY, Path()]
    relative = name.replace("\\", "/").removesuffix(SUFFIX) + SUFFIX
    for path in (folder / relative for folder in folders):
        if os.path.isfile(path) and not (naming and os.path.exists(naming) and path.samefile(naming)):
            return read(path, span)
    inner = Path(relative).parent
    others = [(inner / other).as_posix() for folder in folders for other in _names_in(folder / inner)]
    if naming and name == naming.stem:
        raise mistake(span, f"`{name}` is this file, and the library has no other game of that name")
    others = [other for other in others if not naming or other != naming.stem]
    hint = did_you_mean(name, others, f"there is no {shortened(relative)} beside this file or in the library")
    raise mistake(span, f"there is no rule file called `{shortened(name)}`", hint)


def _names_in(folder: Path) -> list[str]:
    try:
        return [name.removesuffix(SUFFIX) for name in sorted(os.listdir(folder)) if name.endswith(SUFFIX)]
    except (OSError, ValueError):
        return []


def read(path: Path, named_at: Span | None = None) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise mistake(named_at, f"cannot read {path}: {error.strerror}") from None
    _refuse_if_large(str(path), len(data), named_at)
    return _tidied(decode(data), str(path), path)


def from_text(text: str, name: str) -> Source:
    _refuse_if_large(name, len(text.encode(errors="replace")), None)
    return _tidied(text, name, None)


def decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    for zeros, encoding in ((data[1:8:2], "utf-16-le"), (data[0:8:2], "utf-16-be")):
        if zeros == bytes(4):
            return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _refuse_if_large(name: str, size: int, named_at: Span | None) -> None:
    if size > limits.FILE_BYTES:
        raise mistake(named_at, f"{name} is larger than 1 MB, the most that a rule file may be")


def _tidied(text: str, name: str, path: Path | None) -> Source:
    if "\0" in text.rstrip("\0"):
        raise mistake(None, f"{name} is not a text file", "save it as plain text, in UTF-8")
    text = text.lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return Source(name, unicodedata.normalize("NFC", text), path)

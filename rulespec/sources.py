"""Finding rule files, and decoding them however they were saved."""

import math
import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

import charset_normalizer

from rulespec import limits
from rulespec.diagnostics import Source, Span, did_you_mean, shortened
from rulespec.errors import mistake

SUFFIX = ".game"
# Notepad adds `.txt` unasked.
SUFFIXES = (SUFFIX, SUFFIX + ".txt")
_TITLE = re.compile(r'^(?:added )?game "(.*?)"', re.MULTILINE)
_PACKAGE = Path(__file__).resolve().parent
LIBRARY = _PACKAGE / "library" if (_PACKAGE / "library").is_dir() else _PACKAGE.parent / "games"

NARROW, WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
NOT_TEXT = "\ufffd"


def library_names() -> list[str]:
    return sorted(path.stem for path in LIBRARY.glob(f"*{SUFFIX}"))


def find_game(game: str | os.PathLike[str]) -> Source:
    """Reads the game that a user names. A bare name means the library's game; anything else is a path."""
    name = os.fspath(game)
    nearby = [Path(os.path.expanduser(name)), *_saved_as(os.path.expanduser(name))]
    is_bare = isinstance(game, str) and os.path.basename(name) == name
    in_library = [LIBRARY / (name.removesuffix(SUFFIX) + SUFFIX)] if is_bare else []
    for path in (
        [*nearby, *in_library] if name.endswith(SUFFIXES) or any(map(_is_added, in_library)) else [*in_library, *nearby]
    ):
        if os.path.exists(path) and not os.path.isdir(path):
            return read(path)
    if is_bare and (titled := _by_title(name)):
        return read(titled)
    if os.path.isdir(name):
        raise mistake(None, f"`{name}` is a folder, not a rule file")
    hint = did_you_mean(name, library_names() + _names_in(nearby[0].parent), "`rulespec list` shows the library")
    raise mistake(None, f"there is no game or file called `{shortened(name, 200)}`", hint)


def _is_added(path: Path) -> bool:
    """Tells whether the library's game came after its first release, when a user's own may have had the name."""
    return os.path.isfile(path) and "\nadded game " in "\n" + path.read_text(encoding="utf-8")


def find_named(name: str, span: Span, edits: Mapping[Path, str] | None = None) -> Source:
    """Reads the file that an `extends` or an `include` means. One in `edits`, by resolved path, need not be on disk."""
    naming = span.source.path
    folders = [naming.parent, LIBRARY] if naming else [LIBRARY, Path()]
    relative = name.replace("\\", "/").removesuffix(SUFFIX) + SUFFIX
    for path in (path for folder in folders for path in _saved_as(folder / relative)):
        if edits and (real := Path(os.path.realpath(path))) in edits and not (naming and real == naming.resolve()):
            return Source(str(path), from_text(edits[real], str(path)).text, path)
        if os.path.isfile(path) and not (naming and os.path.exists(naming) and path.samefile(naming)):
            if not os.path.realpath(path).lower().endswith(SUFFIXES):
                raise mistake(span, f"{path} is a link to something that is not a rule file")
            return read(path, span)
    if (titled := _by_title(name)) and not (naming and os.path.realpath(naming) == os.path.realpath(titled)):
        return read(titled, span)
    inner = Path(relative).parent
    others = [(inner / other).as_posix() for folder in folders for other in _names_in(folder / inner)]
    if naming and name == naming.stem:
        raise mistake(span, f"`{name}` is this file, and the library has no other game of that name")
    others = [other for other in others if not naming or other != naming.stem]
    hint = did_you_mean(name, others, f"there is no {shortened(relative)} beside this file or in the library")
    raise mistake(span, f"there is no rule file called `{shortened(name)}`", hint)


def _saved_as(name: str | Path) -> list[Path]:
    """Lists where a rule file of that name may be. Some systems keep accents apart from their letters."""
    stem = str(name).removesuffix(SUFFIX)
    spellings = dict.fromkeys([stem, unicodedata.normalize("NFC", stem), unicodedata.normalize("NFD", stem)])
    return [Path(spelling + suffix) for suffix in SUFFIXES for spelling in spellings]


def stem_of(path: Path) -> str:
    return path.name.removesuffix(".txt").removesuffix(SUFFIX)


def letters_of(text: str) -> str:
    """Leaves out case, accents and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _by_title(name: str) -> Path | None:
    """Finds the library's game whose name or title that is, but for case, accents and punctuation."""
    if "/" in name or not letters_of(name):
        return None
    paths = {letters_of(path.stem): path for path in sorted(LIBRARY.glob(f"*{SUFFIX}"))}
    titles = ((_TITLE.search(path.read_text(encoding="utf-8")), path) for path in paths.values())
    titled = (path for title, path in titles if title and letters_of(title[1]) == letters_of(name))
    return paths.get(letters_of(name)) or next(titled, None)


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
    source = _tidied(decode(data), str(path), path)
    if re.match(r'\s*\{\s*"format"', source.text):
        raise mistake(named_at, f"{path} is a saved game, not a rule file", f"try `rulespec play --resume {path}`")
    if re.match(r"\s*<(!doctype|html)", source.text, re.IGNORECASE):
        raise mistake(named_at, f"{path} is a web page, not a rule file", "if you downloaded it, fetch the raw file")
    return source


def from_text(text: str, name: str) -> Source:
    _refuse_if_large(name, len(text.encode(errors="replace")), None)
    return _tidied(text, name, None)


def decode(data: bytes) -> str:
    """Turns a file's bytes into text, or into NOT_TEXT if they fit none of the encodings."""
    # Any two bytes make some letter of UTF-16, but its spaces and line ends hold a zero, and other text has none.
    encodings = NARROW + WIDE if b"\0" in data.rstrip(b"\0") else NARROW
    # Rules are not prose, so no reading is ruled out for its many signs, or preferred for looking like some language.
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=encodings, threshold=math.inf, language_threshold=math.inf, preemptive_behaviour=False
    )
    # UTF-8 is the language's own encoding, though signs like `⚫` rate as odder than Windows-1252's reading of them.
    best = next((each for each in readings if each.encoding == "utf_8" and not data.isascii()), readings.best())
    return NOT_TEXT if best is None else str(best)


def _refuse_if_large(name: str, size: int, named_at: Span | None) -> None:
    if size > limits.FILE_BYTES:
        raise mistake(named_at, f"{name} is larger than 1 MB, the most that a rule file may be")


def _tidied(text: str, name: str, path: Path | None) -> Source:
    if text == NOT_TEXT or "\0" in text.rstrip("\0") or text.startswith("{\\rtf"):
        raise mistake(None, f"{name} is not a text file", "save it as plain text, in UTF-8")
    text = text.lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return Source(name, unicodedata.normalize("NFC", text), path)

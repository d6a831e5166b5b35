"""Undoes what editors, mail and web pages do to text on its way here."""

import unicodedata

_PLAIN = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("“”„", '"') | dict.fromkeys("‘’", "'"))


def as_typed(text: str) -> str:
    """Gives the text with plain spaces, dashes and quotes, and nothing invisible."""
    visible = (c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) != "Cf")
    return "".join(" " if unicodedata.category(c) == "Zs" else c for c in visible).translate(_PLAIN)

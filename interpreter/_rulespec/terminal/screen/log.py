"""The game so far, in sentences."""

import re
from collections.abc import Iterator

from _rulespec.model.observation import observed_by
from _rulespec.model.wording import said
from _rulespec.render import palette
from _rulespec.render.styled.lines import Line
from _rulespec.session.session import Session
from _rulespec.terminal import status


class Log:
    """A session's steps as its present viewer saw them. Each is worded when it first comes into sight."""

    def __init__(self, session: Session) -> None:
        self._session, self._viewer = session, session.listener
        self._sentences: dict[int, Line] = {}

    def backward(self, index: int) -> Iterator[Line]:
        """Yields the entries from that position back to the start."""
        session, digits = self._session, len(str(index))
        margin = "", " " * (digits + 1)
        for number in range(index, -1, -1):
            yield from ([margin, (palette.NOTE, note)] for note in reversed(status.notes_on(session, number)))
            heard = said(observed_by(session.positions[number], self._viewer))
            yield from ([margin, ("italic", line)] for line in reversed(heard) if line)
            if number:
                yield [(palette.FAINT, f"{number:>{digits}} "), *self._sentence(number)]

    def _sentence(self, number: int) -> Line:
        if number not in self._sentences:
            account = self._session.account(number, self._viewer)
            sentence = account.sentence
            self._sentences[number] = _with_text(sentence, account.step.text) if account.step else [("", sentence)]
        return self._sentences[number]


def _with_text(sentence: str, text: str) -> Line:
    """Shows what to type for a step: in bold where the sentence has it, or else after it."""
    if found := re.search(rf"(?<!\w){re.escape(text)}(?!\w)", sentence):
        return [("", sentence[: found.start()]), (palette.STRONG, text), ("", sentence[found.end() :])]
    return [("", f"{sentence} "), (f"{palette.FAINT} bold", text)]

"""Small changes to a text, of the kinds that slips and edits make."""

import re

_WORD = re.compile(r"\w+|[=!<>]=|->|\.\.|\S")
ODD = [
    *"()[]{}:,.\"#=-|&/~;?\\'\t\n\r\0\x1b\u00a0\u202e\u0301²٣ß💥",
    *["0", "-1", "63", "64", "9223372036854775807", "9" * 30, "nothing", "{}", "[]", "z99", "\n    ", "inherited"],
]


def mutated(text, chance, words=()):
    """`words` are further things to write in."""
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        found, lines = list(_WORD.finditer(text)), text.split("\n")
        if not found:
            break
        word, other = chance.choice(found), chance.choice(found)[0]
        names = [match for match in found if match[0].isalnum()] or found
        line, place = chance.randrange(len(lines)), chance.randrange(len(lines))
        match chance.randrange(9):
            case 0:
                new = chance.choice(["", other, f"{word[0]} {other}"])
            case 1:
                new = chance.choice([chance.choice(ODD), word[0] + chance.choice(ODD)])
            case 2 | 3 | 4:
                word, new = chance.choice(names), chance.choice(names)[0]
            case 5 | 6 if words:
                word, new = chance.choice(names), chance.choice(words)
            case _:
                moved = lines.pop(line) if chance.random() < 0.6 else lines[line]
                lines[place:place] = chance.choice([[], [moved], ["    " + moved], ["replace " + moved]])
                text = "\n".join(lines)
                continue
        text = text[: word.start()] + new + text[word.end() :]
    return text

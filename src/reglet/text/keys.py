"""Text reduced to what a transcription and an engine's reading have in common."""

from enum import IntEnum
from functools import lru_cache

from reglet.text.graphemes import graphemes
from reglet.text.normalisation import built_in_profile

# Transcribers regularise these too. A letter that the profile drops, for want of a meaning, is still there.
_LETTERS = str.maketrans({"v": "u", "j": "i", "ß": "ss", "=": "-", "⹀": "-", "/": ","})
_UNKNOWN = "?"


class Gap(IntEnum):
    """What lies before a key in the text that it was made from."""

    ROW = 0
    SPACE = 1
    HYPHEN = 2
    BETWEEN_LETTERS = 3
    AT_PUNCTUATION = 4
    IN_LIGATURE = 5


class Keyed:
    """A text without its spaces, case, accents and letter forms, and the way back to it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offsets: list[int] = []
        self.gaps: list[Gap] = []
        keys: list[str] = []
        offset, space = 0, "\n"
        for unit in graphemes(text):
            if unit.isspace():
                space += unit
            else:
                key = _key(unit)
                self.gaps += [_gap(space, keys[-1] if keys else "", key), *[Gap.IN_LIGATURE] * (len(key) - 1)]
                self._offsets += [offset] * len(key)
                keys.append(key)
                space = ""
            offset += len(unit)
        self.keys = "".join(keys)
        self.gaps.append(Gap.ROW)
        self._offsets.append(len(text))

    def text(self, start: int, end: int) -> str:
        """The text behind some keys, on one line."""
        return " ".join(self._text[self._offsets[start] : self._offsets[end]].split())


def keys_of(text: str) -> str:
    return "".join([_key(unit) for unit in graphemes(text) if not unit.isspace()])


def _gap(space: str, before: str, after: str) -> Gap:
    if space:
        return Gap.ROW if "\n" in space else Gap.SPACE
    if before == "-":
        return Gap.HYPHEN
    return Gap.BETWEEN_LETTERS if before.isalpha() and after.isalpha() else Gap.AT_PUNCTUATION


@lru_cache(maxsize=4096)
def _key(unit: str) -> str:
    return built_in_profile("search").normalise(unit).translate(_LETTERS) or _UNKNOWN

"""Splitting a line's characters into words."""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import combining, normalize

from reglet.page import TextStyle
from reglet.recognition.decoding import Characters
from reglet.recognition.strips import FRAME_WIDTH
from reglet.text.graphemes import graphemes

_WORD = re.compile(r"[^ ]+")
# In frames: about four bodies.
_WIDEST_STEP = 18


class WordReading(NamedTuple):
    text: str
    #: One for each grapheme.
    confidences: tuple[float, ...]
    #: The strip's columns at which the first and the last character were seen.
    first: int
    last: int
    style: TextStyle | None = None
    alternatives: tuple[tuple[str, ...], ...] = ()

    @property
    def confidence(self) -> float:
        return math.prod(self.confidences)


def split_words(characters: Characters, rivals: Mapping[int, list[str]] | None = None) -> list[WordReading]:
    """`rivals` are those of `Decoder.rivals`."""
    text, probabilities, frames, _ = characters
    words = []
    for start, end in _spans(text, frames):
        # A mark needs a letter to stand on.
        while start < end and combining(text[start]):
            start += 1
        if start == end:
            continue
        word, confidences = text[start:end], probabilities[start:end]
        if not word.isascii():
            word, confidences = normalize("NFC", word), _by_grapheme(word, confidences)
        first, last = frames[start] * FRAME_WIDTH, frames[end - 1] * FRAME_WIDTH
        words.append(WordReading(word, tuple(confidences), first + FRAME_WIDTH // 2, last + FRAME_WIDTH // 2))
        if rivals and any(map(rivals.get, range(start, end))):
            words[-1] = words[-1]._replace(alternatives=tuple(_alternatives(text, start, end, rivals)))
    return words


def _alternatives(
    text: str, start: int, end: int, rivals: Mapping[int, list[str]]
) -> Iterator[tuple[str, ...]]:
    """For each grapheme, the graphemes that one rival of its letter or of a mark would make of it."""
    for left, right in pairwise(accumulate(map(len, graphemes(text[start:end])), initial=start)):
        others = (
            normalize("NFC", text[left:place] + rival + text[place + 1 : right])
            for place in range(left, right)
            for rival in rivals.get(place, ())
        )
        yield tuple(other for other in dict.fromkeys(others) if not (other and combining(other[0])))


def _spans(text: str, frames: list[int]) -> Iterator[tuple[int, int]]:
    for match in _WORD.finditer(text):
        start, end = match.span()
        # The network may miss the space in a blank that is wider than its view.
        for place in (
            range(start + 1, end) if frames[end - 1] - frames[start] > _WIDEST_STEP + end - start else ()
        ):
            if frames[place] - frames[place - 1] > _WIDEST_STEP:
                yield start, place
                start = place
        yield start, end


def _by_grapheme(word: str, probabilities: list[float]) -> list[float]:
    ends = accumulate(map(len, graphemes(word)), initial=0)
    return [math.prod(probabilities[start:end]) for start, end in pairwise(ends)]

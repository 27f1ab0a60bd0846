"""What the XML writers share. They join strings, which is several times faster than building a tree."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reglet.page import Box, Line, Page, Points, Provenance, Word
from reglet.version import __version__

XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_MARKUP = re.compile('[&<>"]')
_NOT_IN_ID = re.compile(r"[^A-Za-z0-9_.\-À-ÖØ-öø-ÿ]")
_VALID_ID = re.compile(r"[A-Za-z_][A-Za-z0-9_.\-]*")


def escape(text: str) -> str:
    """Text for an element or attribute. Characters that XML forbids become U+FFFD."""
    if text.isalnum() or (text.isprintable() and not _MARKUP.search(text)):
        return text
    special = '[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]'
    return re.sub(special, lambda found: _ESCAPES.get(found[0], "\ufffd"), text)


def language_attribute(name: str, tag: str | None) -> str:
    return f' {name}="{escape(tag)}"' if tag else ""


def fraction(value: float) -> float:
    """The value held between 0 and 1. Not-a-number gives 0."""
    return value if 0 <= value <= 1 else float(value > 1)


def spelled(values: Sequence[float], steps: Sequence[str]) -> list[str]:
    """For each value from 0 to 1, the nearest of some evenly spaced steps.

    There is a value for every character, and looking it up is three times as fast as formatting it.
    """
    last = len(steps) - 1
    return [steps[int(v * last + 0.5) if 0 <= v <= 1 else last if v > 1 else 0] for v in values]


class Ids:
    """Hands out IDs that are valid in XML and unique in one file, changing as few as it can."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: dict[str, int] = {}
        #: Whether none has had to be changed yet.
        self.are_as_asked = True

    def take(self, elements: Sequence[Line | Word]) -> bool:
        """Claim IDs that are known to be valid: all of them, or none if one is taken."""
        wanted = [element.id for element in elements]
        if is_free := self._taken.isdisjoint(wanted):
            self._taken.update(wanted)
        return is_free

    def claim(self, wanted: str) -> str:
        asked = wanted
        if not (wanted.isidentifier() and wanted.isascii()) and not _VALID_ID.fullmatch(wanted):
            wanted = _NOT_IN_ID.sub("_", wanted)
            if not (wanted[:1].isalpha() or wanted[:1] == "_"):
                wanted = f"_{wanted}"
        granted = wanted
        while granted in self._taken:
            self._repeats[wanted] = self._repeats.get(wanted, 1) + 1
            granted = f"{wanted}_{self._repeats[wanted]}"
        self._taken.add(granted)
        self.are_as_asked &= granted == asked
        return granted


class Canvas:
    """The page's area, to which written coordinates are clipped."""

    def __init__(self, page: Page) -> None:
        self.width, self.height = page.width, page.height
        if self.width <= 0 or self.height <= 0:
            self.width, self.height = _extent(page)

    def clip(self, points: Points) -> Points:
        width, height = self.width, self.height
        for x, y in points:
            if not (0 <= x <= width and 0 <= y <= height):
                return tuple((min(max(x, 0), width), min(max(y, 0), height)) for x, y in points)
        return points

    def points(self, points: Points) -> str:
        return " ".join([f"{x},{y}" for x, y in self.clip(points)])

    def box(self, points: Points) -> tuple[int, int, int, int]:
        if is_rectangle(points):
            (left, top), _, (right, bottom), _ = points
            if 0 <= left <= right <= self.width and 0 <= top <= bottom <= self.height:
                return left, top, right, bottom
        return Box.around(self.clip(points))


def is_rectangle(points: Points) -> bool:
    if len(points) != 4:
        return False
    (left, top), (right, top_again), (right_again, bottom), (left_again, bottom_again) = points
    return left == left_again and top == top_again and right == right_again and bottom == bottom_again


def _extent(page: Page) -> tuple[int, int]:
    shapes = [region.outline for region in page.regions]
    for line in page.lines:
        shapes += [line.outline, line.baseline, *(word.outline for word in line.words)]
    return Box.around([(0, 0), *(point for shape in shapes for point in shape)])[2:]


def provenance_of(page: Page) -> Provenance:
    return page.provenance or Provenance("reglet", __version__)


def spaced_words(line: Line) -> Sequence[Word]:
    """Words that spell the line when joined by spaces, for formats that store text only in words.

    Words with no space between them, such as a word and its comma, are merged. If the words
    cannot be matched with the line's text, there are none.
    """
    if " ".join([word.text for word in line.words]) == line.text:
        return line.words
    words = [word for word in line.words if word.text]
    tokens = line.text.split(" ")
    if "".join(word.text for word in words) == "".join(tokens) and (merged := _merged(words, tokens)):
        return merged
    if len(tokens) != len(line.words) or "" in tokens:
        return ()
    return [
        word if word.text == token else replace(word, text=token, character_confidences=())
        for word, token in zip(line.words, tokens, strict=True)
    ]


def _merged(words: list[Word], tokens: list[str]) -> list[Word]:
    remaining = iter(words)
    merged = []
    for token in tokens:
        parts: list[Word] = []
        length = 0
        while length < len(token):
            parts.append(next(remaining))
            length += len(parts[-1].text)
        if length != len(token) or not parts:
            return []
        merged.append(parts[0] if len(parts) == 1 else _as_one(parts, token))
    return merged


def _as_one(parts: list[Word], text: str) -> Word:
    points = [point for part in parts for point in part.outline]
    confidences = [part.confidence for part in parts if part.confidence is not None]
    word = Word(
        parts[0].id, Box.around(points).corners if points else (), text, min(confidences, default=None)
    )
    if all(part.character_confidences for part in parts):
        word.character_confidences = tuple(value for part in parts for value in part.character_confidences)
    longest = max(parts, key=lambda part: len(part.text))
    word.style, word.language = longest.style, longest.language
    word.illegible = any(part.illegible for part in parts)
    return word

"""Sharing a line's new text among its words, so that boxes stay where they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import bidirectional

from reglet.text.alignment import align
from reglet.text.graphemes import graphemes

Bounds = tuple[float, float, float, float]


class Part(NamedTuple):
    """The graphemes `start` to `end` of the old word of that number."""

    word: int
    start: int
    end: int


@dataclass
class NewWord:
    text: str
    parts: list[Part]
    #: The old text of those parts.
    former: str = ""
    #: Whether it takes the place of exactly one whole word.
    same_box: bool = False


def _counterparts(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """For each new unit, the position of the old one that it equals or replaces."""
    edits = align(old, new)
    dropped = {edit.truth for edit in edits if edit.kind == "delete"}
    added = {edit.result for edit in edits if edit.kind == "insert"}
    kept = (position for position in range(len(old)) if position not in dropped)
    return [None if position in added else next(kept) for position in range(len(new))]


def origins(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """For each new unit, the position of the old one that it stems from, or else follows."""
    return list(accumulate((position or 0 for position in _counterparts(old, new)), max))


def regroup(words: Sequence[str], old_line: str, new_line: str) -> list[NewWord]:
    """The words of `new_line`. A word that takes nothing from an old one shares its neighbour's place."""
    if len(words) == 1 and " " in words[0]:
        return [NewWord(new_line, [Part(0, 0, len(graphemes(words[0])))], words[0], True)]
    old, places, unspaced = _spelled_out(words, old_line)
    new = graphemes(new_line)
    found = [NewWord("", [])]
    for unit, position in zip(new, _counterparts(old, new), strict=True):
        place = None if position is None else places[position]
        if unit == " " and not (place and position is not None and old[position] == " "):
            found.append(NewWord("", []))
            continue
        parts = found[-1].parts
        if place and parts and parts[-1].word == place.word:
            parts[-1] = parts[-1]._replace(end=place.end)
        elif place and parts and place.word in unspaced:
            found.append(NewWord("", [place]))
        elif place:
            parts.append(place)
        found[-1].text += unit
    return _completed(_with_places([word for word in found if word.text]), words)


def bounds_of(word: NewWord, words: Sequence[str], bounds: Sequence[Bounds | None]) -> Bounds | None:
    """Around the word's parts. Within an old word, every grapheme is taken to be equally wide."""
    boxes = []
    for index, start, end in word.parts:
        if not (whole := bounds[index]):
            return None
        left, top, right, bottom = whole
        length = len(graphemes(words[index])) or 1
        if any(bidirectional(character) in ("R", "AL") for character in words[index]):
            start, end = length - end, length - start
        width = (right - left) / length
        boxes.append((left + start * width, top, left + end * width, bottom))
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _spelled_out(words: Sequence[str], line: str) -> tuple[list[str], list[Part | None], set[int]]:
    """The words' graphemes and spaces, where each lies, and the words that follow without a space."""
    units: list[str] = []
    places: list[Part | None] = []
    unspaced, done = set(), 0
    for index, word in enumerate(words):
        start = line.find(word, done)
        if index and start == done:
            unspaced.add(index)
        elif index:
            units.append(" ")
            places.append(None)
        done = done if start < 0 else start + len(word)
        own = graphemes(word)
        units += own
        places += [Part(index, offset, offset + 1) for offset in range(len(own))]
    return units, places, unspaced


def _with_places(words: list[NewWord]) -> list[NewWord]:
    placed: list[NewWord] = []
    for word in words:
        if placed and not (word.parts and placed[-1].parts):
            placed[-1].text += f" {word.text}"
            placed[-1].parts += word.parts
        else:
            placed.append(word)
    if placed and not placed[0].parts:
        placed[0].parts.append(Part(0, 0, 0))
    return placed


def _completed(new: list[NewWord], words: Sequence[str]) -> list[NewWord]:
    """Let each old word's first and last part reach its ends, though letters were dropped there."""
    indexes = [-1, *(part.word for word in new for part in word.parts), -1]
    begins = iter([before != after for before, after in pairwise(indexes)])
    is_last = next(begins)
    for word in new:
        pieces = []
        for place, (index, start, end) in enumerate(word.parts):
            own = graphemes(words[index])
            is_first, is_last = is_last, next(begins)
            word.parts[place] = part = Part(index, 0 if is_first else start, len(own) if is_last else end)
            pieces.append("".join(own[part.start : part.end]))
            word.same_box = len(word.parts) == 1 and is_first and is_last
        word.former = " ".join(pieces)
    return new

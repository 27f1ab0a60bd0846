"""A page's words and punctuation marks, as they are counted, each with its place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from reglet.formats.scan_fit import heights_at
from reglet.page import Box, Line
from reglet.text.hyphens import continues
from reglet.text.normalisation import built_in_profile
from reglet.text.words import is_word, tokens


@dataclass(slots=True)
class Token:
    #: In modern letter forms, so that long s and ligatures are no errors.
    text: str
    is_word: bool
    #: The number of its line.
    line: int
    #: All that stands between the same two spaces.
    piece: str
    starts_piece: bool
    box: Box | None
    #: Whether the box is only guessed from the token's place in its line.
    is_guessed: bool
    confidence: float | None
    #: For half of a word that is broken over two lines: both halves.
    whole: str | None = None


def tokens_of(lines: Sequence[Line]) -> list[Token]:
    found: list[Token] = []
    before: list[Token] = []
    for number, line in enumerate(lines):
        own = list(_line_tokens(line, number))
        if len(before) > 1 and own and continues(before[-1].piece, own[0].piece):
            before[-2].whole = own[0].whole = before[-2].text + own[0].text
        found += own
        before = own
    return found


def _line_tokens(line: Line, number: int) -> Iterator[Token]:
    # Where a file's words and its line disagree, the line prevails.
    has_words = "".join(word.text for word in line.words).replace(" ", "") == line.text.replace(" ", "")
    pieces = (
        [(word.text, word.outline, word.confidence) for word in line.words]
        if has_words
        else [(text, (), line.confidence) for text in line.text.split()]
    )
    length, start = sum(len(text) + 1 for text, _, _ in pieces) - 1, 0
    for text, outline, confidence in pieces:
        box = Box.around(outline) if outline else _guessed_box(line, start, start + len(text), length)
        start += len(text) + 1
        piece, parts = _parts(text)
        for part, counts_as_word, left, right in parts:
            own = box
            if box and len(parts) > 1:
                own = Box(
                    box.left + round(left * box.width),
                    box.top,
                    box.left + round(right * box.width),
                    box.bottom,
                )
            yield Token(part, counts_as_word, number, piece, not left, own, not outline, confidence)


@lru_cache(maxsize=2**16)
def _parts(text: str) -> tuple[str, list[tuple[str, bool, float, float]]]:
    """The normalised text, and its tokens with their shares of its width."""
    piece = built_in_profile("historical").normalise(text)
    parts, end = [], 0
    for part in tokens(piece):
        start = piece.index(part, end)
        end = start + len(part)
        parts.append((part, is_word(part), start / len(piece), end / len(piece)))
    return piece, parts


def _guessed_box(line: Line, start: int, end: int, length: int) -> Box | None:
    if not line.outline:
        return None
    whole = Box.around(line.outline)
    left, right = (whole.left + whole.width * place // max(length, 1) for place in (start, end))
    heights = heights_at(line.outline, (left + right) / 2) or [whole.top, whole.bottom]
    return Box(left, round(min(heights)), right, round(max(heights)))

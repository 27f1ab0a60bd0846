"""The stretch of a transcription that one recognised line fits best."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from reglet.text.hyphens import split_hyphen
from reglet.text.keys import Gap, Keyed, keys_of

#: Longer lines are not looked for, as the work for one grows with the cube of its length.
MAX_LINE = 500

_SEED = 4
_COMMON_SEED = 60
BAND = 8
ANCHOR_LENGTH, SHORT_LINE = 12, 6
#: The likeness that a match needs on its own, and that of a short line.
ALONE, SHORT_ALONE = 0.72, 0.8
# In edits: what it costs to begin or end a line at each kind of `Gap`.
_CUT = (0.0, 0.1, 0.2, 1.3, 2.5, 1000.0)
_CUT_AT_HYPHEN = 0.4


class Span(NamedTuple):
    start: int
    end: int
    likeness: float


class SpanFinder:
    """Knows which parts of the transcription are taken, but not in which order to try the lines."""

    def __init__(self, source: Keyed, readings: Sequence[str]) -> None:
        self.source = source
        self.lines = [keys if len(keys := keys_of(reading)) <= MAX_LINE else "" for reading in readings]
        self.is_broken = [bool(split_hyphen(keys)[1]) for keys in self.lines]
        seeds = defaultdict(list)
        for position in range(len(source.keys) - _SEED + 1):
            seeds[source.keys[position : position + _SEED]].append(position)
        self.guesses = [_likely_starts(keys, seeds) for keys in self.lines]
        self.spans: dict[int, Span] = {}
        self.taken = bytearray()
        self.off_the_row = 0.0

    def matches(self, line: int) -> list[Span]:
        least = ALONE if len(self.lines[line]) >= ANCHOR_LENGTH else SHORT_ALONE
        spans = (self.fit(line, start) for start in self.guesses[line])
        return [span for span in spans if span and span.likeness >= least]

    def fit(self, line: int, start: int) -> Span | None:
        """The free span near `start` that the line fits best."""
        length = len(self.lines[line])
        reach, middle = 4 + length // 4, start + length // 2
        if not 0 <= middle < len(self.taken) or self.taken[middle]:
            return None
        low, high = max(0, start - reach), min(len(self.taken), start + length + reach)
        low = max(low, self.taken.rfind(1, low, middle) + 1)
        high = high if (blocked := self.taken.find(1, middle, high)) < 0 else blocked
        start = max(start, low)
        for _ in range(2):
            _, end = min(
                (self.cost(line, start, at), at) for at in range(max(middle, high - 2 * reach) + 1, high + 1)
            )
            _, start = min(
                (self.cost(line, at, end), at) for at in range(low, min(middle, low + 2 * reach) + 1)
            )
        return self.span(line, start, end)

    def cost(self, line: int, start: int, end: int) -> float:
        begins_broken = line > 0 and self.is_broken[line - 1]
        return (
            self.edits(line, start, end)
            + self._cut(start, begins_broken)
            + self._cut(end, self.is_broken[line])
        )

    def _cut(self, position: int, after_hyphen: bool) -> float:
        gap = self.source.gaps[position]
        if after_hyphen and gap is Gap.HYPHEN:
            return 0.0
        if after_hyphen and gap is Gap.BETWEEN_LETTERS:
            # The hyphen may be a misread last letter, or a speck.
            leaves_one_letter = self.source.gaps[position + 1] not in (gap, Gap.IN_LIGATURE)
            return _CUT_AT_HYPHEN + leaves_one_letter + self.off_the_row / 4
        return _CUT[gap] + self.off_the_row * (gap is not Gap.ROW)

    def edits(self, line: int, start: int, end: int) -> int:
        keys = self.source.keys[start:end]
        if self.is_broken[line] and self.source.gaps[end] is Gap.BETWEEN_LETTERS:
            keys += "-"
        return Levenshtein.distance(self.lines[line], keys)

    def span(self, line: int, start: int, end: int) -> Span:
        return Span(start, end, 1 - self.edits(line, start, end) / max(len(self.lines[line]), end - start))

    def is_free(self, span: Span) -> bool:
        return self.taken.find(1, span.start, span.end) < 0

    def take(self, line: int, span: Span) -> None:
        self.spans[line] = span
        self.taken[span.start : span.end] = b"\1" * (span.end - span.start)


def _likely_starts(keys: str, seeds: dict[str, list[int]]) -> list[int]:
    """Where the line would begin, going by the places of its rarer runs of letters."""
    if len(keys) < SHORT_LINE:
        return []
    places = [(seeds.get(keys[at : at + _SEED], ()), at) for at in range(len(keys) - _SEED + 1)]
    rarest = sorted((place for place in places if place[0]), key=lambda place: len(place[0]))
    bands = defaultdict(list)
    for rank, (positions, at) in enumerate(rarest):
        if rank < BAND or len(positions) <= _COMMON_SEED:
            for position in positions[: 4 * _COMMON_SEED]:
                bands[(position - at) // BAND].append(position - at)
    best = heapq.nlargest(4, bands.values(), key=len)
    return [sorted(starts)[len(starts) // 2] for starts in best if 3 * len(starts) > len(best[0])]

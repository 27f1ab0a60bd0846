"""Finding each printed line in a transcription, by what an engine read there.

Lines that occur once are anchors. Their neighbours are tried next, then whatever is left. No order is
assumed beyond that, so either side may leave out, add or move passages.
"""

from __future__ import annotations

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from reglet.text.alignment import align, differences
from reglet.text.keys import Gap, Keyed
from reglet.text.spans import ALONE, ANCHOR_LENGTH, BAND, SHORT_ALONE, SHORT_LINE, Span, SpanFinder

# The likeness that a match needs beside a placed line, and between two.
_BESIDE, _BETWEEN = 0.6, 0.4
# So many letters in a row that one side lacks are a word left out or put in, not a misreading.
_MISSING_WORD = 5
_OFF_THE_ROW = 3.0


@dataclass(frozen=True)
class Placement:
    #: For each line, its part of the transcription, or None.
    texts: list[str | None]
    #: The passages of the transcription that went to no line.
    left_over: list[str]


def place(transcription: str, readings: Sequence[str]) -> Placement:
    """Share a transcription among lines, which are given by their recognised text, in reading order."""
    placer = _Placer(Keyed(transcription), readings)
    placer.run()
    if placer.follows_rows():
        placer.run(off_the_row=_OFF_THE_ROW)
    # A restored hyphen is written as the transcriber writes them.
    signs = Counter(re.findall(r"(?<=\w)[-\u2010⸗⹀¬]", transcription))
    sign = max(signs, key=signs.__getitem__, default="-")
    texts = [placer.text_of(line, sign) for line in range(len(readings))]
    return Placement(texts, [placer.source.text(*gap) for gap in placer.free_stretches()])


class _Placer(SpanFinder):
    def run(self, off_the_row: float = 0.0) -> None:
        self.spans, self.taken, self.off_the_row = {}, bytearray(len(self.source.keys)), off_the_row
        self._place_anchors()
        self._grow(list(self.spans))
        for line in range(len(self.lines)):
            if line not in self.spans and (found := self.matches(line)):
                # Of repeated passages, the first that is free.
                self.take(line, max(found, key=lambda span: (round(span.likeness, 1), -span.start)))
                self._grow([line])
        self._fill_single_gaps()
        self._match_whole_rows()
        self._settle_cuts()
        for line, span in list(self.spans.items()):
            if self._lacks_a_word(line, span):
                del self.spans[line]
                self.taken[span.start : span.end] = bytes(span.end - span.start)

    def follows_rows(self) -> bool:
        """Whether the transcriber kept the printed line breaks."""
        edges = [self.source.gaps[edge] for span in self.spans.values() for edge in span[:2]]
        return edges.count(Gap.ROW) > 0.6 * len(edges)

    def text_of(self, line: int, hyphen: str) -> str | None:
        if not (span := self.spans.get(line)):
            return None
        was_rejoined = self.is_broken[line] and self.source.gaps[span.end] is Gap.BETWEEN_LETTERS
        return self.source.text(span.start, span.end) + hyphen * was_rejoined

    def free_stretches(self) -> Iterator[tuple[int, int]]:
        return (found.span() for found in re.finditer(b"\0+", self.taken))

    def _place_anchors(self) -> None:
        anchors = []
        for line, keys in enumerate(self.lines):
            found = sorted(self.matches(line), key=lambda span: -span.likeness)
            rivals = [span for span in found[1:] if abs(span.start - found[0].start) > len(keys) // 2]
            if len(keys) >= ANCHOR_LENGTH and found and not (rivals and found[0][2] - rivals[0][2] < 0.1):
                anchors.append((line, found[0]))
        for line, span in sorted(anchors, key=lambda anchor: -anchor[1].likeness):
            fitted = span if self.is_free(span) else self.fit(line, span.start)
            if fitted and fitted.likeness >= ALONE:
                self.take(line, fitted)

    def _grow(self, placed: list[int]) -> None:
        """Place the neighbours of placed lines next to them, the best fits first."""
        waiting: list[tuple[float, int, Span]] = []
        while placed or waiting:
            for line in placed:
                for neighbour, span in self._beside(line):
                    heapq.heappush(waiting, (-span.likeness, neighbour, span))
            placed = []
            if waiting:
                _, line, span = heapq.heappop(waiting)
                if line not in self.spans and self.is_free(span):
                    self.take(line, span)
                    placed = [line]

    def _beside(self, line: int) -> Iterator[tuple[int, Span]]:
        for other in (line + 1, line - 1):
            if other in self.spans or not 0 <= other < len(self.lines) or not (keys := self.lines[other]):
                continue
            span = self.fit(
                other, self.spans[line].end if other > line else self.spans[line].start - len(keys)
            )
            if span and span.likeness >= (_BESIDE if len(keys) >= SHORT_LINE else SHORT_ALONE):
                far_edge = self.source.gaps[span.end if other > line else span.start]
                if len(keys) >= SHORT_LINE or far_edge <= Gap.HYPHEN:
                    yield other, span

    def _fill_single_gaps(self) -> None:
        """A badly read line is known by its two neighbours, if what they leave has about its length."""
        for line, keys in enumerate(self.lines):
            if line not in self.spans and line - 1 in self.spans and line + 1 in self.spans:
                start, end = self.spans[line - 1].end, self.spans[line + 1].start
                if keys and 0.6 * len(keys) <= end - start <= 1.6 * len(keys):
                    span = self.span(line, start, end)
                    if span.likeness >= _BETWEEN and self.is_free(span):
                        self.take(line, span)

    def _match_whole_rows(self) -> None:
        """Page numbers and the like are too short to search for, but may be all that a row has left."""
        rows: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for start, end in self.free_stretches():
            cuts = [start, *(at for at in range(start + 1, end) if self.source.gaps[at] is Gap.ROW), end]
            for row in pairwise(cuts):
                if row[1] - row[0] <= ANCHOR_LENGTH and max(self.source.gaps[at] for at in row) <= Gap.SPACE:
                    rows[self.source.keys[slice(*row)]].append(row)
        for line, keys in enumerate(self.lines):
            if line in self.spans or not 0 < len(keys) <= ANCHOR_LENGTH:
                continue
            scorer = Levenshtein.normalized_similarity
            if found := process.extractOne(keys, rows.keys(), scorer=scorer, score_cutoff=ALONE):
                self.take(line, self.span(line, *rows[found[0]].pop(0)))
                if not rows[found[0]]:
                    del rows[found[0]]

    def _settle_cuts(self) -> None:
        """Two lines that meet agree on one cut, which also shares out the letters that neither has read."""
        for first, second in pairwise(sorted(self.spans, key=self.spans.__getitem__)):
            (start, left, _), (right, end, _) = self.spans[first], self.spans[second]
            is_own_row = left < right and self.source.gaps[left] is self.source.gaps[right] is Gap.ROW
            if right - left >= _MISSING_WORD or is_own_row:
                continue
            costs = {
                cut: round(self.cost(first, start, cut) + self.edits(second, cut, end), 3)
                for cut in range(max(start + 1, left - BAND), min(end, right + BAND))
            }
            cut = min(costs, key=costs.__getitem__)
            if left < right and costs[left] == costs[right] == costs[cut]:
                continue  # Nothing tells to which of the two they belong.
            self.take(first, self.span(first, start, cut))
            self.take(second, self.span(second, cut, end))

    def _lacks_a_word(self, line: int, span: Span) -> bool:
        return any(
            abs((true.stop - true.start) - (read.stop - read.start)) >= _MISSING_WORD
            for true, read in _joined_differences(self.source.keys[span.start : span.end], self.lines[line])
        )


def _joined_differences(true: str, read: str) -> list[tuple[slice, slice]]:
    """Chance matches of a letter or two do not hide that a word is missing."""
    joined: list[tuple[slice, slice]] = []
    for in_true, in_read in differences(align(true, read)):
        if joined and in_true.start - joined[-1][0].stop <= 2:
            before = joined.pop()
            in_true, in_read = slice(before[0].start, in_true.stop), slice(before[1].start, in_read.stop)
        joined.append((in_true, in_read))
    return joined

"""Where the shorter of two lines fits best along the longer, for many pairs at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

#: A window's distance and position share one integer, so that its minimum is the first best window.
POSITIONS = 1024
_MAX_CACHED_PAIRS = 50_000_000
_WINDOWS_AT_ONCE = 50_000

Integers = NDArray[np.int32]


def steps_for(first: Sequence[str], second: Sequence[str]) -> int:
    """The work of a `PairTable`. A step compares one character with up to 64."""
    (lengths, counts), (others, other_counts) = (
        np.unique(list(map(len, side)), return_counts=True) for side in (first, second)
    )
    shorter = np.minimum.outer(lengths, others)
    steps = (abs(lengths[:, None] - others) + 1) * shorter * (shorter // 64 + 1)
    return int(counts @ steps @ other_counts)


def _slide(shorter: Sequence[str], longer: Sequence[str]) -> Integers:
    """Slide each of the equally long `shorter` texts along each of the `longer`."""
    size = len(shorter[0])
    counts = np.array([len(text) - size + 1 for text in longer])
    if len(longer) > 1 and counts.sum() > _WINDOWS_AT_ONCE:
        half = len(longer) // 2
        return np.hstack([_slide(shorter, longer[:half]), _slide(shorter, longer[half:])])
    windows = [text[start : start + size] for text in longer for start in range(len(text) - size + 1)]
    starts = counts.cumsum() - counts
    table = cdist(shorter, windows, scorer=Levenshtein.distance, dtype=np.int32)
    table *= POSITIONS
    table += np.arange(len(windows), dtype=np.int32) - np.repeat(starts, counts).astype(np.int32)
    best: Integers = np.minimum.reduceat(table, starts, axis=1)
    return best


def _best_windows(first: Sequence[str], second: Sequence[str]) -> Integers:
    table = np.empty((len(first), len(second)), np.int32)
    for view, texts, others, gap in ((table, first, second, 0), (table.T, second, first, 1)):
        other_lengths = np.array([len(text) for text in others])
        longest = other_lengths.max()
        by_length = defaultdict(list)
        for index, text in enumerate(texts):
            if len(text) + gap <= longest:
                by_length[len(text)].append(index)
        for length, rows in by_length.items():
            columns = np.flatnonzero(other_lengths >= length + gap).tolist()
            view[np.ix_(rows, columns)] = _slide([texts[i] for i in rows], [others[i] for i in columns])
    return table


class PairTable:
    """The best window of each pair of texts, worked out once for all settings."""

    def __init__(self, truth: Sequence[str], result: Sequence[str]) -> None:
        self.texts: tuple[list[str], list[str]] = ([], [])
        self._numbers: tuple[dict[str, int], dict[str, int]] = ({}, {})
        for side, lines in enumerate((truth, result)):
            for line in lines:
                self.number(side, line)
        table = _best_windows(*self.texts)
        self._rows = {(0, text): row for text, row in zip(self.texts[0], table, strict=True)}
        self._cached_pairs = 0

    def number(self, side: int, text: str) -> int:
        if text not in self._numbers[side]:
            self._numbers[side][text] = len(self.texts[side])
            self.texts[side].append(text)
        return self._numbers[side][text]

    def windows(self, side: int, text: str, partners: Integers) -> Integers:
        others = self.texts[1 - side]
        row = self._rows.get((side, text), np.empty(0, np.int32))
        if len(row) < len(others):
            self._cached_pairs += len(others) - len(row)
            if self._cached_pairs > _MAX_CACHED_PAIRS:
                self._rows.clear()
                self._cached_pairs = 0
            row = np.concatenate([row, np.full(len(others) - len(row), -1, np.int32)])
            self._rows[side, text] = row
        found: Integers = row[partners]
        if found.min() < 0:
            unknown = partners[found < 0]
            row[unknown] = _best_windows([text], [others[number] for number in unknown.tolist()])[0]
            found = row[partners]
        return found

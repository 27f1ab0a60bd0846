"""Flexible character accuracy, which matches lines wherever they stand and so discounts reading order."""

from __future__ import annotations

import heapq
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, count, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from reglet.errors import InputError
from reglet.evaluation.counts import Counts, Rates
from reglet.text.alignment import distance, encode
from reglet.text.graphemes import graphemes

MAX_LINES = 5000
MAX_LINE_LENGTH = 1000
#: A window's distance and position share one integer, so that its minimum is the first best window.
_POSITIONS = 1024
_MAX_CACHED_PAIRS = 50_000_000
_WINDOWS_AT_ONCE = 50_000

Integers = NDArray[np.int32]


class Search(StrEnum):
    #: One setting of the penalty weights.
    FAST = "fast"
    #: The best of all 768 settings, as the measure is defined.
    FULL = "full"


class Weights(NamedTuple):
    errors: int
    length_difference: int
    offset: int
    length: int


SETTINGS = {
    Search.FAST: [Weights(25, 20, 1, 4)],
    Search.FULL: list(map(Weights._make, product(range(15, 31, 5), range(0, 22, 3), range(4), range(6)))),
}


@dataclass
class FlexibleCounts(Counts):
    length: int
    errors: int

    def rates(self) -> Rates:
        accuracy = max(0.0, 1 - self.errors / self.length) if self.length else float(not self.errors)
        return {"flexible_accuracy": accuracy}


def count_flexible(truth: str, result: str, search: Search = Search.FULL) -> FlexibleCounts:
    sides = [[graphemes(line) for line in text.split("\n") if line] for text in (truth, result)]
    if max(map(len, sides)) > MAX_LINES or max(map(len, chain(*sides)), default=0) > MAX_LINE_LENGTH:
        raise InputError(
            f"flexible accuracy takes at most {MAX_LINES:,} lines of {MAX_LINE_LENGTH:,} characters",
            advice="Give one printed line per line and one page per file, or leave this measure out.",
        )
    space, *lines = encode(" ", *chain(*sides))
    truth_lines, result_lines = lines[: len(sides[0])], lines[len(sides[0]) :]
    best = distance("".join(truth_lines), "".join(result_lines))
    if best and truth_lines and result_lines:
        table = _PairTable(truth_lines, result_lines)
        # The fast setting goes first: its total lets most others be given up early.
        for weights in dict.fromkeys(SETTINGS[Search.FAST] + SETTINGS[search]):
            best = _Matching(table, weights, space).errors(truth_lines, result_lines, give_up_at=best)
    return FlexibleCounts(sum(map(len, truth_lines)), best)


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
    table *= _POSITIONS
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


class _PairTable:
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


class _Pool:
    """One side's unmatched lines and remainders, in order of arrival."""

    def __init__(self) -> None:
        self.texts: dict[int, str] = {}
        self.serials: list[int] = []
        self.numbers = array("i")
        self.lengths = array("i")

    def add(self, serial: int, number: int, text: str) -> None:
        self.texts[serial] = text
        self.serials.append(serial)
        self.numbers.append(number)
        self.lengths.append(len(text))

    def take(self, serial: int) -> str:
        index = bisect_left(self.serials, serial)
        del self.serials[index], self.numbers[index], self.lengths[index]
        return self.texts.pop(serial)


class _Matching:
    """The greedy matching for one setting of the weights.

    Each text waits in a queue under the lowest penalty that it could still get, and looks for its
    best partner only on reaching the front. Short remainders thus wait until few partners are left.
    """

    def __init__(self, table: _PairTable, weights: Weights, space: str) -> None:
        self._table = table
        self._weights = weights
        self._space = space
        self._pools = _Pool(), _Pool()
        self._serials = count()
        #: Penalty, then the tie-breaks (longest truth, first truth, first result), then the
        #: side and serial number of the text that waits, and the best window.
        self._queue: list[tuple[int, ...]] = []

    def errors(self, truth: Sequence[str], result: Sequence[str], give_up_at: int) -> int:
        # Each of the first pairs is found from its truth side, so the result lines need not queue.
        for line in result:
            self._add(1, line)
        for line in truth:
            self._enqueue(0, self._add(0, line))
        truths, results = self._pools
        total = 0
        while truths.texts and results.texts and total < give_up_at:
            _, _, truth_serial, result_serial, side, owner, window = heapq.heappop(self._queue)
            if truth_serial in truths.texts and result_serial in results.texts:
                errors, position = divmod(window, _POSITIONS)
                total += errors
                self._keep_remainders(truths.take(truth_serial), results.take(result_serial), position)
            elif owner in self._pools[side].texts:
                self._find_partner(side, owner)
        return min(total + sum(truths.lengths) + sum(results.lengths), give_up_at)

    def _add(self, side: int, text: str) -> int:
        serial = next(self._serials)
        self._pools[side].add(serial, self._table.number(side, text), text)
        return serial

    def _enqueue(self, side: int, serial: int) -> None:
        lowest = -self._weights.length * len(self._pools[side].texts[serial]) - self._weights.offset
        heapq.heappush(self._queue, (lowest, -_POSITIONS, -1, -1, side, serial, 0))

    def _keep_remainders(self, truth: str, result: str, position: int) -> None:
        side, longer, shorter = (0, truth, result) if len(truth) > len(result) else (1, result, truth)
        for remainder in (longer[:position], longer[position + len(shorter) :]):
            if text := remainder.strip(self._space):
                self._enqueue(side, self._add(side, text))

    def _find_partner(self, side: int, serial: int) -> None:
        text, others = self._pools[side].texts[serial], self._pools[1 - side]
        lengths = np.array(others.lengths)
        windows = self._table.windows(side, text, np.array(others.numbers))
        errors, positions = np.divmod(windows, _POSITIONS)
        difference = abs(lengths - len(text))
        half = difference // 2
        offset = (half - abs(positions - half)) * (difference > 1)
        a, b, c, k = self._weights
        penalties = a * errors + b * difference + c * offset - k * np.minimum(lengths, len(text))
        best = (penalties * _POSITIONS - lengths if side else penalties).argmin()
        partner = others.serials[best]
        ties = (-others.lengths[best], partner, serial) if side else (-len(text), serial, partner)
        heapq.heappush(self._queue, (int(penalties[best]), *ties, side, serial, int(windows[best])))

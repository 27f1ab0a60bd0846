"""Flexible character accuracy, which matches lines wherever they stand and so discounts reading order."""

from __future__ import annotations

import heapq
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, count, product
from typing import NamedTuple

import numpy as np

from reglet.errors import InputError
from reglet.evaluation.counts import Counts, Rates
from reglet.evaluation.flexible_windows import POSITIONS, PairTable, steps_for
from reglet.text.alignment import distance, encode
from reglet.text.graphemes import graphemes

MAX_LINES = 5000
MAX_LINE_LENGTH = 1000
#: About a minute. Many long lines of unlike lengths take far longer than their number suggests.
_MAX_STEPS = 2e10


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
        raise _too_much(f"{MAX_LINES:,} lines of {MAX_LINE_LENGTH:,} characters")
    space, *lines = encode(" ", *chain(*sides))
    truth_lines, result_lines = lines[: len(sides[0])], lines[len(sides[0]) :]
    best = distance("".join(truth_lines), "".join(result_lines))
    if best and truth_lines and result_lines:
        if steps_for(truth_lines, result_lines) > _MAX_STEPS:
            raise _too_much("about 200 lines that are as long as paragraphs")
        table = PairTable(truth_lines, result_lines)
        # The fast setting goes first: its total lets most others be given up early.
        for weights in dict.fromkeys(SETTINGS[Search.FAST] + SETTINGS[search]):
            best = _Matching(table, weights, space).errors(truth_lines, result_lines, give_up_at=best)
    return FlexibleCounts(sum(map(len, truth_lines)), best)


def _too_much(limit: str) -> InputError:
    advice = "Give one printed line per line and one page per file, or leave this measure out."
    return InputError(f"flexible accuracy takes at most {limit}", advice=advice)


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

    def __init__(self, table: PairTable, weights: Weights, space: str) -> None:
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
                errors, position = divmod(window, POSITIONS)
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
        heapq.heappush(self._queue, (lowest, -POSITIONS, -1, -1, side, serial, 0))

    def _keep_remainders(self, truth: str, result: str, position: int) -> None:
        side, longer, shorter = (0, truth, result) if len(truth) > len(result) else (1, result, truth)
        for remainder in (longer[:position], longer[position + len(shorter) :]):
            if text := remainder.strip(self._space):
                self._enqueue(side, self._add(side, text))

    def _find_partner(self, side: int, serial: int) -> None:
        text, others = self._pools[side].texts[serial], self._pools[1 - side]
        lengths = np.array(others.lengths)
        windows = self._table.windows(side, text, np.array(others.numbers))
        errors, positions = np.divmod(windows, POSITIONS)
        difference = abs(lengths - len(text))
        half = difference // 2
        offset = (half - abs(positions - half)) * (difference > 1)
        a, b, c, k = self._weights
        penalties = a * errors + b * difference + c * offset - k * np.minimum(lengths, len(text))
        best = (penalties * POSITIONS - lengths if side else penalties).argmin()
        partner = others.serials[best]
        ties = (-others.lengths[best], partner, serial) if side else (-len(text), serial, partner)
        heapq.heappush(self._queue, (int(penalties[best]), *ties, side, serial, int(windows[best])))

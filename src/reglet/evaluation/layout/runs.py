"""Polygons as horizontal runs of pixels, so that cost follows outlines and not areas.

A pixel belongs to a polygon when its centre does. Neighbours that share an edge therefore share no pixel.
A position is ``row * stride + column``.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reglet.evaluation.layout.limits import MAX_RUNS, MAX_SIDE, refuse_excess

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_CROSSINGS_PER_BATCH = 100_000
_WORD_BITS = 64


class Runs(NamedTuple):
    """Stretches from `start` up to but without `end`, each of the polygon numbered `owner`."""

    owner: Integers
    start: Integers
    end: Integers

    def take(self, chosen: Integers | Mask) -> Runs:
        return Runs(self.owner[chosen], self.start[chosen], self.end[chosen])


class Canvas:
    """The pixel grid of a page. It measures runs by their area, or by their ink if it has any."""

    def __init__(self, width: int, height: int) -> None:
        refuse_excess(max(width, height), MAX_SIDE, "pixels on a side")
        self.width, self.height = width, height
        self.stride = (width // _WORD_BITS + 1) * _WORD_BITS
        self.size = self.stride * height
        self.amount = width * height
        self._ink: tuple[NDArray[np.uint64], Integers] | None = None

    @property
    def has_ink(self) -> bool:
        return self._ink is not None

    def use_ink(self, grey: NDArray[np.uint8], threshold: int) -> None:
        """From now on, count only the pixels that are at most `threshold` bright."""
        rows = np.zeros((self.height, self.stride // 8), np.uint8)
        for top in range(0, self.height, 256):
            packed = np.packbits(grey[top : top + 256] <= threshold, axis=1, bitorder="little")
            rows[top : top + 256, : packed.shape[1]] = packed
        words = rows.reshape(-1).view("<u8")
        before = np.zeros(len(words) + 1, np.int64)
        np.cumsum(np.bitwise_count(words), dtype=np.int64, out=before[1:])
        self._ink = words, before
        self.amount = int(before[-1])

    def measure(self, runs: Runs, owners: int) -> Floats:
        return sum_by(runs.owner, self._before(runs.end) - self._before(runs.start), owners)

    def _before(self, positions: Integers) -> Integers:
        if self._ink is None:
            return positions
        words, before = self._ink
        word = positions >> 6
        lower_bits = (np.uint64(1) << (positions & 63).astype(np.uint64)) - np.uint64(1)
        counted: Integers = before[word] + np.bitwise_count(words[word] & lower_bits)
        return counted

    def rasterise(self, points: Floats, lengths: Sequence[int]) -> Runs:
        """Fill polygons, given end to end, by the non-zero rule. Runs are sorted by owner, then start."""
        sizes = np.array(lengths, np.int64)
        owner = np.repeat(np.arange(len(sizes)), sizes)
        bounds = np.concatenate([[0], np.cumsum(sizes)])
        following = np.arange(1, len(points) + 1)
        following[bounds[1:][sizes > 0] - 1] = bounds[:-1][sizes > 0]
        ends = points[following]
        down = ends[:, 1] > points[:, 1]
        # Always working from the upper end rounds an edge alike in both polygons that share it.
        upper, lower = np.where(down[:, None], points, ends), np.where(down[:, None], ends, points)
        first_row = _first_pixel(upper[:, 1], self.height)
        rows = _first_pixel(lower[:, 1], self.height) - first_row
        refuse_excess(int(rows.sum()) // 2, MAX_RUNS, "pixel rows of outlines")
        rise = lower - upper
        slope = np.divide(rise[:, 0], rise[:, 1], out=np.zeros(len(points)), where=rows > 0)

        batch = np.concatenate([[0], np.cumsum(rows)])[bounds[:-1]] // _CROSSINGS_PER_BATCH
        cuts = [0, *bounds[np.flatnonzero(np.diff(batch)) + 1], len(points)]
        parts = []
        for begin, stop in pairwise(cuts):
            edge, row = _spread(first_row[begin:stop], rows[begin:stop])
            edge += begin
            column = _first_pixel(
                upper[:, 0][edge] + (row + 0.5 - upper[:, 1][edge]) * slope[edge], self.width
            )
            parts.append(self._fill(owner[edge] * self.size + row * self.stride + column, down[edge]))
        return Runs(*map(np.concatenate, zip(*parts, strict=True)))

    def _fill(self, crossings: Integers, down: Mask) -> Runs:
        keys = np.sort(crossings * 2 + down)
        step = (keys & 1) * 2 - 1
        winding = np.cumsum(step)
        start, end = keys[winding == step] >> 1, keys[winding == 0] >> 1
        owner = start // self.size
        return Runs(owner, start - owner * self.size, end - owner * self.size).take(end > start)

    def unite(self, runs: Runs) -> Runs:
        """Trim the runs so that no owner has a pixel twice."""
        runs = runs.take(np.argsort(runs.owner * self.size + runs.start, kind="stable"))
        offset = runs.owner * self.size
        reach = np.concatenate([[0], np.maximum.accumulate(runs.end + offset)])[:-1] - offset
        start = np.maximum(runs.start, reach)
        return Runs(runs.owner, start, runs.end).take(runs.end > start)

    def holds(self, polygons: Runs, runs: Runs) -> Mask:
        """Whether each run lies wholly in the rasterised polygon that has its owner's number."""
        starts = polygons.owner * self.size + polygons.start
        found = np.searchsorted(starts, runs.owner * self.size + runs.start, side="right") - 1
        held: Mask = (found >= 0) & (polygons.owner[found] == runs.owner) & (polygons.end[found] >= runs.end)
        return held


def intersect(first: Runs, second: Runs, second_owners: int) -> Runs:
    """The pixels in both. A run's owner is ``first owner * second_owners + second owner``."""
    first, second = (runs.take(np.argsort(runs.start, kind="stable")) for runs in (first, second))
    # Of two runs that overlap, one starts inside the other.
    low = np.searchsorted(second.start, first.start)
    inside_first = low, np.searchsorted(second.start, first.end) - low
    low = np.searchsorted(first.start, second.start, side="right")
    inside_second = low, np.searchsorted(first.start, second.end) - low
    refuse_excess(int(inside_first[1].sum() + inside_second[1].sum()), MAX_RUNS, "pixel rows of overlaps")
    one, other = map(np.concatenate, zip(_spread(*inside_first), _spread(*inside_second)[::-1], strict=True))
    return Runs(
        first.owner[one] * second_owners + second.owner[other],
        np.maximum(first.start[one], second.start[other]),
        np.minimum(first.end[one], second.end[other]),
    )


def sum_by(owner: Integers, values: Integers | Floats | Mask, owners: int) -> Floats:
    return np.bincount(owner, values, owners).astype(np.float64)


def _first_pixel(edge: Floats, limit: int) -> Integers:
    return np.clip(np.ceil(edge - 0.5), 0, limit).astype(np.int64)


def _spread(first: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """Every number of the ranges given by `first` and `counts`, after the index of its range."""
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) + np.repeat(first - np.cumsum(counts) + counts, counts)

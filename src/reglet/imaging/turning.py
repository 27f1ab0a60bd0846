"""Turning a picture by three shears (Paeth 1986), which takes a third of the time that Pillow does."""

from itertools import pairwise

import numpy as np

from reglet.imaging.arrays import Floats, Pixels

_ROWS_AT_A_TIME = 64
# Weights are 64ths, so that sums fit 16 bits.
_BITS = 6
# Catmull and Rom's cubic: for each power of the fraction, the weights of four neighbours.
_CUBIC = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


def turned(grey: Pixels, to_source: Floats, size: tuple[int, int], outside: int) -> Pixels:
    """`to_source` takes the result's columns and rows to the picture's, and turns by 45 degrees at most."""
    (cosine, _, left), (sine, _, top) = to_source.tolist()
    width, height = size
    slant = -sine / (1 + cosine)
    start, between = max(0, -slant * height) + 2, width + int(abs(slant) * height) + 5
    grey = _shifted(grey, slant * (np.arange(len(grey)) - top) + left - start, between, outside)
    grey = _shifted(grey.T, sine * (np.arange(between) - start) + top, height, outside)
    return _shifted(grey.T, slant * np.arange(height) + start, width, outside)


def _shifted(grey: Pixels, shifts: Floats, width: int, outside: int) -> Pixels:
    """Each row begins at its own shift."""
    firsts = np.floor(shifts).astype(int) - 1
    shares = ((shifts % 1)[:, None] ** np.arange(4) @ _CUBIC).cumsum(axis=1)
    weights = np.diff(np.rint(shares * 2**_BITS), prepend=0).astype(np.int16)
    result = np.empty((len(grey), width), np.uint8)
    changes = (np.flatnonzero(np.diff(firsts)) + 1).tolist()
    for top, bottom in pairwise(sorted({*range(0, len(grey), _ROWS_AT_A_TIME), *changes, len(grey)})):
        first = int(firsts[top])
        seen = grey[top:bottom, max(0, first) : max(0, first + width + 3)]
        rows = np.full((bottom - top, width + 3), outside, np.int16)
        rows[:, max(0, -first) :][:, : seen.shape[1]] = seen
        sums = np.full((bottom - top, width), 2 ** (_BITS - 1), np.int16)
        for tap in range(4):
            sums += rows[:, tap : tap + width] * weights[top:bottom, tap, None]
        result[top:bottom] = (sums >> _BITS).clip(0, 255)
    return result

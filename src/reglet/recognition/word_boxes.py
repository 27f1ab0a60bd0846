"""Fitting words' boxes to the ink. The network tells only roughly where it saw a character."""

import re
from itertools import pairwise

import numpy as np

from reglet.imaging.arrays import Flags, Pixels
from reglet.page import Box
from reglet.recognition.strips import STRIP
from reglet.recognition.words import WordReading

_INK = 110
_CORE = slice(round(STRIP.centre - 0.5 * STRIP.body), round(STRIP.centre + 0.5 * STRIP.body))
_CAPITALS = slice(round(STRIP.centre - 0.85 * STRIP.body), _CORE.stop)
# Rows outside the core belong to the line up to the first blank ones. Accents stand a little apart.
_ABOVE, _BELOW = b"\0\0\0\0", b"\0\0"
_GAP = re.compile(b"\0+")
# The most columns from where a character is seen to its far edge.
_REACH = round(1.3 * STRIP.body)
# No letter has so wide a gap in it.
_LEAST_GAP = 3


def fit_boxes(strip: Pixels, words: list[WordReading]) -> list[Box]:
    """Each word's box in the strip."""
    ink = strip > _INK
    inked = ink[_CORE].any(axis=0).tobytes()
    # Only hairlines, some above the core, join the two sides of a capital O.
    touched = (strip[_CAPITALS].max(axis=0) > _INK // 2).tobytes()
    edges = [_outer_edge(touched[max(0, words[0].first - _REACH) : words[0].first][::-1], words[0].first, -1)]
    for word, following in pairwise(words):
        edges += _widest_gap(inked, word.last, following.first)
    edges.append(_outer_edge(touched[words[-1].last : words[-1].last + _REACH], words[-1].last, 1))
    rows_of_words = _inked_rows(ink, edges)
    boxes = []
    for index, (left, right) in enumerate(zip(edges[::2], edges[1::2], strict=True)):
        rows = rows_of_words[index * STRIP.height : (index + 1) * STRIP.height]
        top, bottom = _height(rows)
        first, last = inked.find(1, left, right), inked.rfind(1, left, right)
        boxes.append(
            Box(first, top, last + 1, bottom) if first >= 0 else Box(left, top, max(right, left + 2), bottom)
        )
    return boxes


def _inked_rows(ink: Flags, edges: list[int]) -> bytes:
    """For each word, between its two edges, which rows have ink."""
    # An empty range gives the column at its start, and no range may start at the strip's end.
    starts = np.array(edges)
    rows = np.logical_or.reduceat(ink, np.minimum(starts, ink.shape[1] - 1), axis=1)[:, ::2]
    return bytes((rows & (starts[1::2] > starts[::2])).T.tobytes())


def _outer_edge(outwards: bytes, start: int, direction: int) -> int:
    """Where the ink ends, going outwards from a line's first or last character."""
    gap = outwards.find(b"\0" * _LEAST_GAP, max(0, outwards.find(1, 0, 2 * _LEAST_GAP)))
    return start + direction * (len(outwards) if gap < 0 else gap)


def _widest_gap(inked: bytes, start: int, end: int) -> tuple[int, int]:
    gaps = [gap.span() for gap in _GAP.finditer(inked, start, end)]
    return max(gaps, key=lambda gap: gap[1] - gap[0]) if gaps else ((start + end) // 2,) * 2


def _height(rows: bytes) -> tuple[int, int]:
    top, bottom = rows.find(1, _CORE.start, _CORE.stop), rows.rfind(1, _CORE.start, _CORE.stop)
    if top < 0:
        return _CORE.start, _CORE.stop
    gap_above, gap_below = rows.rfind(_ABOVE, 0, top), rows.find(_BELOW, bottom)
    start = max(0, gap_above)
    if rows[0] and gap_above < 0:
        # Ink at the strip's edge hangs down from the line above.
        start = max(0, rows.find(0, 0, top))
    return rows.find(1, start), gap_below if gap_below >= 0 else max(bottom + 1, rows.rfind(0, bottom))

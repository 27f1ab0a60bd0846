"""The paper of a page, without the scanner's background, the book's edges and the facing page."""

import numpy as np

from reglet.imaging.arrays import Flags, Floats, Pixels
from reglet.imaging.filters import closed
from reglet.imaging.pyramid import Pyramid
from reglet.page import Box

# A row or column that is darker than this share of the paper is no longer the page's.
_DARK, _FOLD = 0.68, 0.88
# In bodies: what always stays around the print.
_MARGIN = 0.7


def paper_box(grey: Pixels, print_points: Floats, foreign_points: Floats, body: float) -> Box:
    """The paper around all `print_points`. It ends before the `foreign_points` beside them."""
    scale = min(1.0, 3 / body)
    small = Pyramid(grey).scaled(scale)
    low = (
        ((print_points.min(axis=0) - _MARGIN * body) * scale)
        .astype(int)
        .clip(0, np.subtract(small.shape[::-1], 1))
    )
    high = np.maximum(np.ceil((print_points.max(axis=0) + _MARGIN * body) * scale).astype(int), low + 1)
    (left, top), (right, bottom) = low.tolist(), high.tolist()
    least = _DARK * np.quantile(small[top:bottom, left:right], 0.7)
    # The darker third decides, as an edge may be askew.
    is_off_x = np.quantile(small[top:bottom], 0.33, axis=0) < least
    is_off_y = np.quantile(small[:, left:right], 0.33, axis=1) < least
    # A fold is a thin line, and need not be very dark.
    middles = np.median(small[top:bottom], axis=0).astype(np.uint8)[None]
    is_off_x |= middles[0] < _FOLD * closed(middles, (1, 9))[0]
    foreign = (foreign_points[:, 0] * scale).astype(int)
    for shift in (-2, 2):
        is_off_x[(foreign + shift).clip(0, len(is_off_x) - 1)] = True
    (left, right), (top, bottom) = _widened(is_off_x, left, right), _widened(is_off_y, top, bottom)
    return Box(*(round(side / scale) for side in (left, top, right, bottom)))


def _widened(is_off: Flags, start: int, end: int) -> tuple[int, int]:
    before, after = np.flatnonzero(is_off[:start]), np.flatnonzero(is_off[end:])
    first = min(start, int(before[-1]) + 3) if len(before) else 0
    return first, end + max(0, int(after[0]) - 2) if len(after) else len(is_off) + 1

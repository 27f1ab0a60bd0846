"""Whether a page's line outlines lie on the printed lines of a scan.

An outline that fits has more ink along its middle than along its upper and lower edge. On a scan
that is shifted, cropped or scaled, that holds only by chance.
"""

import numpy as np

from reglet.formats.scaling import fit_to_size, proportions_agree
from reglet.imaging.arrays import Pixels
from reglet.imaging.scan import Scan
from reglet.page import Box, Page, Points

#: Below this share of fitting lines, the coordinates are for another scan.
LEAST_SHARE_ON_INK = 0.7
_FEWEST_LINES = 8
_MOST_LINES = 400
_SAMPLES_A_LINE = 8
_LEAST_CONTRAST = 1.25
_CLEARLY_BETTER = 0.1


def as_described(scan: Scan, page: Page) -> Scan:
    """The scan as the page's maker saw it: many programs ignore the EXIF orientation."""

    def fit(own: Scan) -> float:
        if not proportions_agree(page, *own.size):
            return -1
        return share_on_ink(fit_to_size(page, *own.size), own.grey) or 0

    if scan.orientation == 1:
        return scan
    return stored if fit(stored := scan.as_stored()) > fit(scan) + _CLEARLY_BETTER else scan


def share_on_ink(page: Page, grey: Pixels) -> float | None:
    """The share of lines that fit, or None if the page has too few long lines to tell."""
    outlines = [line.outline for line in page.lines if len(line.outline) > 2 and _is_long(line.outline)]
    if len(outlines) < _FEWEST_LINES:
        return None
    sample = outlines[:: len(outlines) // _MOST_LINES + 1]
    return sum(_fits(outline, grey) for outline in sample) / len(sample)


def _is_long(outline: Points) -> bool:
    box = Box.around(outline)
    return box.width > 3 * box.height > 0


def _fits(outline: Points, grey: Pixels) -> bool:
    box = Box.around(outline)
    middle = edge = 0.0
    # Short pieces follow a line that slopes or bends.
    step = box.width / _SAMPLES_A_LINE
    for left in np.arange(_SAMPLES_A_LINE) * step + box.left:
        heights = heights_at(outline, left + step / 2)
        top, bottom = min(heights, default=0), max(heights, default=0)
        margin = max(round((bottom - top) / 10), 1)
        piece = grey[max(round(top) - margin, 0) : round(bottom) + margin, round(left) : round(left + step)]
        if len(piece) < 6 * margin or not piece.size:
            continue
        rows = piece.mean(axis=1)
        ink = rows.max() - rows
        third = len(ink) // 3
        middle += ink[third:-third].mean()
        # In tightly set type an outline's edge lies in the next line, and the gap a little inside it.
        bands = np.convolve(ink, np.full(2 * margin, 0.5 / margin), "valid")
        edge += (bands[: 1 + margin].min() + bands[-1 - margin :].min()) / 2
    # The added grey levels keep the grain of blank paper from counting as a line.
    return bool(middle > _LEAST_CONTRAST * edge + 2 * _SAMPLES_A_LINE)


def heights_at(outline: Points, x: float) -> list[float]:
    sides = zip(outline, outline[1:] + outline[:1], strict=True)
    return [y1 + (y2 - y1) * (x - x1) / (x2 - x1) for (x1, y1), (x2, y2) in sides if (x1 <= x) != (x2 <= x)]

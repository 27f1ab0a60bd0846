"""Pages that were scanned sideways or upside down. The right way up is the one that reads well."""

from collections.abc import Sequence

import cv2

from reglet.imaging.arrays import Pixels
from reglet.page import Line, Points, Region

#: Clockwise, in degrees.
TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, -90: cv2.ROTATE_90_COUNTERCLOCKWISE}
#: So many of a page's longest lines tell how well it reads.
PROBED_LINES = 8
_SURE = 0.93
_FEWEST_CHARACTERS = 20


def turned(grey: Pixels, degrees: int) -> Pixels:
    return cv2.rotate(grey, TURNS[degrees])


def sure_characters(lines: Sequence[Line]) -> int:
    return sum(len(line.text) for line in _longest(lines) if (line.confidence or 0) > _SURE)


def is_doubtful(lines: Sequence[Line]) -> bool:
    total = sum(len(line.text) for line in _longest(lines))
    return sure_characters(lines) < max(_FEWEST_CHARACTERS, total / 3)


def reads_better(other: Sequence[Line], present: Sequence[Line]) -> bool:
    """A page in a script that the model cannot read is doubtful every way, and stays as it is."""
    return not is_doubtful(other) and sure_characters(other) > 3 * sure_characters(present)


def _longest(lines: Sequence[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: len(line.text))[-PROBED_LINES:]


def turn_back(regions: Sequence[Region], degrees: int, size: tuple[int, int]) -> None:
    """Move regions that were found on the turned scan to the scan itself, which has this size."""
    right, bottom = size[0] - 1, size[1] - 1

    def back(points: Points) -> Points:
        if degrees == 180:
            return tuple((right - x, bottom - y) for x, y in points)
        return tuple((y, bottom - x) if degrees == 90 else (right - y, x) for x, y in points)

    for region in regions:
        region.outline, region.orientation = back(region.outline), degrees
        for line in region.lines:
            line.outline, line.baseline = back(line.outline), back(line.baseline)
            for word in line.words:
                word.outline = back(word.outline)

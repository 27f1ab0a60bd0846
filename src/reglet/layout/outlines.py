"""The outlines of regions."""

import cv2
import numpy as np

from reglet.imaging.arrays import Floats
from reglet.page import Line, Points


def outline_around(lines: list[Line], area: Floats | None, size: tuple[int, int]) -> Points:
    """The hull of the lines and the area, on a page of `size`."""
    points = [point for line in lines for point in line.outline]
    if area is not None:
        points += np.rint(area).clip(0, np.subtract(size, 1)).tolist()
    hull = cv2.convexHull(np.array(points, np.int32)).reshape(-1, 2)
    return tuple((int(x), int(y)) for x, y in hull.tolist())

"""Polygons, given as arrays of (x, y)."""

import numpy as np
from numpy.typing import ArrayLike

from reglet.imaging.arrays import Floats


def area_of(outline: ArrayLike) -> float:
    points = np.asarray(outline, float).reshape(-1, 2)
    return abs(float(_crosses(points, np.roll(points, -1, axis=0)).sum())) / 2


def axis_of(outline: Floats) -> tuple[float, float, float]:
    """The centre of the polygon's area, and the slope of the line that fits that area best."""
    middle = outline.mean(axis=0, dtype=float)
    points = outline - middle
    following = np.roll(points, -1, axis=0)
    # The triangles from the middle to each edge, by their shares of the area.
    shares = _crosses(points, following) / _crosses(points, following).sum()
    sums = points + following
    centre = shares @ sums / 3
    products = sum(part * part[:, :1] for part in (points, following, sums))
    spread_x, covariance = shares @ products / 12 - centre * centre[0]
    x, y = (middle + centre).tolist()
    return x, y, float(covariance / spread_x)


def convex_outline(points: Floats) -> Floats:
    import shapely  # Most pages are read without it.

    hull: Floats = shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(points)))[:0:-1]
    return hull


def _crosses(points: Floats, following: Floats) -> Floats:
    crosses: Floats = points[:, 0] * following[:, 1] - points[:, 1] * following[:, 0]
    return crosses

"""How far a page's lines leave the level: near the binding, and in regions with a skew of their own."""

from collections.abc import Sequence

import numpy as np

from reglet.imaging.arrays import Floats
from reglet.imaging.filters import gaussian

#: In bodies: the distance between the nodes of the grid.
CELL = 1.5
# In cells, along the lines and across them. Wider ones fill in where there are no lines.
_REACHES = ((1.2, 3.0, 1.0), (4.0, 8.0, 0.02), (16.0, 32.0, 0.0004))


def skew_of(lines: Sequence[Floats]) -> float:
    """The degrees by which to turn the page clockwise. Most of a line is straight even if its end is not."""
    steps = np.vstack([np.diff(points, axis=0) for points in lines])
    angles = np.degrees(np.arctan2(steps[:, 1], steps[:, 0]))
    return -float(np.quantile(angles, 0.5, weights=steps[:, 0].clip(1e-6), method="inverted_cdf"))


def sag_of(lines: Sequence[Floats], size: tuple[int, int], cell: float) -> Floats:
    """For each node of the grid, how much lower the print lies than it would if these lines were level."""
    shape = int(size[1] / cell) + 2, int(size[0] / cell) + 2
    sums = np.zeros((*shape, 2), np.float32)
    for points in lines:
        xs, ys = points.T / cell
        columns = np.arange(max(0, round(xs[0])), min(shape[1] - 1, round(xs[-1])) + 1)
        if len(columns) > 5:
            heights = np.interp(columns, xs, ys)
            rows = np.rint(heights).astype(int).clip(0, shape[0] - 1)
            # The ends lie past the line, where interpolation is level.
            slopes = np.gradient(heights[1:-1])
            sums[rows[1:-1], columns[1:-1]] += np.column_stack((slopes, np.ones(len(slopes))))
    weighted, support = (
        np.sum([weight * gaussian(sums[..., part], (across, along)) for along, across, weight in _REACHES], 0)
        for part in (0, 1)
    )
    slopes = weighted / (support + 1e-6)
    drops = (slopes.cumsum(axis=1) - slopes / 2) * cell
    # Each row stays where most of its print is.
    weights = sums[..., 1].sum(axis=0) + 1e-6
    sag: Floats = drops - (drops @ weights / weights.sum())[:, None]
    return sag

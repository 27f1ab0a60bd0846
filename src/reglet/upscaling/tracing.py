"""Tracing in the manner of Potrace (Selinger 2003): outlines, polygons, curves, and drawing them anew.

Douglas and Peucker's polygon stands in for Selinger's optimal one. Curves are not merged, which would only
shorten a file that is never written.
"""

from collections.abc import Sequence

import numpy as np

from reglet.imaging.arrays import Floats, Indices, Pixels
from reglet.imaging.lighting import binarised
from reglet.imaging.patches import ranges
from reglet.imaging.resampling import halved
from reglet.upscaling.tiles import FACTOR, Upscaler, bicubic, trimmed

_MARGIN = 24
# A local threshold alone would hollow out the strokes of headlines.
_BLACK = 64
# How far a polygon may stray from its outline, in enlarged pixels.
_TOLERANCE = 0.5
# Selinger's bounds for the fullness of a curve. A vertex that would need a fuller one is a corner.
_FLATTEST, _CORNER = 0.55, 1.0
_STEPS = np.array([0.0, 0.25, 0.5, 0.75])[:, None]


def tracing_upscaler() -> Upscaler:
    return Upscaler(_enlarge_tile, _MARGIN, tile=(384, 384))


def _enlarge_tile(grey: Pixels) -> Pixels:
    # Thresholding after interpolation keeps what the grey levels tell of where an edge lies.
    large = bicubic(grey)
    polygons = _polygons((binarised(large, FACTOR * _MARGIN) == 0) | (large < _BLACK))
    # Curves are drawn twice as fine as the result, which smooths their edges.
    drawing = np.full((2 * large.shape[0], 2 * large.shape[1]), 255, np.uint8)
    if polygons:
        _fill(drawing, 2 * smoothed(polygons), len(_STEPS) * np.array(list(map(len, polygons))))
    return trimmed(halved(drawing), FACTOR * _MARGIN)


def _polygons(ink: Pixels) -> list[Floats]:
    """Around the ink and its holes, through the middles of the pixels' edges."""
    import contourpy
    import shapely

    tracer = contourpy.contour_generator(z=np.pad(ink, 1), line_type="Separate")
    # A little under a half, so that pixels which share only a corner are joined.
    if not (outlines := list(map(np.asarray, tracer.lines(0.499)))):
        return []
    numbers = np.arange(len(outlines)).repeat(list(map(len, outlines)))
    rings = shapely.linearrings(np.concatenate(outlines) - 0.5, indices=numbers)
    rings = shapely.simplify(rings, _TOLERANCE, preserve_topology=False)
    points, numbers = shapely.get_coordinates(rings, return_index=True)
    return [ring[:-1] for ring in np.split(points, np.flatnonzero(np.diff(numbers)) + 1) if len(ring) > 1]


def _fill(drawing: Pixels, points: Floats, lengths: Indices) -> None:
    """Invert the pixels whose centres lie within an odd number of the closed curves."""
    following = np.roll(points, -1, axis=0)
    following[lengths.cumsum() - 1] = points[lengths.cumsum() - lengths]
    starts, ends = (np.rint(own[:, 1]).astype(np.intp).clip(0, len(drawing)) for own in (points, following))
    counts = abs(ends - starts)
    rows = ranges(np.minimum(starts, ends), counts)
    (xs, ys), (runs, rises) = points.repeat(counts, 0).T, (following - points).repeat(counts, 0).T
    columns = np.rint(xs + (rows + 0.5 - ys) * runs / rises).astype(np.intp).clip(0, drawing.shape[1])
    crossings = np.zeros((len(drawing), drawing.shape[1] + 1), np.uint8)
    np.bitwise_xor.at(crossings, (rows, columns), np.uint8(255))
    drawing ^= np.bitwise_xor.accumulate(crossings, axis=1)[:, :-1]


def smoothed(polygons: Sequence[Pixels]) -> Floats:
    """Points along the polygons, `len(_STEPS)` to a vertex: from edge to edge by a curve or a corner."""
    vertices = np.concatenate(polygons).astype(np.float64)
    lengths = np.array([len(polygon) for polygon in polygons])
    last = lengths.cumsum() - 1
    first = last + 1 - lengths
    before, after = np.roll(vertices, 1, axis=0), np.roll(vertices, -1, axis=0)
    before[first], after[last] = vertices[last], vertices[first]

    # How far the vertex stands off its neighbours' chord, measured as a pixel's square would touch it.
    chord, rise = after - before, vertices - before
    height = abs(chord[:, 0] * rise[:, 1] - chord[:, 1] * rise[:, 0]) / abs(chord).sum(axis=1).clip(1)
    fullness = (4 / 3 * (1 - 1 / height.clip(1))).clip(_FLATTEST)[:, None, None]
    # The tip of a hairline has both neighbours in one place.
    is_corner = (fullness >= _CORNER) | ~chord[:, None].any(axis=2, keepdims=True)

    vertex, start, end = vertices[:, None], (vertices + before)[:, None] / 2, (vertices + after)[:, None] / 2
    ahead, behind = _STEPS, 1 - _STEPS
    curve = (
        behind**3 * start
        + 3 * behind**2 * ahead * (start + fullness * (vertex - start))
        + 3 * behind * ahead**2 * (end + fullness * (vertex - end))
        + ahead**3 * end
    )
    return np.where(is_corner & (ahead > 0), vertex, curve).reshape(-1, 2)

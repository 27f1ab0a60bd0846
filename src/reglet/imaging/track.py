"""The course of a printed line, and cutting it out as a straight strip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.resampling import Resampling, meshed, sheared

# No printed line is longer, in a strip's pixels.
_MAX_WIDTH = 32_000
_GROUND_SAMPLES = np.linspace(0, 1, 64)
# Up to this slope a line is levelled by shifting its columns: three times as fast as turning it, and its
# letters lean by about a degree at most.
_SLIGHT_SLOPE = 0.02


class StripShape(NamedTuple):
    """Where a line lies in its strip, in the strip's pixels."""

    height: int
    body: float
    centre: float
    margin: float


@dataclass(frozen=True, slots=True)
class Track:
    """A line's centre, from left to right, and the size of its type.

    The *body* is the thickness of the band that holds the line's strokes: about 1.3 x-heights.
    Unlike the x-height, it is defined for capitals and figures too.
    """

    xs: Floats
    ys: Floats
    body: float

    @property
    def left(self) -> float:
        return float(self.xs[0])

    @property
    def right(self) -> float:
        return float(self.xs[-1])

    @property
    def slope(self) -> float:
        return float(self.ys[-1] - self.ys[0]) / max(self.right - self.left, 1e-6)

    def y_at(self, xs: Floats) -> Floats:
        return np.interp(xs, self.xs, self.ys)

    def part(self, left: float, right: float) -> Track:
        xs = np.array([left, *self.xs[(self.xs > left) & (self.xs < right)], right])
        return Track(xs, self.y_at(xs), self.body)

    def scaled(self, factor: float) -> Track:
        return Track(self.xs * factor, self.ys * factor, self.body * factor)


def typical_body(tracks: Sequence[Track]) -> float:
    """That of the longer lines, of which there must be one."""
    longest = sorted(tracks, key=lambda track: track.left - track.right)[: len(tracks) // 2 + 1]
    return median(track.body for track in longest)


class StripFrame:
    """The mapping from a strip's pixels to the source image's."""

    def __init__(self, track: Track, shape: StripShape) -> None:
        self.track, self.shape = track, shape
        self.step = float(track.body) / shape.body
        slope = track.slope
        self._down = self.step / (1 + slope**2) ** 0.5
        self._across = -slope * self._down if abs(slope) > _SLIGHT_SLOPE else 0.0
        span = track.right - track.left + 2 * shape.margin * self._down
        self.width = min(_MAX_WIDTH, max(8, round(span / self._down)))
        self._along = span / self.width
        self._start = track.left - shape.margin * self._down

    def to_source(self, columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
        """Source coordinates of strip coordinates; the arguments broadcast."""
        xs = self._start + columns * self._along
        offsets = rows - self.shape.centre
        ys = self.track.y_at(xs).astype(xs.dtype)
        return xs + offsets * self._across, ys + offsets * self._down

    def cut(self, pyramid: Pyramid, paper: int | None = None) -> Pixels:
        """The strip in grey. Outside the image lies `paper`, or else the ground around the line."""
        image, factor = pyramid.level(1 / self.step)
        if paper is None:
            paper = self._ground(image, factor)
        if not self._across:
            xs = self._start + np.arange(0.5, self.width) * self._along
            ys = (np.arange(0.5, self.shape.height) - self.shape.centre) * (self._down / factor)
            return sheared(image, xs / factor, ys, self.track.y_at(xs) / factor, paper)
        bends = np.rint((self.track.xs - self._start) / self._along).tolist()
        columns = sorted({0, *(int(bend) for bend in bends if 0 < bend < self.width), self.width})
        rows = [0, self.shape.height]
        sources = np.dstack(self.to_source(np.array(columns, float), np.array(rows, float)[:, None]))
        return meshed(image, columns, rows, sources / factor, paper, Resampling.BILINEAR)

    def _ground(self, image: Pixels, factor: int) -> int:
        """The lighter greys along the track."""
        xs = self._start + _GROUND_SAMPLES * (self.width * self._along)
        places = (np.array((self.track.y_at(xs), xs)) / factor).astype(np.intp)
        greys = image.take(np.ravel_multi_index(tuple(places), image.shape, "clip"))
        return int(np.sort(greys)[int(0.8 * len(greys))])

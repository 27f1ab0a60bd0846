"""Enlarging a picture of any size piece by piece, in bounded memory."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from reglet.errors import InputError
from reglet.imaging.arrays import Pixels
from reglet.imaging.limits import MAX_MEGAPIXELS
from reglet.imaging.resampling import Resampling, resized, sampled
from reglet.threads import Spread

#: The factor of Reglet's own methods.
FACTOR = 2


@dataclass(frozen=True)
class Upscaler:
    """Grey in, and grey out that is exactly `factor` times as high and wide. Threads may share it."""

    #: From a tile with its margin to the enlargement of the tile alone.
    enlarge_tile: Callable[[Pixels], Pixels]
    margin: int
    factor: int = FACTOR
    #: A tile's height and width. The last tiles are cut down to the next multiple of `grid`.
    tile: tuple[int, int] = (256, 256)
    grid: tuple[int, int] = (1, 1)
    #: Of the model's file.
    sha256: str | None = None
    max_megapixels: float = MAX_MEGAPIXELS

    def fits(self, grey: Pixels) -> bool:
        return grey.size * self.factor**2 <= self.max_megapixels * 1e6

    def __call__(self, grey: Pixels, spread: Spread | None = None) -> Pixels:
        if grey.ndim != 2 or grey.dtype != np.uint8:
            raise InputError(f"An upscaler takes 8-bit grey, not {grey.dtype} of shape {grey.shape}")
        height, width = grey.shape
        if not self.fits(grey):
            raise InputError(
                f"{width} x {height} pixels, enlarged {self.factor} times, is over the limit of "
                f"{self.max_megapixels:g} megapixels",
                advice="Use --upscale none, or raise the limit with --max-megapixels.",
            )
        large = np.empty((height * self.factor, width * self.factor), np.uint8)

        def fill(corner: tuple[int, int]) -> None:
            enlarged = self.enlarge_tile(self._cut(grey, *corner))
            top, left = (self.factor * start for start in corner)
            place = large[top : top + enlarged.shape[0], left : left + enlarged.shape[1]]
            place[:] = enlarged[: place.shape[0], : place.shape[1]]

        corners = product(range(0, height, self.tile[0]), range(0, width, self.tile[1]))
        (spread or Spread())(fill, list(corners))
        return large

    def _cut(self, grey: Pixels, *corner: int) -> Pixels:
        """The tile with its margin. Beyond the picture its edge goes on."""
        spans, lacking = [], []
        for start, length, side, grid in zip(corner, grey.shape, self.tile, self.grid, strict=True):
            stop = start + min(side, -((start - length) // grid) * grid) + self.margin
            spans.append(slice(max(0, start - self.margin), stop))
            lacking.append((max(0, self.margin - start), max(0, stop - length)))
        return np.pad(grey[*spans], lacking, "edge")


def interpolated(grey: Pixels, factor: int = FACTOR) -> Pixels:
    ys, xs = (np.arange(0.5, factor * side) / factor for side in grey.shape)
    return sampled(grey, xs, ys)


def bicubic(grey: Pixels) -> Pixels:
    return resized(grey, (FACTOR * grey.shape[1], FACTOR * grey.shape[0]), Resampling.BICUBIC)


def trimmed(picture: Pixels, margin: int) -> Pixels:
    return picture[margin : picture.shape[0] - margin, margin : picture.shape[1] - margin]

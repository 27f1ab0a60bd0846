"""Pictures at other sizes and angles. A pixel's centre lies half a pixel from its corner."""

import numpy as np
from PIL import Image

from reglet.imaging.arrays import Floats, Pixels

Resampling = Image.Resampling


def resized(grey: Pixels, size: tuple[int, int], method: Resampling = Resampling.HAMMING) -> Pixels:
    """`size` is the width and the height. The default method shrinks sharply and without aliasing."""
    return np.asarray(Image.fromarray(grey).resize(size, method))


def halved(grey: Pixels) -> Pixels:
    """The mean of each four pixels. An odd row or column is dropped."""
    height, width = grey.shape
    return np.asarray(Image.fromarray(grey).reduce(2, (0, 0, width - width % 2, height - height % 2)))


def quarter_turned(grey: Pixels, degrees: int) -> Pixels:
    """Clockwise."""
    return np.asarray(Image.fromarray(grey).rotate(-degrees, expand=True))


def sampled(grey: Pixels, xs: Floats, ys: Floats) -> Pixels:
    """Bilinear values where these columns and rows cross. Beyond the picture its edge goes on."""
    return _between(_between(grey, ys, 0), xs, 1)


def _between(grey: Pixels, places: Floats, axis: int) -> Pixels:
    # In 256ths of a pixel, so that the sums fit 16 bits.
    steps = ((places - 0.5) * 256 + 0.5).astype(np.intp)
    before, shares = steps >> 8, (steps & 255).astype(np.uint16)
    shares = shares if axis else shares[:, None]
    sums = grey.take(before, axis, mode="clip") * (256 - shares)
    sums += grey.take(before + 1, axis, mode="clip") * shares
    sums += 128
    sums >>= 8
    values: Pixels = sums.astype(np.uint8)
    return values


def warped(
    grey: Pixels, to_source: Floats, size: tuple[int, int], outside: int, method: Resampling
) -> Pixels:
    """`to_source` is the affine matrix that takes the result's coordinates to the picture's."""
    matrix = to_source.ravel().tolist()
    return np.asarray(
        Image.fromarray(grey).transform(size, Image.Transform.AFFINE, matrix, method, 1, outside)
    )


def meshed(
    grey: Pixels, columns: list[int], rows: list[int], sources: Floats, outside: int, method: Resampling
) -> Pixels:
    """The grid of these columns and rows, from 0 to the result's size, with each node taken from its source.

    `sources` has the shape (rows, columns, 2).
    """
    corners = np.dstack((sources[:-1, :-1], sources[1:, :-1], sources[1:, 1:], sources[:-1, 1:])).tolist()
    mesh = [
        ((columns[x], rows[y], columns[x + 1], rows[y + 1]), quadrilateral)
        for y, row in enumerate(corners)
        for x, quadrilateral in enumerate(row)
    ]
    size = columns[-1], rows[-1]
    return np.asarray(Image.fromarray(grey).transform(size, Image.Transform.MESH, mesh, method, 1, outside))

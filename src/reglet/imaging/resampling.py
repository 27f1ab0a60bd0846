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
    height, width = (side - side % 2 for side in grey.shape)
    pairs = np.ascontiguousarray(grey)[:height, :width].view(np.uint16)
    upper, lower = pairs[::2], pairs[1::2]
    means: Pixels = (((upper & 255) + (upper >> 8) + (lower & 255) + (lower >> 8) + 2) >> 2).astype(np.uint8)
    return means


def quarter_turned(grey: Pixels, degrees: int) -> Pixels:
    """Clockwise."""
    return np.asarray(Image.fromarray(grey).rotate(-degrees, expand=True))


def sampled(grey: Pixels, xs: Floats, ys: Floats) -> Pixels:
    """Bilinear values where these columns and rows cross. Beyond the picture its edge goes on."""
    return _between(_between(grey, ys, 0), xs, 1)


def sheared(grey: Pixels, xs: Floats, ys: Floats, drops: Floats, outside: int) -> Pixels:
    """Like `sampled`, with each column taken from lower down by its drop. `xs` and `ys` ascend."""
    top = max(0, int(ys[0] + drops.min()) - 1)
    window = grey[top : max(top, int(ys[-1] + drops.max()) + 2)]
    # The first and the last place stand for all rows above and below the window.
    flat = np.full(len(window) * len(xs) + 2, outside, np.uint8)
    before, after = xs.searchsorted((0, grey.shape[1])).tolist()
    flat[1:-1].reshape(-1, len(xs))[:, before:after] = _between(window, xs[before:after], 1)
    steps = _steps(ys - top, np.int32)[:, None] + (drops * 256).astype(np.int32)
    places = ((steps >> 8) * len(xs) + np.arange(1, len(xs) + 1, dtype=np.int32)).astype(np.intp)
    upper = flat.take(places, mode="clip")
    places += len(xs)
    return _mixed(upper, flat.take(places, mode="clip"), steps)


def _between(grey: Pixels, places: Floats, axis: int) -> Pixels:
    steps = _steps(places, np.intp)
    first, second = (grey.take((steps >> 8) + later, axis, mode="clip") for later in (0, 1))
    return _mixed(first, second, steps if axis else steps[:, None])


def _steps(places: Floats, kind: type[np.integer]) -> Pixels:
    """From the first pixel's centre, in 256ths of a pixel, so that weighted sums fit 16 bits."""
    return (places * 256 - 127.5).astype(kind)


def _mixed(first: Pixels, second: Pixels, steps: Pixels) -> Pixels:
    shares = steps.astype(np.uint16) & 255
    sums = first * (256 - shares)
    sums += second * shares
    sums += 128
    sums >>= 8
    values: Pixels = sums.astype(np.uint8)
    return values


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

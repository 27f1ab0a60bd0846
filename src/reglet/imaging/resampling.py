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
    steps = _steps(ys)[:, None]
    upper, lower = (grey.take((steps[:, 0] >> 8) + later, 0, mode="clip") for later in (0, 1))
    return _columns(_mixed(upper, lower, steps).astype(np.uint8), xs).astype(np.uint8)


def sheared(grey: Pixels, xs: Floats, ys: Floats, drops: Floats, outside: int) -> Pixels:
    """Like `sampled`, with each column taken from lower down by its drop. `xs` and `ys` ascend."""
    least, most, width = drops.min(), drops.max(), len(xs)
    top = max(0, int(ys[0] + least) - 1)
    window = grey[top : max(top, int(ys[-1] + most) + 2)]
    # Two rows of `outside` at each end stand for all rows beyond the window.
    rows = np.full((len(window) + 4, width), outside, np.uint16)
    before, after = xs.searchsorted((0, grey.shape[1])).tolist()
    rows[2:-2, before:after] = _columns(window, xs[before:after])
    pairs, steps = rows[:-1] | rows[1:] << 8, _steps(ys + (2 - top + least))[:, None]
    if least == most:
        chosen = pairs.take(steps[:, 0] >> 8, 0, mode="clip")
    else:
        steps = steps + ((drops - least) * 256).astype(np.int32)
        chosen = pairs.take((steps >> 8) * width + np.arange(width, dtype=np.int32), mode="clip")
    return _mixed(chosen & 255, chosen >> 8, steps).astype(np.uint8)


def _columns(grey: Pixels, xs: Floats) -> Pixels:
    # Fetching pixels is the slowest step, so each is fetched together with its neighbour.
    pairs = grey.astype(np.uint16)
    pairs[:, :-1] |= pairs[:, 1:] << 8
    steps = np.minimum(np.maximum(_steps(xs), 0), (grey.shape[1] - 1) << 8)
    chosen = pairs.take(steps >> 8, 1, mode="clip")
    return _mixed(chosen & 255, chosen >> 8, steps)


def _steps(places: Floats) -> Pixels:
    """From the first pixel's centre, in 256ths of a pixel, so that weighted sums fit 16 bits."""
    return (places * 256 - 127.5).astype(np.int32)


def _mixed(first: Pixels, second: Pixels, steps: Pixels) -> Pixels:
    shares = steps.astype(np.uint16) & 255
    sums: Pixels = first * (256 - shares)
    sums += second * shares
    sums += 128
    sums >>= 8
    return sums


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

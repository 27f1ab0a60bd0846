"""Filters over rectangular windows. Sizes are the height and the width."""

import numpy as np

from reglet.imaging.arrays import Floats, Pixels


def dilated(picture: Pixels, size: tuple[int, int]) -> Pixels:
    return _extreme(picture, size, np.maximum)


def eroded(picture: Pixels, size: tuple[int, int]) -> Pixels:
    return _extreme(picture, size, np.minimum)


def closed(picture: Pixels, size: tuple[int, int]) -> Pixels:
    return eroded(dilated(picture, size), size)


def opened(picture: Pixels, size: tuple[int, int]) -> Pixels:
    return dilated(eroded(picture, size), size)


def _extreme(picture: Pixels, size: tuple[int, int], choose: np.ufunc) -> Pixels:
    picture = np.pad(picture, [(side // 2, (side - 1) // 2) for side in size], "edge")
    for side in size:
        # Each step doubles the stretch that a pixel stands for.
        covered = 1
        while step := min(covered, side - covered):
            picture, covered = choose(picture[:-step], picture[step:]), covered + step
        picture = picture.T
    return picture


def window_sums(picture: Pixels, side: int) -> Pixels:
    """Over squares of an odd side, mirrored at the edges, in the picture's own type."""
    sums = np.pad(picture, side // 2, "reflect")
    for length in picture.shape:
        # Stretches of 1, 2, 4 and more pixels make up the side as its binary digits say.
        stretches, sums, start = sums, sums[:length].copy("K"), 1
        for digit in range(1, side.bit_length()):
            half = 1 << (digit - 1)
            stretches = stretches[:-half] + stretches[half:]
            if side >> digit & 1:
                sums += stretches[start : start + length]
                start += 2 * half
        sums = sums.T
    return sums


def softened(grey: Pixels) -> Pixels:
    """The mean of each pixel and its eight neighbours."""
    means: Pixels = ((window_sums(grey.astype(np.uint16), 3) + 4) // 9).astype(np.uint8)
    return means


def gaussian(values: Floats, sigmas: tuple[float, float]) -> Floats:
    """Mirrored at the edges."""
    for sigma in sigmas:
        reach = round(4 * sigma)
        kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
        columns = np.pad(values.T, ((0, 0), (reach, reach)), "reflect")
        values = np.array([np.convolve(column, kernel / kernel.sum(), "valid") for column in columns])
    return values

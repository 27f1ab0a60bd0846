"""Turning grey levels into amounts of ink."""

from functools import lru_cache
from math import gcd

import numpy as np

from reglet.imaging.arrays import Pixels

# Below this difference between ink and paper, stretching would only show the paper's grain.
_LEAST_CONTRAST = 32
# A sample tells a level well enough if so many of its pixels lie below.
_PIXELS_BELOW = 150


def levels_at(grey: Pixels, *shares: float) -> list[int]:
    """The grey levels that these shares of the pixels do not exceed."""
    step = int(grey.size * min(shares) / _PIXELS_BELOW) or 1
    # A step that shares a factor with the width would meet the same columns again and again.
    while gcd(step, grey.shape[1]) > 1:
        step -= 1
    sample = grey.ravel()[::step]
    cumulative = np.bincount(sample).cumsum()
    levels: list[int] = cumulative.searchsorted([share * len(sample) for share in shares]).tolist()
    return levels


def ink_and_paper(grey: Pixels) -> tuple[int, int]:
    """The grey levels of ink and paper in a picture of a line."""
    ink, paper = levels_at(grey, 0.02, 0.8)
    return min(ink, paper - _LEAST_CONTRAST), paper


def to_ink(grey: Pixels, levels: tuple[int, int] | None = None, faintest: int = 0) -> Pixels:
    """The picture with paper at 0 and ink at 255. Ink up to `faintest` counts as paper."""
    table = _ink_table(*(levels or ink_and_paper(grey)), faintest)
    return np.ndarray(grey.shape, np.uint8, bytearray(np.ascontiguousarray(grey).data).translate(table))


@lru_cache(maxsize=4096)
def _ink_table(ink: int, paper: int, faintest: int) -> bytes:
    amounts = np.rint(np.arange(paper, paper - 256, -1) * (255 / (paper - ink)))
    return bytes((np.minimum(amounts, 255) * (amounts > faintest)).astype(np.uint8))


def otsu_threshold(grey: Pixels) -> int:
    """The lightest level of the darker of the two classes that differ most."""
    counts = np.bincount(grey.ravel(), minlength=256).astype(float)
    dark, sums = counts.cumsum(), (counts * np.arange(256)).cumsum()
    between = (sums[-1] * dark - sums * grey.size) ** 2 / np.maximum(dark * (grey.size - dark), 1)
    return int(between.argmax())


def as_network_input(ink: Pixels) -> Pixels:
    return np.multiply(ink, np.float32(1 / 255), dtype=np.float32)

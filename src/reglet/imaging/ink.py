"""Turning grey levels into amounts of ink."""

import cv2
import numpy as np

from reglet.imaging.arrays import Pixels

# Below this difference between ink and paper, stretching would only show the paper's grain.
_LEAST_CONTRAST = 32


def ink_and_paper(grey: Pixels) -> tuple[int, int]:
    """The grey levels of ink and paper in a picture of a line."""
    cumulative = cv2.calcHist([grey], [0], None, [256], [0, 256]).cumsum()
    ink, paper = cumulative.searchsorted((0.02 * grey.size, 0.8 * grey.size)).tolist()
    return min(ink, paper - _LEAST_CONTRAST), paper


def to_ink(grey: Pixels, levels: tuple[int, int] | None = None) -> Pixels:
    """The picture with paper at 0 and ink at 255."""
    ink, paper = levels or ink_and_paper(grey)
    gain = 255 / (paper - ink)
    return cv2.addWeighted(grey, -gain, grey, 0, paper * gain)


def as_network_input(ink: Pixels) -> Pixels:
    return np.multiply(ink, np.float32(1 / 255), dtype=np.float32)

"""The geometry that a recogniser's input follows."""

import numpy as np

from reglet.imaging.arrays import Pixels
from reglet.imaging.resampling import resized
from reglet.imaging.track import StripShape

STRIP = StripShape(height=40, body=18.0, centre=21.0, margin=12.0)
#: Strip columns for each output frame.
FRAME_WIDTH = 4


def with_capital(strip: Pixels, capital: Pixels, shape: StripShape = STRIP) -> Pixels:
    """A line's strip with the ink of its drop capital shrunk and set before it.

    An ornamented letter is hard to read by itself; the rest of its word tells much.
    """
    height, margin = round(1.7 * shape.body), round(shape.margin)
    width = round(height * min(1.5, max(0.3, capital.shape[1] / capital.shape[0])))
    front = np.zeros((shape.height, margin + width), np.uint8)
    top = round(shape.centre - 0.58 * height)
    front[top : top + height, margin:] = resized(capital, (width, height))
    return np.hstack((front, strip[:, round(0.75 * margin) :]))

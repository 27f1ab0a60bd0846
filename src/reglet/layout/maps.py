"""What the layout network sees, and what it answers."""

from enum import IntEnum

import numpy as np

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.ink import levels_at, to_ink

#: Pages are rescaled until their type has this body, in pixels.
BODY = 8.0
#: Input pixels for each cell of the maps. The ridge map is twice as fine.
STRIDE = 4
RIDGE_STRIDE = 2
#: The input's sides are multiples of this.
TILE = 32
# Spreads the logarithm of the body over the range of the other channels, with which it shares 8 bits.
_BODY_GAIN = 6.0
_LEAST_CONTRAST = 80
#: The answer of a channel that a model lacks.
ABSENT = -6.0


class Channel(IntEnum):
    """Channels 0 to 3 are the quarters of a cell in the ridge map, which marks the centres of lines."""

    TEXT = 4
    PICTURE = 5
    SEPARATOR = 6
    MARGINALIA = 7
    DROP_CAPITAL = 8
    BODY = 9
    #: Layout models may lack the channels from here on.
    TABLE = 10
    #: Lines that run up or down the page.
    SIDEWAYS = 11


CHANNELS = len(Channel) + 4


def encode_body(body: float) -> float:
    return _BODY_GAIN * float(np.log(body / BODY))


def decode_body(values: Floats) -> Floats:
    bodies: Floats = BODY * np.exp(values / _BODY_GAIN)
    return bodies


def ridge_map(output: Floats) -> Floats:
    rows, columns = output.shape[:2]
    return output[:, :, :4].reshape(rows, columns, 2, 2).transpose(0, 2, 1, 3).reshape(2 * rows, 2 * columns)


def page_ink(grey: Pixels) -> Pixels:
    """The page inverted and stretched. Nothing is clipped to paper, because margins and lighting vary."""
    dark, light = levels_at(grey, 0.003, 0.99)
    return to_ink(grey, (min(dark, light - _LEAST_CONTRAST), light))

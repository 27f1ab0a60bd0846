"""The geometry that a recogniser's input follows."""

from reglet.imaging.arrays import Pixels
from reglet.imaging.track import StripShape

STRIP = StripShape(height=40, body=18.0, centre=21.0, margin=12.0)
#: Strip columns for each output frame.
FRAME_WIDTH = 4


def blank_surroundings(strip: Pixels) -> None:
    """Leave only what a track spans of a drop capital, whose neighbours stand all around it."""
    margin, half = round(STRIP.margin) - 1, 0.67 * STRIP.body
    strip[:, :margin] = strip[:, -margin:] = 0
    strip[: round(STRIP.centre - half)] = strip[round(STRIP.centre + half) :] = 0

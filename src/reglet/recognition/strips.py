"""The geometry that a recogniser's input follows."""

from reglet.imaging.track import StripShape

STRIP = StripShape(height=40, body=18.0, centre=21.0, margin=12.0)
#: Strip columns for each output frame.
FRAME_WIDTH = 4

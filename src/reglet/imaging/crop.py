"""Pictures of single lines, for people to transcribe."""

from reglet.imaging.encode import as_png
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import StripFrame, StripShape, Track

# In bodies: the picture's height, the line's place in it, and the margin at each end.
_HEIGHT, _CENTRE, _MARGIN = 2.3, 1.2, 0.65


def line_picture(track: Track, pyramid: Pyramid) -> bytes:
    """The line as PNG: straightened, in grey, at the scan's own resolution."""
    body = track.body
    shape = StripShape(max(8, round(_HEIGHT * body)), body, _CENTRE * body, _MARGIN * body)
    return as_png(StripFrame(track, shape).cut(pyramid))

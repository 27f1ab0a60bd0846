"""The tracks of lines that a file outlines."""

from dataclasses import replace

import numpy as np

from reglet.imaging.ink import ink_and_paper
from reglet.imaging.line_image import find_track
from reglet.imaging.polygons import area_of, axis_of
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import StripFrame, StripShape, Track
from reglet.page import Line

_SEARCH = StripShape(height=48, body=40.0, centre=24.0, margin=0.0)


def measure_tracks(pyramid: Pyramid, lines: list[Line]) -> list[Track | None]:
    """The track of each annotated line, fitted to the ink; None where a line is not roughly level.

    Tools draw outlines and baselines by different rules. The ink is the same for all.
    """
    guides = [_guide(line) for line in lines]
    fitted = {index: (guide, _fit(pyramid, guide)) for index, guide in enumerate(guides) if guide}
    ratios = [track.body / guide.body for guide, track in fitted.values() if _is_long(guide)]
    tracks: list[Track | None] = [None] * len(lines)
    for index, (guide, track) in fitted.items():
        # A few letters tell their size badly; the page's other outlines help.
        steadied = (track.body * guide.body * float(np.median(ratios))) ** 0.5 if ratios else track.body
        tracks[index] = track if _is_long(guide) else replace(track, body=steadied)
    return tracks


def _is_long(guide: Track) -> bool:
    return guide.right - guide.left > 4 * guide.body


def _guide(line: Line) -> Track | None:
    """A rough track whose body is the outline's thickness."""
    if len(line.outline) < 3:
        return None
    outline = np.array(line.outline, np.float32)
    left, right = float(outline[:, 0].min()), float(outline[:, 0].max())
    thickness = area_of(outline) / max(right - left, 1)
    if thickness < 6 or right - left < 4:
        return None
    xs = np.linspace(left, right, 9)
    if len(line.baseline) >= 2:
        base_xs, base_ys = np.array(line.baseline, float).T
        if base_xs[-1] - base_xs[0] <= 3 * abs(base_ys[-1] - base_ys[0]):
            return None
        return Track(xs, np.interp(xs, base_xs, base_ys) - 0.22 * thickness, thickness)
    centre_x, centre_y, slope = axis_of(outline)
    slope *= right - left > 4 * thickness
    return Track(xs, centre_y + slope * (xs - centre_x), thickness)


def _fit(pyramid: Pyramid, guide: Track) -> Track:
    frame = StripFrame(guide, _SEARCH)
    strip = frame.cut(pyramid)
    found = find_track(Pyramid(strip), ink_and_paper(strip))
    offsets = np.linspace(found.ys[0], found.ys[-1], len(guide.xs)) - _SEARCH.centre
    return Track(guide.xs, guide.ys + offsets * frame.step, found.body * frame.step)

"""Drop capitals, and the lines that they begin."""

from dataclasses import replace

import numpy as np

from reglet.imaging.arrays import Floats
from reglet.layout.tracing import Trace

# In bodies. The map of a capital may reach the middle of the line above or below it.
_CLEARANCE = 0.45


def settle_capitals(traces: list[Trace], outlines: list[Floats]) -> tuple[list[Trace], dict[int, Floats]]:
    """The lines, cut clear of the capitals, and each capital's outline by the line that it begins."""
    lines, capitals = dict(enumerate(traces)), {}
    for outline in outlines:
        (left, top), (right, bottom) = outline.min(axis=0).tolist(), outline.max(axis=0).tolist()
        near = {
            place: track
            for place, trace in lines.items()
            if top + _CLEARANCE * (track := trace.track).body < track.ys[0] < bottom
            and left - track.body < track.left < right + 2.5 * track.body
        }
        beside = {place: track for place, track in near.items() if track.right > right + track.body}
        first = min(beside, key=lambda place: beside[place].ys[0], default=None)
        if first is None or bottom - top < 1.2 * beside[first].body or right - left > 2 * (bottom - top):
            continue
        # The lines' own starts are finer than the map of capitals.
        middle = (left + right) / 2
        right = min([right, *(track.left for track in beside.values() if track.left > middle)])
        for place, track in near.items():
            if track.right < right + track.body / 2 and place not in capitals:
                del lines[place]  # It is the capital, seen twice.
            elif place in beside and track.left < middle and track.ys[0] < bottom - _CLEARANCE * track.body:
                lines[place] = replace(lines[place], track=track.part(right, track.right))
        capitals[first] = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    return list(lines.values()), {new: capitals[old] for new, old in enumerate(lines) if old in capitals}


def is_capital(picture: Floats, capitals: list[Floats]) -> bool:
    """Whether a capital covers most of the picture's box."""
    low, high = picture.min(axis=0), picture.max(axis=0)
    shared = (np.minimum(capital[2], high) - np.maximum(capital[0], low) for capital in capitals)
    return any(sides.clip(0).prod() > (high - low).prod() / 2 for sides in shared)

"""Drop capitals, and the lines that they begin."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reglet.imaging.arrays import Floats
from reglet.imaging.track import Track
from reglet.layout.tracing import Trace


class Capital(NamedTuple):
    outline: Floats
    track: Track


def settle_capitals(
    traces: list[Trace], outlines: list[Floats], pictures: list[Floats]
) -> tuple[list[Trace], dict[int, Capital], list[Floats]]:
    """The lines cut clear of the capitals, each capital by its first line, and the pictures.

    A capital that begins no line is a picture, and a picture that is a capital is none.
    """
    traces, first_lines = list(traces), []
    for outline in outlines:
        (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
        tracks = {
            place: trace.track for place, trace in enumerate(traces) if top < trace.track.ys[0] < bottom
        }
        beside = [
            place
            for place, track in tracks.items()
            if left - track.body < track.left < right + 2.5 * track.body and track.right > right + track.body
        ]
        overlapping = [_overlap(outline, picture) > 0.5 for picture in pictures]
        first = min(beside, key=lambda place: tracks[place].ys[0], default=None)
        if first is None or not 1.2 * tracks[first].body < bottom - top or right - left > 2 * (bottom - top):
            pictures = pictures if any(overlapping) or first is not None else [*pictures, outline]
            continue
        pictures = [picture for picture, is_same in zip(pictures, overlapping, strict=True) if not is_same]
        for place in beside:
            track = tracks[place]
            if track.left < right - track.body and track.ys[0] < bottom - track.body / 2:
                traces[place] = replace(traces[place], track=track.part(right, track.right))
        letter = Track(np.array([left, right]), np.full(2, (top + bottom) / 2), 0.8 * (bottom - top))
        first_lines.append((traces[first], Capital(outline, letter)))
        # A line within the capital is the capital, seen twice.
        inside = {
            place
            for place, track in tracks.items()
            if left - track.body < track.left and track.right < right + track.body
        }
        traces = [trace for place, trace in enumerate(traces) if place not in inside]
    places = {id(trace): place for place, trace in enumerate(traces)}
    return (
        traces,
        {places[id(line)]: capital for line, capital in first_lines if id(line) in places},
        pictures,
    )


def _overlap(first: Floats, second: Floats) -> float:
    """The share of the second outline's box that the first one's covers."""
    low, high = second.min(axis=0), second.max(axis=0)
    shared = (np.minimum(first.max(axis=0), high) - np.maximum(first.min(axis=0), low)).clip(0)
    return float(shared.prod() / (high - low).prod())

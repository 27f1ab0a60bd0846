"""From a strip's words to a line on the page."""

import numpy as np

from reglet.imaging.arrays import Floats
from reglet.imaging.track import StripFrame
from reglet.page import Box, Line, Point, Word
from reglet.recognition.strips import STRIP
from reglet.recognition.words import WordReading

_BASELINE = STRIP.centre + 0.42 * STRIP.body
# An outline gets a point every so many columns, so that it follows a curved line.
_COLUMNS_A_POINT = 160


def place_line(words: list[WordReading], boxes: list[Box], frame: StripFrame, size: tuple[int, int]) -> Line:
    extent = _extent(boxes, frame.width)
    count = 2 if len(frame.track.xs) == 2 else 2 + extent.width // _COLUMNS_A_POINT
    columns = [extent.left + extent.width * step / (count - 1) for step in range(count)]
    places: list[tuple[float, float]] = [(column, extent.top) for column in columns]
    places += [(column, extent.bottom) for column in reversed(columns)]
    places += [(column, _BASELINE) for column in columns]
    places += [corner for box in boxes for corner in box.corners]
    points = _on_page(np.array(places, np.float32), frame, size)
    corners = points[3 * count :]
    confidences = [confidence for word in words for confidence in word.confidences]
    return Line(
        "",
        points[: 2 * count],
        " ".join([word.text for word in words]),
        points[2 * count : 3 * count],
        sum(confidences) / len(confidences) if confidences else 0.0,
        [
            Word(
                "",
                corners[4 * index : 4 * index + 4],
                word.text,
                word.confidence,
                word.confidences,
                style=word.style,
                alternatives=word.alternatives,
            )
            for index, word in enumerate(words)
        ],
    )


def _extent(boxes: list[Box], width: int) -> Box:
    if not boxes:
        margin = round(STRIP.margin)
        return Box(margin, 4, max(margin + 1, width - margin), STRIP.height - 4)
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops) - 1, max(rights), max(*bottoms, round(_BASELINE)) + 1)


def _on_page(places: Floats, frame: StripFrame, size: tuple[int, int]) -> tuple[Point, ...]:
    points = np.rint(frame.to_source(places[:, 0], places[:, 1]))
    columns, rows = np.minimum(np.maximum(points, 0), [[size[0] - 1], [size[1] - 1]]).astype(int).tolist()
    return tuple(zip(columns, rows, strict=True))

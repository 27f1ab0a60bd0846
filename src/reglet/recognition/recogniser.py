"""Reading one line: from a strip of ink to text, words and confidences."""

import numpy as np

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.track import StripFrame
from reglet.inference import Network
from reglet.model_file import ModelFile
from reglet.page import Box, Line, Point, Word
from reglet.recognition.decoding import Decoder
from reglet.recognition.strips import STRIP
from reglet.recognition.word_boxes import fit_boxes
from reglet.recognition.words import split_words

_BASELINE = STRIP.centre + 0.42 * STRIP.body
_UNREAD = Box(round(STRIP.margin), 4, -round(STRIP.margin), STRIP.height - 4)
# An outline gets a point every so many columns, so that it follows a curved line.
_COLUMNS_A_POINT = 160


class Recogniser:
    def __init__(self, model: ModelFile) -> None:
        self._network = Network(model)
        self._decode = Decoder(model.card["alphabet"])

    def read(self, strip: Pixels, frame: StripFrame, size: tuple[int, int]) -> Line:
        """The line in `strip`, placed by `frame` on a page of `size`. IDs are left empty."""
        words = split_words(self._decode(self._network(strip)[0])) if strip.any() else []
        boxes = fit_boxes(strip, words) if words else []
        if boxes:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            extent = Box(min(lefts), min(tops) - 1, max(rights), max(*bottoms, round(_BASELINE)) + 1)
        else:
            extent = _UNREAD._replace(right=max(_UNREAD.left + 1, frame.width + _UNREAD.right))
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
                Word("", corners[4 * index : 4 * index + 4], word.text, word.confidence, word.confidences)
                for index, word in enumerate(words)
            ],
        )


def _on_page(places: Floats, frame: StripFrame, size: tuple[int, int]) -> tuple[Point, ...]:
    xs, ys = frame.to_source(places[:, 0], places[:, 1])
    columns = np.rint(xs).astype(int).clip(0, size[0] - 1).tolist()
    return tuple(zip(columns, np.rint(ys).astype(int).clip(0, size[1] - 1).tolist(), strict=True))

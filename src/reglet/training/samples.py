"""Training lines, cut by the same code that cuts lines for reading."""

from dataclasses import dataclass

import cv2
import numpy as np

from reglet.imaging.arrays import Pixels
from reglet.imaging.ink import to_ink
from reglet.imaging.line_image import cut_line_image
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import StripFrame, StripShape, Track

#: Larger and finer than a recogniser's strip, which leaves room for augmentation.
STORED = StripShape(height=64, body=24.0, centre=33.0, margin=20.0)

#: A transcription's habit of writing the second character (or nothing) where the first is printed.
Fold = tuple[str, str]


@dataclass(frozen=True, slots=True)
class LineSample:
    #: The strip as JPEG, so that some hundred thousand lines fit in memory.
    encoded: bytes
    width: int
    text: str
    #: Whether the picture showed the line without its neighbours.
    isolated: bool
    folds: tuple[Fold, ...] = ()
    weight: float = 1.0

    @property
    def strip(self) -> Pixels:
        strip = cv2.imdecode(np.frombuffer(self.encoded, np.uint8), cv2.IMREAD_GRAYSCALE)
        assert strip is not None
        return strip


def sample_from_strip(strip: Pixels, text: str, isolated: bool) -> LineSample:
    _, encoded = cv2.imencode(".jpg", strip, (cv2.IMWRITE_JPEG_QUALITY, 88))
    return LineSample(encoded.tobytes(), strip.shape[1], text, isolated)


def sample_from_line_image(grey: Pixels, text: str) -> LineSample:
    return sample_from_strip(cut_line_image(grey, STORED)[0], text, isolated=True)


def sample_from_page(pyramid: Pyramid, track: Track, text: str) -> LineSample:
    return sample_from_strip(to_ink(StripFrame(track, STORED).cut(pyramid)), text, isolated=False)

"""Reading training lines with a finished model, to score it and to find wrong transcriptions."""

from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple
from unicodedata import normalize

from reglet.recognition.recogniser import Recogniser
from reglet.text.alignment import distance
from reglet.text.graphemes import graphemes
from reglet.training.line_augmentation import plain
from reglet.training.samples import LineSample

_SURE = 0.9
_GROSS_ERROR = 0.55
_LEAST_EDITS = 6


class Reading(NamedTuple):
    text: str
    confidence: float
    #: Against the transcription, in graphemes, as `reglet eval` counts.
    edits: int
    length: int

    @property
    def error(self) -> float:
        return self.edits / self.length


def read_lines(recogniser: Recogniser, samples: Sequence[LineSample]) -> list[Reading]:
    readings = []
    for sample in samples:
        characters = recogniser.characters([plain(sample)])[0]
        text = normalize("NFC", " ".join(characters.text.split()))
        truth = graphemes(normalize("NFC", sample.text))
        confidence = fmean(characters.probabilities or [0])
        readings.append(Reading(text, confidence, distance(truth, graphemes(text)), len(truth)))
    return readings


def pooled_error(readings: Sequence[Reading]) -> float:
    return sum(reading.edits for reading in readings) / sum(reading.length for reading in readings)


def reads_the_book(readings: Sequence[Reading]) -> bool:
    return median(reading.error for reading in readings) < _GROSS_ERROR / 2


def belong_elsewhere(readings: Sequence[Reading], samples: Sequence[LineSample], alphabet: str) -> list[bool]:
    """For each line, whether a model that reads the others is sure of quite another text.

    A line in letters that the model does not know says nothing, and is just what it should learn.
    """
    is_familiar = reads_the_book(readings)
    return [
        is_familiar
        and reading.confidence > _SURE
        and reading.edits >= _LEAST_EDITS
        and sum(character in alphabet for character in sample.text) > 0.9 * len(sample.text)
        and distance(reading.text.casefold(), normalize("NFC", sample.text).casefold())
        > _GROSS_ERROR * reading.length
        for reading, sample in zip(readings, samples, strict=True)
    ]


def stand_out(readings: Sequence[Reading]) -> list[bool]:
    """For each line, whether it is still read far worse than the others."""
    limit = 0.1 + 3 * median(reading.error for reading in readings)
    return [reading.edits >= 3 and reading.error > limit for reading in readings]

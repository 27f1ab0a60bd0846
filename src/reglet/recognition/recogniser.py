"""Reading lines: from strips of ink to text, words and confidences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from reglet.errors import ModelError
from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.track import StripFrame
from reglet.inference import Network
from reglet.model_file import ModelFile
from reglet.page import Line
from reglet.recognition.decoding import Characters, Decoder
from reglet.recognition.direction import in_reading_order
from reglet.recognition.placing import place_line
from reglet.recognition.strips import STRIP
from reglet.recognition.typography import StyleReader
from reglet.recognition.word_boxes import fit_boxes
from reglet.recognition.words import split_words

# The scores of so many lines are still in the CPU's cache when they are decoded.
_SCORED_AT_A_TIME = 12


class Cut(NamedTuple):
    """A line's ink, where it was cut, and the size of its page."""

    strip: Pixels
    frame: StripFrame
    size: tuple[int, int]


class Recogniser:
    """One network, or several that vote."""

    def __init__(
        self,
        models: Sequence[ModelFile],
        typography: ModelFile | None = None,
        decoder: Callable[[str], Decoder] = Decoder,
        *,
        alternatives: bool = False,
    ) -> None:
        self._alternatives = alternatives
        self._styled = typography and StyleReader(typography)
        self._voters = [
            (_network(model, number), decoder(model.card["alphabet"]))
            for model in models
            for number in range(len(model.graphs))
        ]
        self.right_to_left = bool(models[0].card.get("right_to_left"))

    def characters(self, strips: Sequence[Pixels]) -> list[Characters]:
        """Each strip's characters from left to right."""
        return self._decoded(strips)[0]

    def _decoded(self, strips: Sequence[Pixels]) -> tuple[list[Characters], list[Floats]]:
        """With the first voter's scores."""
        (network, decoder), *others = self._voters
        scores = _scores(network, strips)
        if not others:
            return list(map(decoder, scores)), scores
        from reglet.recognition.voting import vote

        ballots = [list(map(other.ballot, _scores(own, strips))) for own, other in others]
        return [vote(own) for own in zip(map(decoder.ballot, scores), *ballots, strict=True)], scores

    def read(self, cuts: Sequence[Cut]) -> list[Line]:
        """The lines, without IDs."""
        readings: list[Characters] = []
        rivals: list[dict[int, list[str]]] = []
        for start in range(0, len(cuts), _SCORED_AT_A_TIME):
            own_readings, scores = self._decoded(
                [cut.strip for cut in cuts[start : start + _SCORED_AT_A_TIME]]
            )
            readings += own_readings
            rivals += map(self._voters[0][1].rivals, own_readings, scores) if self._alternatives else ()
        words = list(map(split_words, readings, rivals) if self._alternatives else map(split_words, readings))
        if self._styled:
            words = [self._styled(cut.strip, own) for cut, own in zip(cuts, words, strict=True)]
        boxes = [fit_boxes(cut.strip, own) if own else [] for cut, own in zip(cuts, words, strict=True)]
        lines = []
        for cut, reading, own_words, own_boxes in zip(cuts, readings, words, boxes, strict=True):
            lines.append(
                place_line(*in_reading_order(own_words, own_boxes, self.right_to_left), cut.frame, cut.size)
            )
            lines[-1].disagreement = reading.disagreement
        return lines


def _network(model: ModelFile, number: int) -> Network:
    network = Network(model, number)
    if network(np.zeros((STRIP.height, STRIP.height), np.uint8)).shape[-1] != len(model.card["alphabet"]) + 1:
        raise ModelError("has an alphabet that does not fit its network", model.path, "Get a new copy.")
    return network


def _scores(network: Network, strips: Sequence[Pixels]) -> list[Floats]:
    # One frame whose only class is the blank stands for a strip without ink.
    return [network(strip)[0] if strip.any() else np.zeros((1, 1)) for strip in strips]

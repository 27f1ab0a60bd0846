"""Reading one line: from a strip of ink to text, words and confidences."""

from collections.abc import Sequence

from reglet.imaging.arrays import Pixels
from reglet.imaging.track import StripFrame
from reglet.inference import Network
from reglet.model_file import ModelFile
from reglet.page import Line
from reglet.recognition.decoding import Characters, Decoder
from reglet.recognition.direction import in_reading_order
from reglet.recognition.placing import place_line
from reglet.recognition.voting import vote
from reglet.recognition.word_boxes import fit_boxes
from reglet.recognition.words import split_words


class Recogniser:
    """One network, or several that vote."""

    def __init__(self, models: Sequence[ModelFile]) -> None:
        self._voters = [
            (Network(model, number), Decoder(model.card["alphabet"]))
            for model in models
            for number in range(len(model.graphs))
        ]
        self.right_to_left = bool(models[0].card.get("right_to_left"))

    def characters(self, strip: Pixels) -> Characters:
        """The strip's characters from left to right."""
        if not strip.any():
            return Characters("", [], [])
        if len(self._voters) > 1:
            return vote([decoder.ballot(network(strip)[0]) for network, decoder in self._voters])
        network, decoder = self._voters[0]
        return decoder(network(strip)[0])

    def read(self, strip: Pixels, frame: StripFrame, size: tuple[int, int]) -> Line:
        """The line in `strip`, placed by `frame` on a page of `size`. IDs are left empty."""
        characters = self.characters(strip)
        words = split_words(characters)
        boxes = fit_boxes(strip, words) if words else []
        line = place_line(*in_reading_order(words, boxes, self.right_to_left), frame, size)
        line.disagreement = characters.disagreement
        return line

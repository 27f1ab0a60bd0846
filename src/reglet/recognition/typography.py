"""Typography recognition, after OCR4all: a second network reads each letter's style."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from reglet.imaging.arrays import Pixels
from reglet.inference import Network
from reglet.model_file import ModelFile
from reglet.page import TextStyle
from reglet.recognition.decoding import Decoder
from reglet.recognition.strips import FRAME_WIDTH
from reglet.recognition.words import WordReading


class StyleReader:
    def __init__(self, model: ModelFile) -> None:
        self._networks = [Network(model, number) for number in range(len(model.graphs))]
        self._alphabet: str = model.card["alphabet"]
        self._decode = Decoder(self._alphabet)
        self._styles = {label: TextStyle.named(name) for label, name in model.card["styles"].items()}

    def labels(self, strip: Pixels, words: Sequence[WordReading]) -> str:
        """For each word the label of most of its letters. Confidence breaks ties."""
        if not words:
            return ""
        outputs = [network(strip)[0] for network in self._networks]
        readings = list(map(self._decode, outputs))
        cuts = [(word.last + following.first) // (2 * FRAME_WIDTH) for word, following in pairwise(words)]
        labels = []
        for start, end in pairwise([0, *cuts, len(outputs[0])]):
            votes: defaultdict[str, float] = defaultdict(float)
            for text, probabilities, frames, _ in readings:
                for label, probability, frame in zip(text, probabilities, frames, strict=True):
                    if start <= frame < end and label != " ":
                        votes[label] += 1 + probability / 1000
            # The first two classes are the blank and the space.
            likeliest = self._alphabet[1 + int(outputs[0][start : end + 1, 2:].max(axis=0).argmax())]
            labels.append(max(votes, key=votes.__getitem__, default=likeliest))
        return "".join(labels)

    def __call__(self, strip: Pixels, words: Sequence[WordReading]) -> list[WordReading]:
        labels = self.labels(strip, words)
        return [word._replace(style=self._styles[label]) for word, label in zip(words, labels, strict=True)]

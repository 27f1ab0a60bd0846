"""Model-label the text of pages that have none. Usage: python -m recipes.read_lines WORK MODEL

These pages bring newspapers' Fraktur and English print, which the transcribed sources lack. A line is kept
if it is read surely, and the same at another size. Training then asks for that reading from a worn copy.
"""

import pickle
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2

from recipes.convention import conventional
from recipes.labelled_lines import scanned_pages
from recipes.sources import sources
from reglet.imaging.arrays import Pixels
from reglet.imaging.pyramid import Pyramid
from reglet.layout.segmenter import Segmenter
from reglet.model_file import read_model, shipped_model
from reglet.recognition.recogniser import Recogniser
from reglet.threads import Spread
from reglet.training.line_augmentation import plain
from reglet.training.samples import LineSample, sample_from_page

_LEAST_PROBABILITY = 0.75
_FEWEST_LETTERS = 6
_OTHER_SIZE = 1.12


def sure_lines(grey: Pixels, segment: Segmenter, recogniser: Recogniser) -> Iterator[LineSample]:
    pyramid = Pyramid(grey)
    for track in segment(pyramid, Spread()).tracks:
        sample = sample_from_page(pyramid, track, "")
        reading = recogniser.characters([plain(sample)])[0]
        text = reading.text.strip()
        if sum(map(str.isalpha, text)) < _FEWEST_LETTERS or min(reading.probabilities) < _LEAST_PROBABILITY:
            continue
        larger = sample_from_page(pyramid, replace(track, body=track.body / _OTHER_SIZE), "")
        if recogniser.characters([plain(larger)])[0].text.strip() == text == conventional(text):
            yield replace(sample, text=text)


def load(work: Path) -> dict[str, list[LineSample]]:
    """By source; none before a first model has read them."""
    return {path.stem: pickle.loads(path.read_bytes()) for path in sorted(work.glob("read/*.pickle"))}


def main() -> None:
    cv2.setNumThreads(1)
    work, recogniser = Path(sys.argv[1]), Recogniser([read_model(Path(sys.argv[2]), "recognition")])
    segment = Segmenter(read_model(shipped_model("layout"), "layout"))
    (work / "read").mkdir(exist_ok=True)
    for source in sources("regions"):
        lines = [
            line for _, grey in scanned_pages(source, work) for line in sure_lines(grey, segment, recogniser)
        ]
        (work / "read" / f"{source.name}.pickle").write_bytes(pickle.dumps(lines))
        print(f"{source.name}: {len(lines)} lines", flush=True)


if __name__ == "__main__":
    main()

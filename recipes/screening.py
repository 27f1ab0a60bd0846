"""Weigh the real lines by how a model reads them. Usage: python -m recipes.screening WORK MODEL

Once a model reads well, wrong transcriptions are much of its loss, and most lines teach it little.
"""

import pickle
import re
import sys
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from recipes import real_data
from recipes.sources import Source, sources
from reglet.model_file import read_model
from reglet.recognition.decoding import Characters
from reglet.recognition.recogniser import Recogniser
from reglet.text.alignment import distance
from reglet.training.line_augmentation import plain
from reglet.training.samples import LineSample

_SURE, _EASY = 0.9, 0.97
_EASY_WEIGHT = 0.5
_WORD = re.compile(r"(?:[^\W\d]|[\u0300-\u036f])+")


def _words(text: str) -> list[str]:
    """Spelled so that sources of different habits agree."""
    return _WORD.findall(text.lower().translate(str.maketrans("ſꝛ\u0364vj", "sr\u0308ui")))


def worth(line: LineSample, reading: Characters, vocabulary: Counter[str]) -> float:
    """Nothing for a line that is probably mistranscribed, and less than 1 for an easy one."""
    folds = str.maketrans(dict(line.folds))
    truth, read = line.text.translate(folds), reading.text.strip().translate(folds)
    if truth == read:
        return _EASY_WEIGHT if min(reading.probabilities, default=0) > _EASY else 1
    edits = distance(*("".join(text.lower().split()) for text in (truth, read)))
    # A line that the model itself is unsure of may be merely hard.
    most_edits = 0.15 if read and fmean(reading.probabilities) > 0.97 else 0.6
    is_other_text = edits > 3 and edits > most_edits * len(truth)
    return 0 if is_other_text or _has_typo(line.text, reading, vocabulary) else 1


def _has_typo(text: str, reading: Characters, vocabulary: Counter[str]) -> bool:
    """Whether a word that stands nowhere else is read, with confidence, as a common one."""
    written, read = _words(text), _words(reading.text)
    doubts = (min(reading.probabilities[slice(*word.span())]) for word in _WORD.finditer(reading.text))
    return len(written) == len(read) and any(
        vocabulary[own] == 1 and vocabulary[other] >= 3 and confidence > _SURE
        for own, other, confidence in zip(written, read, doubts, strict=True)
    )


def screened(lines: list[LineSample], source: Source, work: Path) -> list[LineSample]:
    """The lines with their weights; as they are, before the first screening."""
    path = work / "screening" / f"{source.name}.pickle"
    worths = pickle.loads(path.read_bytes()) if path.exists() else {}
    weighed = (replace(line, weight=line.weight * worths.get(_key(line), 1)) for line in lines)
    return [line for line in weighed if line.weight]


def _key(line: LineSample) -> int:
    return zlib.crc32(line.encoded + line.text.encode())


def main() -> None:
    work, recogniser = Path(sys.argv[1]), Recogniser([read_model(Path(sys.argv[2]), "recognition")])
    lines = {source.name: real_data.load(source, work)[0] for source in sources("lines", "pages")}
    vocabulary = Counter(word for own in lines.values() for line in own for word in _words(line.text))
    (work / "screening").mkdir(exist_ok=True)
    for name, own in lines.items():
        worths = {
            _key(line): worth(line, recogniser.characters([plain(line)])[0], vocabulary) for line in own
        }
        (work / "screening" / f"{name}.pickle").write_bytes(pickle.dumps(worths))
        counts = Counter(worths.values())
        print(f"{name}: of {len(own)} lines {counts[0]} left out, {counts[_EASY_WEIGHT]} easy", flush=True)


if __name__ == "__main__":
    main()

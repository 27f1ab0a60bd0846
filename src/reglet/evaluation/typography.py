"""coWER: the word error rate of text styles, with each word collapsed to one label."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from reglet.errors import InputError
from reglet.evaluation.pairing import Source, pair_files
from reglet.formats import read_page
from reglet.page import TextStyle
from reglet.text.alignment import distance

#: What a label means unless the user says otherwise.
USUAL_LABELS = {"a": "antiqua", "f": "fraktur", "i": "antiqua italic", "b": "bold", "c": "antiqua small-caps"}


class StyleScore(NamedTuple):
    edits: int
    words: int

    @property
    def cower(self) -> float:
        return self.edits / self.words


def collapse(labels: str) -> str:
    """Each word's commonest label: "aaaa ffff fNN" gives "afN"."""
    return "".join(Counter(word).most_common(1)[0][0] for word in labels.split())


def score_styles(pairs: Iterable[tuple[Sequence[Hashable], Sequence[Hashable]]]) -> StyleScore:
    """Of true and found styles, one a word."""
    scores = [(distance(true, found), len(true)) for true, found in pairs]
    return StyleScore(sum(edits for edits, _ in scores), sum(words for _, words in scores))


def style_of(label: str, names: dict[str, str]) -> TextStyle:
    return TextStyle.named((USUAL_LABELS | names).get(label, label))


def evaluate_typography(
    truth: str | PathLike[str], results: str | PathLike[str], styles: dict[str, str] | None = None
) -> StyleScore:
    """Files or folders of PAGE or ALTO with styled words, or of text in which letters are labels."""

    def word_styles(path: Path | None) -> list[str]:
        page = read_page(path) if path else None
        if page and not page.width:
            return [str(style_of(label, styles or {})).lower() for label in collapse(page.text)]
        return [
            str(word.style or "").lower()
            for line in (page.lines if page else ())
            for word in line.words
            if word.text
        ]

    pairs = [
        (word_styles(pair.truth), word_styles(pair.results[0]))
        for pair in pair_files(Source(Path(truth)), [Source(Path(results))]).pairs
    ]
    if not any(any(true) for true, _ in pairs):
        raise InputError("holds no text styles", truth, "Give PAGE or ALTO with styled words, or label text.")
    return score_styles(pairs)

"""Count the character n-grams for `--quality best`. Usage: python -m recipes.ngrams WORK"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from recipes import real_data
from recipes.cards import shipped_card
from recipes.convention import conventional
from recipes.sources import sources
from recipes.texts import Babbler, page_texts
from reglet.archive import write_archive
from reglet.correction.language_model import LanguageModel
from reglet.correction.storage import language_members
from reglet.recognition.beam import PLAIN_FORMS

_MOST_GRAMS = 300_000
_MOST_LINES = 25_000
# Lines of words drawn by their frequency, for languages of which the sources have little or nothing.
_BABBLED = {"en": 16_000, "de": 8_000, "fr": 6_000, "es": 8_000, "it": 8_000, "nl": 7_000, "sv": 7_000}
_BABBLED |= {"da": 6_000, "cs": 5_000, "ru": 5_000}
# Costs in eighths of a nat lose nothing, and pack well.
_STEPS = 8


def source_texts(work: Path, rng: random.Random) -> Iterator[list[str]]:
    for source in sources("lines", "pages"):
        texts = [line.text for line in real_data.load(source, work)[0]]
        if "no-hyphens" in source.habits:
            # The last word may be half of one.
            texts = [text.rpartition(" ")[0] for text in texts if not real_data.is_held_out(text)]
        yield rng.sample(texts, min(len(texts), _MOST_LINES))
    for source in sources("text"):
        files, found = source.files(work, "*.xml"), dict[str, None]()
        for path in rng.sample(files, len(files)):
            if len(found) < _MOST_LINES:
                found |= dict.fromkeys(page_texts(path))
        yield list(found)
    for language, count in _BABBLED.items():
        babbler = Babbler(language)
        yield [conventional(babbler.line(rng)) or "" for _ in range(count)]


def _rounded(costs: dict[str, float]) -> dict[str, float]:
    return {gram: round(costs[gram] * _STEPS) / _STEPS for gram in sorted(costs)}


def main() -> None:
    work, plain = Path(sys.argv[1]), str.maketrans(PLAIN_FORMS)
    texts = dict.fromkeys(text for own in source_texts(work, random.Random(0)) for text in own if text)
    kept, held_out = (
        [text.translate(plain) for text in texts if real_data.is_held_out(text) == out]
        for out in (False, True)
    )
    counted = LanguageModel.train(kept, _MOST_GRAMS)
    language = LanguageModel(_rounded(counted.costs), _rounded(counted.backoffs))
    cost, characters = map(sum, zip(*map(language.line_cost, held_out), strict=True))
    card = shipped_card("ngrams", task="ngrams", lines=len(kept), cost=round(cost / characters, 3))
    write_archive(work / "ngrams.reglet", card, language_members(language), compress=True)
    print(f"{len(kept)} lines, {len(language.costs)} n-grams, {cost / characters:.2f} nats a character")


if __name__ == "__main__":
    main()

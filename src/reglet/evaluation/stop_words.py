"""The words that a search ignores."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path

from reglet.errors import UsageError
from reglet.text.normalisation import built_in_profile
from reglet.text.settings_file import read_text, read_toml
from reglet.text.words import words


@lru_cache(maxsize=2**16)
def listed_form(word: str) -> str:
    """A word as the lists spell it, so that "Iſt" is found under "ist"."""
    return word.lower() if word.isascii() else built_in_profile("historical").normalise(word).lower()


def load_stop_words(sources: Sequence[str | PathLike[str]]) -> frozenset[str]:
    """The union of built-in lists, named by language code, and of files of words."""
    found: set[str] = set()
    for source in map(str, sources):
        if source in _built_in():
            found |= _built_in()[source]
        elif Path(source).is_file():
            found.update(map(listed_form, words(read_text(Path(source)))))
        else:
            advice = f"Give a file of words or one of: {', '.join(_built_in())}."
            raise UsageError(f"there are no stop words for {source!r}", advice=advice)
    return frozenset(found)


def likeliest_stop_words(truth: Sequence[str]) -> frozenset[str]:
    """The built-in list that covers most of a page's words."""
    counts = Counter(map(listed_form, truth))
    return max(_built_in().values(), key=lambda listed: sum(counts[word] for word in listed & counts.keys()))


@cache
def _built_in() -> dict[str, frozenset[str]]:
    lists = read_toml(Path(__file__).with_suffix(".toml"))
    return {language: frozenset(text.split()) for language, text in lists.items()}

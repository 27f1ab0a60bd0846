"""Which tokens are words: by word lists and Hunspell dictionaries, with any punctuation attached."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import regex

from reglet.correction.conventions import folded
from reglet.errors import InputError, UsageError
from reglet.files import read_within_limit
from reglet.text.hyphens import split_hyphen
from reglet.text.settings_file import read_text

_BARE = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?")
_LETTER = regex.compile(r"\p{L}")
_LISTED_WORD = regex.compile(r"[^\s,;]+")


class Dictionary(NamedTuple):
    """The two files of a Hunspell dictionary."""

    affixes: bytes
    stems: bytes


class Lexicon:
    def __init__(self, words: Iterable[str] = (), dictionaries: Sequence[Dictionary] = ()) -> None:
        """`words` are as `entries` gives them."""
        self.words = frozenset(words)
        self.dictionaries = tuple(dictionaries)
        self._checkers = [_checker(dictionary) for dictionary in dictionaries]
        self.accepts = lru_cache(maxsize=1 << 17)(self._accepts)

    @classmethod
    def read(cls, paths: Iterable[Path]) -> Lexicon:
        """A NAME.dic with its NAME.aff is a Hunspell dictionary, and any other file a word list."""
        words: set[str] = set()
        dictionaries = []
        for path in paths:
            if path.suffix.lower() in (".dic", ".aff"):
                dictionaries.append(_read_dictionary(path))
            elif listed := entries(_LISTED_WORD.findall(read_text(path))):
                words |= listed
            else:
                raise InputError("holds no words", path, "Give a text file with one word on each line.")
        return cls(words, dictionaries)

    def with_words_of(self, lines: Iterable[str]) -> Lexicon:
        tokens = (token for line in lines for token in line.split() if not split_hyphen(token)[1])
        return Lexicon(self.words | entries(tokens), self.dictionaries)

    def _accepts(self, token: str) -> bool:
        """Numbers and lone punctuation pass. Capitals and letter forms such as ſ make no difference."""
        word = _bare(token)
        if not _LETTER.search(word):
            return True
        # A capital inside a word is a misreading.
        if word.lower() in self.words and (word[1:] == word[1:].lower() or word.isupper()):
            return True
        if any(check(word) for check in self._checkers):
            return True
        return "-" in word and all(self._accepts(part) for part in word.split("-"))


def entries(tokens: Iterable[str]) -> set[str]:
    words = (token if token.isascii() and token.isalpha() else _bare(token) for token in set(tokens))
    return {word.lower() for word in words if _LETTER.search(word)}


def may_be_fragment(token: str, *, first: bool, last: bool) -> bool:
    """Whether a token may be half of a broken word, going by its own line."""
    return (first and token[:1].islower()) or (last and bool(split_hyphen(token)[1]))


def _bare(token: str) -> str:
    found = _BARE.search(token if token.isascii() else folded(token))
    return found[0] if found else ""


def _read_dictionary(path: Path) -> Dictionary:
    files = path.with_suffix(".aff"), path.with_suffix(".dic")
    if missing := [file for file in files if not file.is_file()]:
        advice = "A Hunspell dictionary is NAME.dic with NAME.aff. Name a plain word list NAME.txt."
        raise UsageError("does not exist", missing[0], advice)
    dictionary = Dictionary(*map(read_within_limit, files))
    if not regex.match(rb"(?:\xef\xbb\xbf)?\s*[1-9]", dictionary.stems):
        raise InputError("does not begin with its number of words", files[1], "Give a Hunspell dictionary.")
    return dictionary


def _checker(dictionary: Dictionary) -> Callable[[str], bool]:
    try:
        from hunspell import Hunspell
    except ImportError as error:
        advice = 'Install it with: pip install "reglet[hunspell]"'
        raise UsageError("a Hunspell dictionary needs the hunspell extra", advice=advice) from error
    # Hunspell reads only files, and reads them whole when it starts.
    with TemporaryDirectory() as folder:
        Path(folder, "words.aff").write_bytes(dictionary.affixes)
        Path(folder, "words.dic").write_bytes(dictionary.stems)
        speller = Hunspell("words", folder)

    def check(word: str) -> bool:
        try:
            return bool(speller.spell(word))
        except UnicodeEncodeError:  # A letter outside the dictionary's character set.
            return False

    return check

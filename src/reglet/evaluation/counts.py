"""Counts that add up over pages, and the text rates that follow from them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import add
from typing import Self

from reglet.text.alignment import Edit

#: A rate is None where it has no value, such as the error rate of text found on an empty page.
Rates = dict[str, float | None]


class Counts(ABC):
    """Numbers that pool by addition. A collection's rates divide summed counts."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(add, vars(self).values(), vars(other).values()))

    @abstractmethod
    def rates(self) -> Rates: ...


@dataclass
class Distance(Counts):
    """An edit distance, which is quicker to find than the edits themselves."""

    length: int
    errors: int

    @property
    def error_rate(self) -> float | None:
        return _error_rate(self.errors, self.length)


class CharacterDistance(Distance):
    def rates(self) -> Rates:
        return {"cer": self.error_rate}


class WordDistance(Distance):
    def rates(self) -> Rates:
        return {"wer": self.error_rate}


@dataclass
class EditCounts(Counts):
    correct: int
    misread: int
    missing: int
    inserted: int

    @classmethod
    def of(cls, edits: Sequence[Edit], truth_length: int) -> Self:
        kinds = Counter(edit.kind for edit in edits)
        misread, missing = kinds["replace"], kinds["delete"]
        return cls(truth_length - misread - missing, misread, missing, kinds["insert"])

    @property
    def length(self) -> int:
        return self.correct + self.misread + self.missing

    @property
    def errors(self) -> int:
        return self.misread + self.missing + self.inserted

    @property
    def error_rate(self) -> float | None:
        return _error_rate(self.errors, self.length)

    @property
    def accuracy(self) -> float | None:
        rate = self.error_rate
        return None if rate is None else 1 - rate


class CharacterCounts(EditCounts):
    def rates(self) -> Rates:
        aligned = self.correct + self.errors
        accuracy_rate = self.correct / aligned if aligned else 1.0
        return {"cer": self.error_rate, "character_accuracy": self.accuracy, "accuracy_rate": accuracy_rate}


class WordCounts(EditCounts):
    def rates(self) -> Rates:
        return {"wer": self.error_rate, "word_accuracy": self.accuracy}


@dataclass
class BagCounts(Counts):
    """Bag of Words. Each page is its own bag, so a word found on another page earns nothing."""

    truth_words: int
    result_words: int
    shared_words: int
    truth_vocabulary: int
    result_vocabulary: int
    shared_vocabulary: int
    #: The share of each distinct word's occurrences that was missed, summed over the truth's vocabulary.
    missed_shares: float

    @classmethod
    def of(cls, truth: Sequence[str], result: Sequence[str]) -> Self:
        wanted, found = Counter(truth), Counter(result)
        shared = wanted & found
        missed = sum(1 - shared.get(word, 0) / count for word, count in wanted.items())
        return cls(len(truth), len(result), shared.total(), len(wanted), len(found), len(shared), missed)

    def rates(self) -> Rates:
        index_miss = _share(self.truth_vocabulary - self.shared_vocabulary, self.truth_vocabulary)
        index_false = _share(self.result_vocabulary - self.shared_vocabulary, self.result_vocabulary)
        count_miss = _share(self.missed_shares, self.truth_vocabulary)
        count_false = _share(self.result_words - self.shared_words, self.result_words)
        both_empty = not self.truth_words and not self.result_words
        precision = 1.0 if both_empty else _share(self.shared_words, self.result_words)
        recall = 1.0 if both_empty else _share(self.shared_words, self.truth_words)
        return {
            "bag_index_success": _harmonic_mean(1 - index_miss, 1 - index_false),
            "bag_index_miss": index_miss,
            "bag_index_false_detection": index_false,
            "bag_count_success": _harmonic_mean(1 - count_miss, 1 - count_false),
            "bag_count_miss": count_miss,
            "bag_count_false_detection": count_false,
            "bag_precision": precision,
            "bag_recall": recall,
            "bag_f_measure": _harmonic_mean(precision, recall),
        }


def _error_rate(errors: int, length: int) -> float | None:
    if not length:
        return None if errors else 0.0
    return errors / length


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _harmonic_mean(first: float, second: float) -> float:
    return _share(2 * first * second, first + second)

"""Edit distance and alignment of two sequences of graphemes, words or other hashable units."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

#: Breaking ties takes quadratic time, so texts longer than this are treated in windows.
_SHORT = 200
#: A window ends at a run of this many matches, or failing that at this length.
_ANCHOR = 12
_LONGEST_WINDOW = 1400


class Edit(NamedTuple):
    """One unit that differs. `truth` and `result` are its positions in the two sequences."""

    #: "replace", "delete" (only in the truth) or "insert" (only in the result).
    kind: str
    truth: int
    result: int


class Difference(NamedTuple):
    """A stretch of adjacent edits."""

    truth: slice
    result: slice


def distance(truth: Sequence[Hashable], result: Sequence[Hashable]) -> int:
    """The unit-cost Levenshtein distance."""
    first, second = encode(truth, result)
    return Levenshtein.distance(first, second, score_hint=_expected_distance(first))


def align(truth: Sequence[Hashable], result: Sequence[Hashable]) -> list[Edit]:
    """The edits of a cheapest alignment, in order, preferring the one with most matches.

    The number of edits is always the exact distance. Memory is linear in the length.
    """
    first, second = encode(truth, result)
    if max(len(first), len(second)) <= _SHORT:
        return _with_most_matches(first, second, 0, 0)
    found = Levenshtein.editops(first, second, score_hint=_expected_distance(first))
    edits: list[Edit] = []
    for window in _windows(list(map(Edit._make, found.as_list()))):
        # Matches are won only by trading two replacements for a deletion and an insertion.
        if sum(edit.kind == "replace" for edit in window) < 2:
            edits += window
            continue
        _, truth_start, result_start = window[0]
        truth_end, result_end = _end(window[-1])
        edits += _with_most_matches(
            first[truth_start:truth_end], second[result_start:result_end], truth_start, result_start
        )
    return edits


def differences(edits: Sequence[Edit]) -> Iterator[Difference]:
    """Join adjacent edits, so that "m" read as "rn" is one difference."""
    start = 0
    for index, edit in enumerate(edits):
        end = _end(edit)
        if index + 1 == len(edits) or edits[index + 1][1:] != end:
            yield Difference(slice(edits[start].truth, end[0]), slice(edits[start].result, end[1]))
            start = index + 1


def encode(*sequences: Sequence[Hashable]) -> list[str]:
    """Spell each unit as one code point, the same in all the sequences."""
    # The commonest units get the codes below 256, for which RapidFuzz has its fastest tables.
    ranked = Counter(chain(*sequences)).most_common()
    codes = {unit: chr(rank) for rank, (unit, _) in enumerate(ranked)}
    return ["".join(map(codes.__getitem__, sequence)) for sequence in sequences]


def _expected_distance(text: str) -> int:
    """A first guess, which lets RapidFuzz search a band instead of the whole table."""
    return len(text) // 16


def _end(edit: Edit) -> tuple[int, int]:
    return edit.truth + (edit.kind != "insert"), edit.result + (edit.kind != "delete")


def _with_most_matches(first: str, second: str, truth_start: int, result_start: int) -> list[Edit]:
    # At a given distance, most matches means fewest replacements: charge them a trifle more.
    unit = len(first) + len(second) + 1
    found = Levenshtein.editops(first, second, weights=(unit, unit, unit + 1))
    return [Edit(op[0], op[1] + truth_start, op[2] + result_start) for op in found.as_list()]


def _windows(edits: list[Edit]) -> Iterator[list[Edit]]:
    start = 0
    for index in range(1, len(edits)):
        first, previous, edit = edits[start], edits[index - 1], edits[index]
        length = max(edit.truth - first.truth, edit.result - first.result)
        matched = min(edit.truth - previous.truth, edit.result - previous.result)
        if length > _LONGEST_WINDOW or (length > _SHORT // 2 and matched > _ANCHOR):
            yield edits[start:index]
            start = index
    if edits:
        yield edits[start:]

"""The six types of error, found among the overlaps of one level."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reglet.evaluation.layout.counts import ErrorClass, ErrorType, Level, RegionType, Tally, record
from reglet.evaluation.layout.elements import Elements
from reglet.evaluation.layout.overlaps import Overlaps
from reglet.evaluation.layout.runs import Integers
from reglet.page import RegionKind

#: How far parts may overlap, in pixels, and still count as following one another.
_OVERLAP_TOLERANCE = 20
_ANGLE_TOLERANCE = 10


class Fault(NamedTuple):
    """One error, with the numbers of the elements involved."""

    error: ErrorType
    truths: list[int]
    results: list[int]
    allowable: bool = False


class FaultFinder:
    """Sums the errors in `tallies`. `faults` lists them one by one."""

    def __init__(
        self, level: Level, truth: Elements, result: Elements, overlaps: Overlaps, successor: dict[int, int]
    ) -> None:
        self._level, self._truth, self._result = level, truth, result
        self._overlaps, self._successor = overlaps, successor
        self._true: list[int] = overlaps.truth.tolist()
        self._found: list[int] = overlaps.result.tolist()
        self._amount: list[float] = overlaps.amount.tolist()
        self.covered = overlaps.covered(np.ones(len(self._true), bool))
        self._faults: list[Fault] = []
        self.tallies: dict[ErrorClass, Tally] = {}
        for pairs in self._several(overlaps.result):
            self._merge(pairs)
        for pairs in self._several(overlaps.truth):
            self._split(pairs)
        uncovered = truth.amounts - self.covered
        met = np.bincount(overlaps.truth, minlength=len(truth.items)) > 0
        self._missed, self._cut = (uncovered > 0) & ~met, (uncovered > 0) & met
        self._false = (np.bincount(overlaps.result, minlength=len(result.items)) == 0) & (result.areas > 0)
        for error, tallies in (
            (ErrorType.MISS, truth.tally(self._missed, uncovered)),
            (ErrorType.PARTIAL_MISS, truth.tally(self._cut, uncovered)),
            (ErrorType.FALSE_DETECTION, result.tally(self._false, result.amounts)),
        ):
            self.tallies.update({ErrorClass(error, type_): tally for type_, tally in tallies.items()})
        if level is Level.REGION:
            self._misclassifications()

    def faults(self) -> Iterator[Fault]:
        yield from self._faults
        for index in np.flatnonzero(self._missed | self._cut).tolist():
            parts = self._found[bisect_left(self._true, index) : bisect_right(self._true, index)]
            yield Fault(ErrorType.PARTIAL_MISS if parts else ErrorType.MISS, [index], parts)
        for index in np.flatnonzero(self._false).tolist():
            yield Fault(ErrorType.FALSE_DETECTION, [], [index])

    def _several(self, element: Integers) -> Iterator[list[int]]:
        """The overlaps of each element that has two or more with something in them."""
        filled = np.flatnonzero(self._overlaps.amount)
        pairs = filled[np.argsort(element[filled], kind="stable")].tolist()
        sizes = np.bincount(element[filled])
        for stop, size in zip(np.cumsum(sizes)[sizes > 1].tolist(), sizes[sizes > 1].tolist(), strict=True):
            yield pairs[stop - size : stop]

    def _note(self, fault: Fault, type_: RegionType, amount: float, other: RegionType | None = None) -> None:
        self._faults.append(fault)
        count = len(fault.results) if fault.error is ErrorType.SPLIT else 1
        record(self.tallies, ErrorClass(fault.error, type_, other, fault.allowable), count, amount)

    def _merge(self, pairs: list[int]) -> None:
        members = [self._true[pair] for pair in pairs]
        chain = self._chains(members)
        share = 1 / (len(pairs) - 1)
        larger: Counter[RegionType] = Counter()
        larger_in_chain: dict[tuple[int, RegionType], int] = {}
        # Going from large to small, each overlap is the smaller one in its pairs with all before it.
        for pair in sorted(pairs, key=self._amount.__getitem__, reverse=True):
            own, head = self._truth.items[self._true[pair]].type, chain[self._true[pair]]
            for other, number in larger.items():
                chained = larger_in_chain.get((head, other), 0)
                for allowable, count in (True, chained * share), (False, (number - chained) * share):
                    for types in ((own, other), (other, own)) if count else ():
                        error = ErrorClass(ErrorType.MERGE, *types, allowable)
                        record(self.tallies, error, count, count * self._amount[pair])
            larger[own] += 1
            larger_in_chain[head, own] = larger_in_chain.get((head, own), 0) + 1
        self._faults.append(
            Fault(ErrorType.MERGE, members, [self._found[pairs[0]]], len(set(chain.values())) == 1)
        )

    def _chains(self, members: list[int]) -> dict[int, int]:
        """For each merged element, the first of the run of allowable merges that it is in."""
        present = set(members)
        links = {
            member: following
            for member in members
            if (following := self._successor.get(member, -1)) in present
            and self._continues(member, following)
        }
        chain = {}
        for head in present - set(links.values()):
            member: int | None = head
            while member is not None:
                chain[member] = head
                member = links.get(member)
        return chain

    def _continues(self, first: int, second: int) -> bool:
        one, other = self._truth.items[first], self._truth.items[second]
        if not (one.type.kind is other.type.kind is RegionKind.TEXT and one.direction == other.direction):
            return False
        if abs((one.orientation - other.orientation + 180) % 360 - 180) > _ANGLE_TOLERANCE:
            return False
        before, after = (self._truth.outline(index) @ one.axis(self._level) for index in (first, second))
        gap = after.min() - before.max()
        if one.is_vertical and self._level is Level.REGION:
            gap = max(gap, before.min() - after.max())  # Columns of vertical script run either way.
        return bool(gap >= -_OVERLAP_TOLERANCE)

    def _split(self, pairs: list[int]) -> None:
        whole, parts = self._true[pairs[0]], [self._found[pair] for pair in pairs]
        type_, amounts = self._truth.items[whole].type, [self._amount[pair] for pair in pairs]
        allowable = (
            self._level is not Level.WORD
            and type_.kind is RegionKind.TEXT
            and all(self._result.items[part].type.kind is RegionKind.TEXT for part in parts)
            and self._follow_each_other(pairs)
        )
        share = (1 - max(amounts) / sum(amounts)) * (math.log(len(pairs)) + 0.31)
        self._note(
            Fault(ErrorType.SPLIT, [whole], parts, allowable),
            type_,
            share * float(self._truth.amounts[whole]),
        )

    @cached_property
    def _extents(self) -> list[tuple[float, float]]:
        low, high = self._overlaps.extents(np.array([item.axis(self._level) for item in self._truth.items]))
        return list(zip(low.tolist(), high.tolist(), strict=True))

    def _follow_each_other(self, pairs: list[int]) -> bool:
        reach = -math.inf
        for low, high in sorted(self._extents[pair] for pair in pairs):
            # A descender caught by the box of the next line is narrow, but it is no next piece.
            is_stray = self._level is Level.LINE and high <= reach
            if is_stray or min(reach, high) - low > _OVERLAP_TOLERANCE:
                return False
            reach = max(reach, high)
        return True

    def _misclassifications(self) -> None:
        for true, found, amount in zip(self._true, self._found, self._amount, strict=True):
            wanted, given = self._truth.items[true].type, self._result.items[found].type
            if amount and wanted not in given.lineage():
                self._note(Fault(ErrorType.MISCLASSIFICATION, [true], [found]), wanted, amount, given)

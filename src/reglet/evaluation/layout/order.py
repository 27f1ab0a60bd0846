"""Reading orders compared pair by pair, so that differences in segmentation matter little."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reglet.evaluation.layout.limits import MAX_ORDERED_OVERLAPS, MAX_ORDERED_REGIONS, refuse_excess
from reglet.evaluation.layout.runs import Floats, Integers
from reglet.page import OrderGroup

_PAIRS_PER_BATCH = 250_000


class Relation(IntEnum):
    DIRECTLY_BEFORE = 0
    DIRECTLY_AFTER = 1
    UNORDERED = 2
    APART = 3
    #: Directly so or not, depending on how an unordered group is read.
    BEFORE = 4
    AFTER = 5
    UNDEFINED = 6
    SAME = 7


def _penalties() -> NDArray[np.uint8]:
    # Result in rows, truth in columns: the first four relations, then "somewhere" before and after.
    single = np.array(
        [
            [0, 40, 10, 20, 0, 10],
            [40, 0, 10, 20, 10, 0],
            [20, 20, 0, 10, 10, 10],
            [20, 20, 10, 0, 10, 10],
            [0, 20, 5, 5, 0, 10],
            [20, 0, 5, 5, 10, 0],
        ]
    )
    true_readings = [[0], [1], [2], [3], [0, 4], [1, 5]]
    table = np.zeros((len(Relation), len(Relation)), np.uint8)
    for result, rows in enumerate([*true_readings, [Relation.APART.value]]):
        for truth, columns in enumerate(true_readings):
            table[result, truth] = single[np.ix_(rows, columns)].min()
    return table


PENALTIES = _penalties()


class _Ends(NamedTuple):
    """The regions with which a part of the order can begin and finish."""

    first: list[int]
    last: list[int]


class Order:
    """The relations between `size` regions. `numbers` maps IDs to them; other IDs are passed over."""

    def __init__(self, tree: OrderGroup, numbers: Mapping[str, int], size: int) -> None:
        self._numbers = numbers
        self._unplaced = {numbers[id_] for id_ in tree.region_ids() if id_ in numbers}
        listed = len(self._unplaced)
        refuse_excess(listed, MAX_ORDERED_REGIONS, "regions in its reading order")
        self._relations = np.full((listed + 1, listed + 1), Relation.UNDEFINED, np.uint8)
        self._placed: list[int] = []
        self._place = np.full(size, listed)
        #: For a region, the one that certainly comes next.
        self.successor: dict[int, int] = {}
        self._walk(tree)
        self.listed = self._place < listed

    def relations(self, rows: Integers, columns: Integers) -> NDArray[np.uint8]:
        relations = self._relations.take(self._place[rows], axis=0).take(self._place[columns], axis=1)
        relations[rows[:, None] == columns] = Relation.SAME
        return relations

    def _walk(self, node: str | OrderGroup) -> _Ends | None:
        begin = len(self._placed)
        if isinstance(node, str):
            if (number := self._numbers.get(node, -1)) not in self._unplaced:
                return None
            self._unplaced.remove(number)
            self._placed.append(number)
            self._place[number] = begin
            return _Ends([begin], [begin])
        children: list[_Ends] = []
        for member in node.members:
            middle = len(self._placed)
            if (child := self._walk(member)) is None:
                continue
            earlier, own = slice(begin, middle), slice(middle, len(self._placed))
            relation = Relation.APART if node.ordered else Relation.UNORDERED
            self._relations[earlier, own] = self._relations[own, earlier] = relation
            if node.ordered and children:
                self._join(children[-1].last, child.first)
            children.append(child)
        if not children:
            return None
        if node.ordered:
            return _Ends(children[0].first, children[-1].last)
        return _Ends(
            [p for child in children for p in child.first], [p for child in children for p in child.last]
        )

    def _join(self, last: list[int], first: list[int]) -> None:
        if len(last) == len(first) == 1:
            self._relations[last[0], first[0]] = Relation.DIRECTLY_BEFORE
            self._relations[first[0], last[0]] = Relation.DIRECTLY_AFTER
            self.successor[self._placed[last[0]]] = self._placed[first[0]]
        else:
            self._relations[np.ix_(last, first)] = Relation.BEFORE
            self._relations[np.ix_(first, last)] = Relation.AFTER


class Side(NamedTuple):
    """For each overlap of a true and a found region: the region on this side, and the share of it."""

    order: Order
    region: Integers
    share: Floats


def order_penalty(truth: Side, result: Side) -> float:
    overlaps = len(truth.region)
    refuse_excess(overlaps, MAX_ORDERED_OVERLAPS, "overlaps of regions in its reading order")
    # A pair weighs (t1 + t2)/2 * (r1 + r2)/2. Multiplied out, its sum over all pairs is a matrix product.
    terms = np.stack([truth.share * result.share, result.share, truth.share, np.ones(overlaps)], axis=1)
    step = max(1, _PAIRS_PER_BATCH // max(1, overlaps))
    total = 0.0
    for begin in range(0, overlaps, step):
        rows = slice(begin, begin + step)
        found, true = (
            side.order.relations(side.region[rows], side.region[begin:]) for side in (result, truth)
        )
        penalties = PENALTIES.take(found * np.uint8(len(Relation)) + true).astype(np.float64)
        penalties[:, :step] /= 2  # Pairs within the batch appear twice.
        total += float((penalties @ terms[begin:] * terms[rows, ::-1]).sum())
    return total / 4

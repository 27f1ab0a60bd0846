"""Which true elements and result elements share pixels, and how many."""

from __future__ import annotations

import numpy as np

from reglet.evaluation.layout.elements import Elements
from reglet.evaluation.layout.limits import MAX_OVERLAPS, refuse_excess
from reglet.evaluation.layout.runs import Canvas, Floats, Mask, intersect, sum_by


class Overlaps:
    """One entry for each pair that shares a pixel, sorted by true element."""

    def __init__(self, truth: Elements, result: Elements, canvas: Canvas) -> None:
        self._canvas, self._truths = canvas, len(truth.items)
        results = max(1, len(result.items))
        shared = intersect(truth.runs, result.runs, results)
        shared = shared.take(np.argsort(shared.owner, kind="stable"))
        is_first = np.diff(shared.owner, prepend=-1) != 0
        self.truth, self.result = np.divmod(shared.owner[is_first], results)
        refuse_excess(len(self.truth), MAX_OVERLAPS, "overlaps at one level")
        self._pieces = shared._replace(owner=np.cumsum(is_first) - 1)
        del shared
        if (inherited := self._inherited(truth, result)).any():
            self._keep(~inherited)
        self.amount = canvas.measure(self._pieces, len(self.truth))

    def _inherited(self, truth: Elements, result: Elements) -> Mask:
        """Overlaps that arise only because true elements overlap each other, as neighbouring lines do.

        Counting them would give merges and splits to a perfect copy of the truth.
        """
        pieces, pairs = self._pieces, len(self.truth)
        area = sum_by(pieces.owner, pieces.end - pieces.start, pairs)
        likeness = area / (truth.areas[self.truth] + result.areas[self.result] - area)
        best_first = np.argsort(-likeness, kind="stable")
        paired, partners = [False] * self._truths, [-1] * len(result.items)
        for true, found in zip(
            self.truth[best_first].tolist(), self.result[best_first].tolist(), strict=True
        ):
            if not paired[true] and partners[found] < 0:
                paired[true], partners[found] = True, true
        partner = np.array(partners, np.int64)[self.result]
        stray: Mask = np.array(paired, bool)[self.truth] & (partner >= 0) & (partner != self.truth)
        doubtful = pieces.take(stray[pieces.owner])
        held = self._canvas.holds(truth.runs, doubtful._replace(owner=partner[doubtful.owner]))
        stray[doubtful.owner[~held]] = False
        return stray

    def _keep(self, kept: Mask) -> None:
        pieces = self._pieces.take(kept[self._pieces.owner])
        self._pieces = pieces._replace(owner=(np.cumsum(kept) - 1)[pieces.owner])
        self.truth, self.result = self.truth[kept], self.result[kept]

    def covered(self, chosen: Mask) -> Floats:
        """The amount of each true element that lies in any of the chosen overlaps."""
        shared = chosen & (sum_by(self.truth, chosen, self._truths)[self.truth] > 1)
        pieces = self._pieces.take(shared[self._pieces.owner])
        united = self._canvas.unite(pieces._replace(owner=self.truth[pieces.owner]))
        alone = sum_by(self.truth, self.amount * (chosen & ~shared), self._truths)
        return alone + self._canvas.measure(united, self._truths)

    def extents(self, axes: Floats) -> tuple[Floats, Floats]:
        """Where each overlap begins and ends along the axis of its true element."""
        pieces = self._pieces
        row, left = np.divmod(pieces.start, self._canvas.stride)
        across, down = (axes[self.truth, part][pieces.owner] for part in (0, 1))
        first = (left + 0.5) * across + (row + 0.5) * down
        last = first + (pieces.end - pieces.start - 1) * across
        starts = np.flatnonzero(np.diff(pieces.owner, prepend=-1))
        low = np.minimum.reduceat(np.minimum(first, last), starts)
        return low - 0.5, np.maximum.reduceat(np.maximum(first, last), starts) + 0.5

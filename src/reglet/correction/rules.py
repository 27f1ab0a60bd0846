"""Weighted context rules: what a unit that was read turned out to be, among given neighbours."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from reglet.correction.labelling import START, Labelled, Units

#: Units to the left and to the right, from the widest context to none.
WIDTHS = ((2, 2), (1, 1), (1, 0), (0, 1), (0, 0))
_LEAST_UNCHANGED = 0.5

#: For each context, how often its unit had each label.
Table = dict[Units, dict[str, int]]


@dataclass(frozen=True)
class Rules:
    #: One for each of `WIDTHS`.
    tables: Sequence[Table]

    @classmethod
    def count(cls, texts: Iterable[Labelled]) -> Rules:
        sightings = Counter(
            sighting for units, labels in texts for sighting in zip(windows(units), labels, strict=True)
        )
        tables: list[Table] = []
        for left, right in WIDTHS:
            table: defaultdict[Units, dict[str, int]] = defaultdict(dict)
            for (window, label), count in sightings.items():
                labels = table[window[2 - left : 3 + right]]
                labels[label] = labels.get(label, 0) + count
            tables.append(dict(table))
        return cls(tables)

    def seen(self, threshold: int) -> Rules:
        """Without the contexts that were seen fewer times."""
        return Rules(
            [
                {context: labels for context, labels in table.items() if sum(labels.values()) >= threshold}
                for table in self.tables
            ]
        )

    def sightings(self, window: Units) -> list[dict[str, int] | None]:
        """The labels counted in each of the window's contexts."""
        return [
            table.get(window[2 - left : 3 + right])
            for table, (left, right) in zip(self.tables, WIDTHS, strict=True)
        ]

    def choices(self, window: Units, threshold: int) -> dict[str, float]:
        """The labels seen `threshold` times in the widest context seen so often, with their costs."""
        same = unchanged(window[2])
        for labels in self.sightings(window):
            if labels and (total := sum(labels.values())) >= threshold:
                allowed = {label: count for label, count in labels.items() if count >= threshold}
                counts = {same: max(labels.get(same, 0), _LEAST_UNCHANGED)} | allowed
                return {label: math.log(total / count) for label, count in counts.items()}
        return {same: 0.0}


def windows(units: Sequence[str]) -> Iterator[Units]:
    """Each unit between its two neighbours on either side."""
    padded = ["", "", *units, "", ""]
    return zip(padded, padded[1:], padded[2:], padded[3:], padded[4:], strict=False)


def unchanged(unit: str) -> str:
    return "" if unit == START else unit

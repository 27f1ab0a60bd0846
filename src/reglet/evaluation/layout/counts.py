"""What was found on pages, before any weights. Counts add up over pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeVar

from reglet.page import RegionKind


class Level(StrEnum):
    REGION = "region"
    LINE = "line"
    WORD = "word"


class ErrorType(StrEnum):
    MERGE = "merge"
    SPLIT = "split"
    MISS = "miss"
    PARTIAL_MISS = "partial_miss"
    MISCLASSIFICATION = "misclassification"
    FALSE_DETECTION = "false_detection"


class RegionType(NamedTuple):
    kind: RegionKind
    #: Ever finer names joined by colons: "heading", "graphic:logo".
    subtype: str | None = None

    @classmethod
    def named(cls, kind: RegionKind, *names: str | None) -> RegionType:
        """Tools spell one name in several ways: "TOC-entry", "toc_entry"."""
        spelled = (re.sub(r"[\s_]+", "-", name.strip().lower()) for name in names if name)
        return cls(kind, ":".join(filter(None, spelled)) or None)

    def lineage(self) -> Iterator[RegionType]:
        """This type, and then each wider one that includes it."""
        subtype = self.subtype
        while subtype:
            yield RegionType(self.kind, subtype)
            subtype = subtype.rpartition(":")[0]
        yield RegionType(self.kind)


class ErrorClass(NamedTuple):
    """All that a profile may know of an error."""

    error: ErrorType
    #: Of the true element, or of the result's in a false detection.
    type: RegionType
    #: What it was merged with, or mistaken for.
    other: RegionType | None = None
    allowable: bool = False


@dataclass(slots=True)
class Tally:
    count: float = 0
    #: Pixels of ink, or of area on a page without a scan.
    amount: float = 0


@dataclass(slots=True)
class LevelCounts:
    pages: int = 0
    #: How many of the pages were measured in ink.
    foreground_pages: int = 0
    page_amount: float = 0
    result_elements: int = 0
    truth: dict[RegionType, Tally] = field(default_factory=dict)
    #: The part of the truth that lies under result elements of its own kind.
    found: dict[RegionType, Tally] = field(default_factory=dict)
    errors: dict[ErrorClass, Tally] = field(default_factory=dict)
    order_penalty: float = 0
    #: True text regions on the pages whose reading order could be judged.
    order_regions: int = 0

    def add(self, other: LevelCounts) -> None:
        self.pages += other.pages
        self.foreground_pages += other.foreground_pages
        self.page_amount += other.page_amount
        self.result_elements += other.result_elements
        self.order_penalty += other.order_penalty
        self.order_regions += other.order_regions
        for mine, theirs in (self.truth, other.truth), (self.found, other.found):
            for region_type, tally in theirs.items():
                record(mine, region_type, tally.count, tally.amount)
        for error, tally in other.errors.items():
            record(self.errors, error, tally.count, tally.amount)


@dataclass(slots=True)
class LayoutCounts:
    #: Only the levels that could be scored.
    levels: dict[Level, LevelCounts] = field(default_factory=dict)
    #: Pages whose truth has the level while the result gives no outlines for it.
    unscored_pages: Counter[Level] = field(default_factory=Counter)

    @classmethod
    def pool(cls, parts: Iterable[LayoutCounts]) -> LayoutCounts:
        pooled = cls()
        for part in parts:
            pooled.unscored_pages.update(part.unscored_pages)
            for level, counts in part.levels.items():
                pooled.levels.setdefault(level, LevelCounts()).add(counts)
        return pooled

    def __add__(self, other: LayoutCounts) -> LayoutCounts:
        return self.pool((self, other))


Key = TypeVar("Key")


def record(tallies: dict[Key, Tally], key: Key, count: float, amount: float) -> None:
    tally = tallies.get(key) or tallies.setdefault(key, Tally())
    tally.count += count
    tally.amount += amount

"""The page model. Coordinates are pixels of the source image; text is NFC in logical order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

Point = tuple[int, int]
Points = tuple[Point, ...]


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Iterable[Point]) -> Box:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def corners(self) -> Points:
        left, top, right, bottom = self
        return (left, top), (right, top), (right, bottom), (left, bottom)


class RegionKind(StrEnum):
    TEXT = "text"
    PICTURE = "picture"
    TABLE = "table"
    SEPARATOR = "separator"
    OTHER = "other"


@dataclass(slots=True)
class Word:
    id: str
    outline: Points
    text: str
    confidence: float | None = None
    #: One figure from 0 to 1 for each grapheme of the text, or none at all.
    character_confidences: tuple[float, ...] = ()


@dataclass(slots=True)
class Line:
    id: str
    outline: Points
    text: str = ""
    baseline: Points = ()
    confidence: float | None = None
    words: list[Word] = field(default_factory=list)


@dataclass(slots=True)
class Region:
    id: str
    outline: Points
    kind: RegionKind = RegionKind.TEXT
    #: What the region is for, in PAGE's words: "paragraph", "marginalia", "drop-capital" and so on.
    role: str | None = None
    lines: list[Line] = field(default_factory=list)


@dataclass(slots=True)
class OrderGroup:
    """A node of the reading order. Its members are region IDs and further groups."""

    members: list[str | OrderGroup] = field(default_factory=list)
    ordered: bool = True
    id: str | None = None

    def region_ids(self) -> Iterator[str]:
        for member in self.members:
            if isinstance(member, str):
                yield member
            else:
                yield from member.region_ids()


@dataclass(frozen=True, slots=True)
class Notice:
    """A repair or a doubt. It travels with the page into output files and reports."""

    code: str
    message: str
    element_id: str | None = None


@dataclass(frozen=True, slots=True)
class Provenance:
    """What produced a page's content."""

    software: str
    version: str
    #: SHA-256 of each model file, by the model's task.
    models: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Page:
    #: The stem of the page's output files.
    name: str
    width: int
    height: int
    image_name: str = ""
    regions: list[Region] = field(default_factory=list)
    order: OrderGroup = field(default_factory=OrderGroup)
    provenance: Provenance | None = None
    notices: list[Notice] = field(default_factory=list)

    def ordered_regions(self) -> list[Region]:
        """All regions in reading order. Those that the order omits come last, as listed."""
        rank = {region_id: index for index, region_id in enumerate(self.order.region_ids())}
        return sorted(self.regions, key=lambda region: rank.get(region.id, len(rank)))

    @property
    def lines(self) -> list[Line]:
        return [line for region in self.ordered_regions() for line in region.lines]

    @property
    def text(self) -> str:
        """One printed line per line, in reading order."""
        return "\n".join(line.text for line in self.lines if line.text)

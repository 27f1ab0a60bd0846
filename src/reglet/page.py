"""The page model. Coordinates are pixels of the source image; text is NFC in logical order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import compress
from typing import NamedTuple

Point = tuple[int, int]
Points = tuple[Point, ...]

_STYLE_WORDS = ("bold", "italic", "small-caps", "letter-spaced")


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


class Author(StrEnum):
    """Whose a line's text is."""

    MACHINE = "machine"
    HUMAN = "human"
    #: A person has worked on it, but it is still to be checked, as when its line was cut differently since.
    MIXED = "mixed"


class TextStyle(NamedTuple):
    family: str = ""
    bold: bool = False
    italic: bool = False
    small_caps: bool = False
    letter_spaced: bool = False

    @classmethod
    def named(cls, name: str) -> TextStyle:
        """The style that `str` spells so, such as "antiqua italic"."""
        words = name.split()
        family = " ".join(word for word in words if word not in _STYLE_WORDS)
        return cls(family, *(word in words for word in _STYLE_WORDS))

    def __str__(self) -> str:
        return " ".join([self.family, *compress(_STYLE_WORDS, self[1:])]).strip()


@dataclass(slots=True)
class Word:
    id: str
    outline: Points
    text: str
    confidence: float | None = None
    #: One figure from 0 to 1 for each grapheme of the text, or none at all.
    character_confidences: tuple[float, ...] = ()
    #: For half of a word broken over two lines: the whole word, if a file states it (SUBS_CONTENT).
    whole_word: str | None = None
    illegible: bool = False
    style: TextStyle | None = None
    #: A BCP 47 tag, such as "de". Here as in lines and regions, None means the enclosing element's.
    language: str | None = None
    #: For each grapheme, what else it might be, likeliest first; "" is nothing at all. Or none for any.
    alternatives: tuple[tuple[str, ...], ...] = ()


@dataclass(slots=True)
class Line:
    id: str
    outline: Points
    text: str = ""
    baseline: Points = ()
    confidence: float | None = None
    words: list[Word] = field(default_factory=list)
    #: The source file's own name for the line's type, such as "HeadingLine".
    label: str | None = None
    illegible: bool = False
    #: How far the readings of several voters differ, from 0 to 1. Files do not store it.
    disagreement: float | None = None
    language: str | None = None
    #: None if the file does not say.
    author: Author | None = None
    #: The reading beneath a person's text, if there was one. `confidence` is then that reading's.
    machine_text: str | None = None

    @property
    def is_human(self) -> bool:
        return self.author in (Author.HUMAN, Author.MIXED)


@dataclass(slots=True)
class Region:
    id: str
    outline: Points
    kind: RegionKind = RegionKind.TEXT
    #: What the region is for, in PAGE's words: "paragraph", "marginalia", "drop-capital" and so on.
    role: str | None = None
    lines: list[Line] = field(default_factory=list)
    #: The finer kind of a picture ("image", "graphic", "line-drawing", "chart", "map") or of another
    #: region ("maths", "chem", "music", "advert", "noise", "unknown", "custom"), in PAGE's words.
    subkind: str | None = None
    #: The source file's own name for the region's type, such as "MarginTextZone:note".
    label: str | None = None
    #: The region that encloses this one, such as a cell's table. `Page.regions` lists both.
    parent_id: str | None = None
    #: A table cell's row, column, row span and column span.
    cell: tuple[int, int, int, int] | None = None
    illegible: bool = False
    #: "left-to-right", "right-to-left", "top-to-bottom" or "bottom-to-top".
    reading_direction: str | None = None
    #: Degrees by which to turn the region clockwise to undo its skew, and then to read its text.
    orientation: float = 0.0
    reading_orientation: float = 0.0
    #: The region-level text of a PAGE file, untrimmed. It may disagree with the lines, which prevail.
    stated_text: str = ""
    language: str | None = None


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
    #: Whether it was stored in the file that the page was read from, rather than raised on reading.
    stored: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Provenance:
    """What produced a page's content."""

    software: str
    version: str
    #: SHA-256 of each model file, by the model's task.
    models: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)


class Quality(NamedTuple):
    #: The estimated share of the page's words that are right.
    word_accuracy: float
    #: If not, the figure is only the mean of an engine's word confidences.
    calibrated: bool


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
    #: "pixel", or ALTO's "mm10" or "inch1200" until `reglet.formats.fit_to_size` turns them into pixels.
    unit: str = "pixel"
    dpi: float | None = None
    #: The main language.
    language: str | None = None
    quality: Quality | None = None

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

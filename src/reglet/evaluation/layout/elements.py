"""The regions, lines or words of a page, laid out on a canvas."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from reglet.evaluation.layout.counts import Level, RegionType, Tally
from reglet.evaluation.layout.frame import Scale
from reglet.evaluation.layout.order import Order
from reglet.evaluation.layout.runs import Canvas, Floats, Mask, sum_by
from reglet.formats.builder import enclosing
from reglet.page import Line, Page, Points, Region, RegionKind

#: Rules and pictures are in the reading order of some tools and not of others.
_READ_KINDS = (RegionKind.TEXT, RegionKind.TABLE)


class Element(NamedTuple):
    id: str
    outline: Points
    #: Lines and words are text, with the role that their region has as text.
    type: RegionType
    direction: str
    #: The clockwise turn, in degrees, that makes the text upright.
    orientation: float
    #: Whether this is a line and the one before it is in the same region.
    continues: bool = False

    @property
    def is_vertical(self) -> bool:
        return self.direction in ("top-to-bottom", "bottom-to-top")

    def axis(self, level: Level) -> tuple[float, float]:
        """The way in which reading moves on: from line to line in a region, and along a line."""
        sine, cosine = math.sin(math.radians(self.orientation)), math.cos(math.radians(self.orientation))
        right, down = (cosine, -sine), (sine, cosine)
        if level is Level.REGION:
            return right if self.is_vertical else down
        x, y = down if self.is_vertical else right
        return (-x, -y) if self.direction in ("right-to-left", "bottom-to-top") else (x, y)


class Elements:
    def __init__(self, page: Page, level: Level, canvas: Canvas, scale: Scale) -> None:
        self._page = page
        self.items = list(_elements(page, level))
        lengths = [len(item.outline) for item in self.items]
        self.has_outlines = any(lengths)
        self._bounds = list(accumulate(lengths, initial=0))
        numbers = chain.from_iterable(chain.from_iterable(item.outline for item in self.items))
        self._points = np.fromiter(numbers, np.float64, 2 * self._bounds[-1]).reshape(-1, 2) * scale
        self.runs = canvas.rasterise(self._points, lengths)
        codes: dict[RegionType, int] = {}
        self._codes = np.array([codes.setdefault(item.type, len(codes)) for item in self.items], np.int64)
        self._types = list(codes)
        self.kinds = np.array([type_.kind.value for type_ in codes], np.str_)[self._codes]
        self.areas = sum_by(self.runs.owner, self.runs.end - self.runs.start, len(self.items))
        self.amounts = self.areas

    def measure(self, canvas: Canvas) -> None:
        if canvas.has_ink:
            self.amounts = canvas.measure(self.runs, len(self.items))

    def tally(self, chosen: Mask, amounts: Floats) -> dict[RegionType, Tally]:
        """The number of the chosen elements and the sum of their amounts, by type."""
        counts, sums = (
            sum_by(self._codes, part, len(self._types)).tolist() for part in (chosen, amounts * chosen)
        )
        return {
            type_: Tally(n, total) for type_, n, total in zip(self._types, counts, sums, strict=True) if n
        }

    def outline(self, index: int) -> Floats:
        return self._points[self._bounds[index] : self._bounds[index + 1]]

    def order(self) -> Order:
        pairs = enumerate(zip(self.items, self.areas, strict=True))
        numbers = {item.id: n for n, (item, area) in pairs if area and item.type.kind in _READ_KINDS}
        # An order may name the cells of a table and not the table.
        for region in self._page.regions:
            if region.parent_id in numbers:
                numbers.setdefault(region.id, numbers[region.parent_id])
        return Order(self._page.order, numbers, len(self.items))

    def following(self) -> dict[int, int]:
        return {index - 1: index for index, item in enumerate(self.items) if item.continues}


def has_content(page: Page, level: Level) -> bool:
    """Whether the page claims anything that elements of this level would hold."""
    return any(
        any(line.text.strip() for line in region.lines)
        or (level is not Level.REGION and region.kind is RegionKind.TEXT and region.outline)
        for region in page.regions
    )


def _elements(page: Page, level: Level) -> Iterator[Element]:
    # Nested regions are scored as part of the one around them, if that has a place on the page.
    placed: set[str | None] = set()
    for region in page.regions:
        reading = region.reading_direction or "left-to-right", region.orientation + region.reading_orientation
        if level is Level.REGION:
            outline, is_nested = _region_outline(region), region.parent_id in placed
            if outline or is_nested:
                placed.add(region.id)
            if not is_nested:
                yield Element(
                    region.id, outline, RegionType.named(region.kind, region.subkind, region.role), *reading
                )
            continue
        text = RegionType.named(RegionKind.TEXT, region.role if region.kind is RegionKind.TEXT else None)
        for number, line in enumerate(region.lines):
            if level is Level.LINE:
                yield Element(line.id, _line_outline(line), text, *reading, continues=number > 0)
            else:
                yield from (Element(word.id, word.outline, text, *reading) for word in line.words)


def _region_outline(region: Region) -> Points:
    return region.outline or enclosing(map(_line_outline, region.lines))


def _line_outline(line: Line) -> Points:
    return line.outline or enclosing(word.outline for word in line.words)

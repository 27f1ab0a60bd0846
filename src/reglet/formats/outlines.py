"""Finding and repairing outlines that are no simple polygons. Reading skips this, as it is slow."""

from collections import defaultdict
from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry

from reglet.formats.markup import is_rectangle
from reglet.formats.notices import summarise
from reglet.page import Line, Notice, Page, Points, Region, Word

# The share of its area by which repair may change an outline that only touches itself.
_SLIVER = 0.02


def repair_outlines(page: Page) -> list[Notice]:
    """Replace each outline that crosses or touches itself by a simple one, in place."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for element in _elements(page):
        if flaw := _flaw(element.outline):
            if flaw != "flat-outline":
                element.outline = _simple_outline(shapely.Polygon(element.outline))
            elif isinstance(element, Word) or (isinstance(element, Region) and not element.lines):
                continue  # A rule may well be drawn as a line, and so may a full stop.
            found[flaw].append(element.id)
    return [summarise(code, ids) for code, ids in found.items()]


def _flaw(outline: Points) -> str | None:
    if len(outline) < 3:
        return None
    if is_rectangle(outline):
        (left, top), _, (right, bottom), _ = outline
        return "flat-outline" if left == right or top == bottom else None
    polygon = shapely.Polygon(outline)
    if polygon.is_valid:
        return None
    if not polygon.convex_hull.area:
        return "flat-outline"
    # Where an outline crosses itself, the areas on either side cancel out.
    area = _enclosed(polygon).area
    return "self-touching" if abs(area - polygon.area) < _SLIVER * area else "self-intersection"


def lines_outside_regions(page: Page) -> list[str]:
    """The IDs of lines with less than half of their area in their region. Outlines must be repaired."""
    outside = []
    for region in page.regions:
        area = shapely.Polygon(region.outline) if len(region.outline) > 2 else None
        if area is None or not area.is_valid:
            continue
        for line in region.lines:
            shape = shapely.Polygon(line.outline) if len(line.outline) > 2 else None
            if shape is not None and shape.is_valid and shape.intersection(area).area < shape.area / 2:
                outside.append(line.id)
    return outside


def _elements(page: Page) -> Iterator[Region | Line | Word]:
    for region in page.regions:
        yield region
        for line in region.lines:
            yield line
            yield from line.words


def _enclosed(polygon: shapely.Polygon) -> BaseGeometry:
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def _simple_outline(polygon: shapely.Polygon) -> Points:
    """An outline around the same area if there is a simple one, or else the hull, so no text is cut off."""
    enclosed = _enclosed(polygon)
    if abs(enclosed.area - polygon.area) < _SLIVER * enclosed.area:
        # Growing by a pixel joins pieces that meet in a point.
        grown = shapely.buffer(enclosed, 1, join_style="mitre", mitre_limit=2)
        for shape in (enclosed, shapely.intersection(grown, polygon.envelope)):
            outline = _corners(shape)
            # Rounding to whole pixels can make a new crossing.
            if len(outline) > 2 and shapely.Polygon(outline).is_valid:
                return outline
    return _corners(polygon.convex_hull)


def _corners(polygon: shapely.Geometry) -> Points:
    ring = shapely.get_coordinates(shapely.get_exterior_ring(polygon))
    return tuple((round(x), round(y)) for x, y in ring[:-1].tolist())

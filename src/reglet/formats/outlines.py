"""Finding and repairing outlines that are no simple polygons. Reading skips this, as it is slow."""

from collections.abc import Iterator

import shapely

from reglet.formats.markup import is_rectangle
from reglet.formats.notices import summarise
from reglet.page import Line, Notice, Page, Points, Region, Word


def repair_outlines(page: Page) -> list[Notice]:
    """Replace each outline that crosses itself by a simple one around the same area, in place."""
    crossing, flat = [], []
    for element in _elements(page):
        if len(element.outline) < 3:
            continue
        if is_rectangle(element.outline):
            has_area = element.outline[0][0] != element.outline[2][0]
            has_area &= element.outline[0][1] != element.outline[2][1]
        elif (polygon := shapely.Polygon(element.outline)).is_valid:
            continue
        elif has_area := polygon.convex_hull.area > 0:
            crossing.append(element.id)
            element.outline = _simple_outline(polygon)
        # A rule may well be drawn as a line, and so may a full stop.
        if not has_area and (isinstance(element, Line) or (isinstance(element, Region) and element.lines)):
            flat.append(element.id)
    found = {"self-intersection": crossing, "flat-outline": flat}
    return [summarise(code, ids) for code, ids in found.items() if ids]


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


def _simple_outline(polygon: shapely.Polygon) -> Points:
    """The largest piece if the rest is a sliver, or else the hull, so that no text is cut off."""
    valid = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    largest = max(shapely.get_parts(valid), key=lambda piece: piece.area, default=valid)
    if valid.area and largest.area >= 0.98 * valid.area:
        outline = _corners(largest)
        # Rounding a crossing to whole pixels can make a new one.
        if shapely.Polygon(outline).is_valid:
            return outline
    return _corners(polygon.convex_hull)


def _corners(polygon: shapely.Geometry) -> Points:
    ring = shapely.get_coordinates(shapely.get_exterior_ring(polygon))
    return tuple((round(x), round(y)) for x, y in ring[:-1].tolist())

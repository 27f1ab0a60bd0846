"""Where lines and words lie, measured along the way in which they are read."""

import math
from typing import NamedTuple, Self

import shapely
from shapely.geometry.base import BaseGeometry

from reglet.formats.builder import enclosing
from reglet.page import Line, Point, Points, Region


class Span(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


class Axis(NamedTuple):
    """The direction from left to right on the upright page, as a unit vector on the scan."""

    x: float
    y: float

    @classmethod
    def of(cls, region: Region, line: Line | None = None) -> Self:
        angle = math.radians(region.orientation + region.reading_orientation)
        usual = cls(math.cos(angle), -math.sin(angle))
        if not (line and line.baseline):
            return usual
        (x1, y1), (x2, y2) = line.baseline[0], line.baseline[-1]
        length = math.copysign(math.hypot(x2 - x1, y2 - y1), (x2 - x1) * usual.x + (y2 - y1) * usual.y)
        return cls((x2 - x1) / length, (y2 - y1) / length) if length else usual

    def along(self, points: Points) -> Span:
        places = [x * self.x + y * self.y for x, y in points]
        return Span(min(places), max(places))

    def across(self, points: Points) -> Span:
        return Axis(-self.y, self.x).along(points)

    def place(self, point: Point) -> tuple[float, float]:
        """How far along it lies, and how far across."""
        return point[0] * self.x + point[1] * self.y, point[1] * self.x - point[0] * self.y

    def point(self, along: float, across: float) -> Point:
        return round(along * self.x - across * self.y), round(along * self.y + across * self.x)

    def corners(self, along: Span, across: Span) -> Points:
        """Clockwise from the upper left."""
        (left, right), (top, bottom) = along, across
        return tuple(
            self.point(*place) for place in ((left, top), (right, top), (right, bottom), (left, bottom))
        )


def shape_of(outline: Points) -> BaseGeometry:
    """A valid area, which is empty if the outline encloses none."""
    polygon = shapely.Polygon(outline if len(outline) > 2 else None)
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def outlines_of(shape: BaseGeometry, least_area: float = 4) -> list[Points]:
    """Its pieces in whole pixels and without holes, the largest first."""
    parts = shapely.get_parts(shapely.set_precision(shape, 1)).tolist()
    polygons = [part for part in parts if isinstance(part, shapely.Polygon) and part.area >= least_area]
    rings = (
        shapely.get_exterior_ring(polygon.simplify(0))
        for polygon in sorted(polygons, key=lambda polygon: -polygon.area)
    )
    return [
        tuple((round(x), round(y)) for x, y in shapely.get_coordinates(ring)[:-1].tolist()) for ring in rings
    ]


def around(*outlines: Points) -> Points:
    """One outline around them all: their union if that hangs together, or else their hull."""
    union = shapely.union_all([shape_of(outline) for outline in outlines])
    pieces = outlines_of(union)
    if len(pieces) > 1:
        # Closing the gaps keeps the shape of an L, where a hull would take in its neighbour.
        gap = max(
            shapely.distance(shape_of(piece), shape_of(other)) for piece in pieces for other in pieces[:1]
        )
        closed = shapely.buffer(
            shapely.buffer(union, gap + 2, join_style="mitre"), -gap - 2, join_style="mitre"
        )
        pieces = outlines_of(shapely.union(closed, union))
    if len(pieces) > 1:
        pieces = outlines_of(union.convex_hull)
    return pieces[0] if pieces else enclosing(outlines)


def core_of(line: Line, axis: Axis) -> BaseGeometry:
    """The middle band of a line, which its neighbours' outlines do not reach."""
    shape = shape_of(line.outline)
    if shape.is_empty:
        return shape
    length = max(1.0, axis.along(line.outline).length)
    return shapely.buffer(shape, -0.35 * min(shape.area / length, length))

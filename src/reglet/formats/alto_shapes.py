"""ALTO's outlines and baselines."""

from math import cos, radians, sin, tau

from reglet.formats.builder import Element, PageBuilder
from reglet.page import Box, Line, Points

_ELLIPSE_CORNERS = 16


def outline_of(builder: PageBuilder, element: Element, element_id: str) -> Points:
    if len(element) and (shape := element[0]).tag.endswith("Shape") and len(shape):
        points = shape[0].get("POINTS") or _ellipse(builder, shape[0], element_id)
        if outline := builder.outline(points, element_id):
            return outline
    get = element.get
    numbers = builder.whole_numbers((get("HPOS"), get("VPOS"), get("WIDTH"), get("HEIGHT")), element_id)
    if not any(numbers):
        return ()
    left, top, width, height = numbers
    return builder.box(left, top, left + width, top + height, element_id)


def set_baseline(builder: PageBuilder, line: Line, baseline: str) -> None:
    box = Box.around(line.outline) if line.outline else None
    if len(baseline.replace(",", " ").split()) > 2:
        line.baseline = builder.baseline(baseline, line.id)
        # For a line without a polygon, eScriptorium states the box of the baseline itself.
        if line.baseline and line.outline == Box.around(line.baseline).corners:
            line.outline = ()
    elif box and (height := builder.number(baseline, line.id)):
        # Before version 4.2 a baseline was one height.
        line.baseline = builder.baseline(f"{box.left} {height} {box.right} {height}", line.id)


def _ellipse(builder: PageBuilder, shape: Element, element_id: str) -> str:
    """The points around an Ellipse or Circle."""
    names = ("HPOS", "VPOS", "HLENGTH", "VLENGTH", "RADIUS", "ROTATION")
    x, y, width, height, radius, turn = (builder.number(shape.get(n), element_id) or 0 for n in names)
    angles = (tau * step / _ELLIPSE_CORNERS for step in range(_ELLIPSE_CORNERS))
    around = (complex((radius or width / 2) * cos(a), (radius or height / 2) * sin(a)) for a in angles)
    rotation = complex(cos(radians(turn)), -sin(radians(turn)))
    return " ".join(f"{x + (p * rotation).real} {y + (p * rotation).imag}" for p in around)

"""A picture of a page's regions, lines and reading order."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from reglet.imaging.arrays import Pixels
from reglet.imaging.encode import as_jpeg
from reglet.imaging.pyramid import Pyramid
from reglet.page import Page, Points, Region, RegionKind

_LONGEST_SIDE = 2400
# From Okabe and Ito's palette for colour-blind readers.
_TEXT, _NOTE, _PICTURE, _RULE = "#0072b2", "#cc79a7", "#e69f00", "#009e73"
_LINE, _WORD, _ORDER = "#56b4e9", "#009e73", "#d55e00"


def draw_overlay(page: Page, grey: Pixels) -> bytes:
    """The overlay as JPEG."""
    scale = min(2.0, _LONGEST_SIDE / max(grey.shape))
    faded = Image.fromarray(Pyramid(grey).scaled(scale)).point(lambda level: 64 + level * 3 // 4)
    pen = ImageDraw.Draw(canvas := faded.convert("RGB"))

    def draw(outlines: list[Points], colour: str, thickness: int, closed: bool = True) -> None:
        for points in filter(None, outlines):
            path = [(round(x * scale), round(y * scale)) for x, y in points]
            pen.line(path + path[:1] * closed, colour, thickness)

    lines = page.lines
    draw([word.outline for line in lines for word in line.words], _WORD, 1)
    draw([line.baseline for line in lines], _LINE, 2, closed=False)
    draw([line.outline for line in lines if not line.text], _ORDER, 2)
    for region in page.regions:
        draw([region.outline], _colour(region), 2)
    read = [region for region in page.ordered_regions() if any(line.text for line in region.lines)]
    starts = [region.lines[0].outline[0] for region in read]
    draw([tuple(starts)], _ORDER, 1, closed=False)
    # Labels shrink with the type, or they would hide a newspaper.
    sizes = [math.dist(line.outline[0], line.outline[-1]) for line in lines if line.outline]
    font = ImageFont.load_default(min(26, max(12, 0.7 * scale * float(np.median(sizes or [0])))))
    for number, (region, (x, y)) in enumerate(zip(read, starts, strict=True), 1):
        label = str(number) if region.role in (None, "paragraph") else f"{number} {region.role}"
        place = max(0, round(x * scale) - 8), max(20, round(y * scale))
        pen.text(place, label, _ORDER, font, "ls", stroke_width=2, stroke_fill="white")
    return as_jpeg(np.asarray(canvas), 85)


def _colour(region: Region) -> str:
    if region.kind is RegionKind.TEXT:
        return _TEXT if region.role in (None, "paragraph") else _NOTE
    return _RULE if region.kind is RegionKind.SEPARATOR else _PICTURE

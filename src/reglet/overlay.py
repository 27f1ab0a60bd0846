"""A picture of a page's regions, lines and reading order."""

import cv2
import numpy as np

from reglet.imaging.arrays import Pixels
from reglet.imaging.pyramid import Pyramid
from reglet.page import Page, Points, Region, RegionKind

_LONGEST_SIDE = 2400
# Blue, green, red, from Okabe and Ito's palette for colour-blind readers.
_TEXT, _NOTE, _PICTURE, _RULE = (178, 114, 0), (167, 121, 204), (0, 159, 230), (115, 158, 0)
_LINE, _WORD, _ORDER = (233, 180, 86), (115, 158, 0), (0, 94, 213)


def draw_overlay(page: Page, grey: Pixels) -> bytes:
    """The overlay as JPEG."""
    scale = min(2.0, _LONGEST_SIDE / max(grey.shape))
    faded = cv2.convertScaleAbs(Pyramid(grey).scaled(scale), alpha=0.75, beta=64)
    canvas = cv2.cvtColor(faded, cv2.COLOR_GRAY2BGR)

    def draw(
        outlines: list[Points], colour: tuple[int, int, int], thickness: int, closed: bool = True
    ) -> None:
        shapes = [np.rint(np.array(points) * scale).astype(np.int32) for points in outlines if points]
        cv2.polylines(canvas, shapes, closed, colour, thickness, cv2.LINE_AA)

    lines = page.lines
    draw([word.outline for line in lines for word in line.words], _WORD, 1)
    draw([line.baseline for line in lines], _LINE, 2, closed=False)
    draw([line.outline for line in lines if not line.text], _ORDER, 2)
    for region in page.regions:
        draw([region.outline], _colour(region), 2)
    starts = [region.lines[0].outline[0] for region in page.ordered_regions() if region.lines]
    draw([tuple(starts)], _ORDER, 1, closed=False)
    for number, (x, y) in enumerate(starts, 1):
        place = max(0, round(x * scale) - 8), max(20, round(y * scale))
        for colour, thickness in (((255, 255, 255), 6), (_ORDER, 2)):
            cv2.putText(
                canvas, str(number), place, cv2.FONT_HERSHEY_SIMPLEX, 0.8, colour, thickness, cv2.LINE_AA
            )
    return cv2.imencode(".jpg", canvas, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()


def _colour(region: Region) -> tuple[int, int, int]:
    if region.kind is RegionKind.TEXT:
        return _TEXT if region.role in (None, "paragraph") else _NOTE
    return _RULE if region.kind is RegionKind.SEPARATOR else _PICTURE

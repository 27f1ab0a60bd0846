"""Pictures, rules and drop capitals. Coordinates are pixels of the survey's ink."""

from typing import NamedTuple

import cv2
import numpy as np

from reglet.imaging.arrays import Floats, Pixels
from reglet.layout.maps import BODY, STRIDE, Channel
from reglet.layout.survey import Survey

_LEAST_PICTURE = (3.5 * BODY) ** 2
_LEAST_CAPITAL = (1.5 * BODY) ** 2
_LEAST_RULE_CELLS = 7
_BROKEN_RULE_CELLS = 7


class Rules(NamedTuple):
    level: list[Floats]
    upright: list[Floats]
    #: The cells of the maps that the upright rules cover.
    upright_cells: Pixels


def find_pictures(survey: Survey) -> list[Floats]:
    mask = cv2.morphologyEx(survey.marked(Channel.PICTURE), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return _rectangles(mask, _LEAST_PICTURE)


def find_drop_capitals(survey: Survey) -> list[Floats]:
    return _rectangles(survey.marked(Channel.DROP_CAPITAL), _LEAST_CAPITAL)


def find_rules(survey: Survey) -> Rules:
    marked = survey.marked(Channel.SEPARATOR)
    level, upright = _runs(marked, upright=False), _runs(marked, upright=True)
    return Rules(_rectangles(level, 0), _rectangles(upright, 0), upright)


def _runs(marked: Pixels, *, upright: bool) -> Pixels:
    def kernel(along: int, across: int = 1) -> Pixels:
        return np.ones((along, across) if upright else (across, along), np.uint8)

    # Thickened first, because a skewed rule steps from one row of cells to the next.
    long = cv2.morphologyEx(cv2.dilate(marked, kernel(1, 3)), cv2.MORPH_OPEN, kernel(_LEAST_RULE_CELLS))
    return cv2.morphologyEx(cv2.bitwise_and(long, marked), cv2.MORPH_CLOSE, kernel(_BROKEN_RULE_CELLS))


def _rectangles(mask: Pixels, least_area: float) -> list[Floats]:
    """The corners of the smallest rectangle around each patch, whatever its tilt."""
    rectangles: list[Floats] = []
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (width, height), angle = cv2.minAreaRect(contour)
        area = (cv2.contourArea(contour) + cv2.arcLength(contour, True) / 2 + 1) * STRIDE**2
        if area >= least_area:
            corners = cv2.boxPoints(((x + 0.5, y + 0.5), (width + 1, height + 1), angle))
            rectangles.append(corners.astype(float) * STRIDE)
    return rectangles

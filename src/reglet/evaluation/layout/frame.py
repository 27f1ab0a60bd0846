"""One pixel grid for a truth, a result and a scan that may each state another size."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reglet.evaluation.layout.runs import Canvas, Runs
from reglet.formats.scaling import UNITS_PER_INCH, proportions_agree
from reglet.imaging.ink import otsu_threshold
from reglet.page import Notice, Page

Scale = tuple[float, float]
Size = tuple[int, int]

#: The grid for a truth in physical units that comes without a scan.
_ASSUMED_DPI = 300
_THRESHOLD_SAMPLE_ROWS = 1500


class Frame(NamedTuple):
    canvas: Canvas
    truth_scale: Scale
    #: None if nothing tells how the result's unit relates to the truth's.
    result_scale: Scale | None
    #: The scan, if it fits the truth.
    grey: NDArray[np.uint8] | None


def common_frame(truth: Page, result: Page, grey: NDArray[np.uint8] | None, notices: list[Notice]) -> Frame:
    """The grid is the scan's if that fits the truth, and otherwise the truth's."""
    if grey is not None and not (grey.size and proportions_agree(truth, *grey.shape[::-1])):
        message = _mismatch("scan", grey.shape[::-1], truth) + " It was left aside and areas were measured."
        notices.append(Notice("layout-scan-mismatch", message))
        grey = None
    same_unit = truth.unit == result.unit
    if grey is not None:
        size = grey.shape[1], grey.shape[0]
        truth_size = _size(truth) or size
    else:
        truth_size = _size(truth) or (_size(result) if same_unit else None) or _reach(truth, result)
        zoom = _ASSUMED_DPI / UNITS_PER_INCH.get(truth.unit, _ASSUMED_DPI)
        size = math.ceil(truth_size[0] * zoom), math.ceil(truth_size[1] * zoom)
    truth_scale = _scale(truth_size, size)
    result_scale = truth_scale if same_unit else None
    if (result_size := _size(result)) and (_size(truth) or grey is not None):
        if not proportions_agree(result, *truth_size):
            remedy = "Its coordinates were taken as they are." if same_unit else "It was stretched to fit."
            notices.append(
                Notice("layout-size-mismatch", f"{_mismatch('result', result_size, truth)} {remedy}")
            )
            result_scale = result_scale or _scale(result_size, size)
        else:
            result_scale = _scale(result_size, size)
            if same_unit and result_size != truth_size:
                message = "The result was scaled from {} x {} to {} x {}.".format(*result_size, *truth_size)
                notices.append(Notice("layout-rescaled", message))
    return Frame(Canvas(*size), truth_scale, result_scale, grey)


def binarise(canvas: Canvas, grey: NDArray[np.uint8], truth: Runs) -> bool:
    """Make the canvas count ink, unless the truth would hold none."""
    sample = grey
    if len(truth.start):
        # The dark surround of a scan would pull the threshold away from the print.
        rows, left = np.divmod(truth.start, canvas.stride)
        sample = grey[rows.min() : rows.max() + 1, left.min() : (truth.end - rows * canvas.stride).max()]
    step = 1 + max(sample.shape) // _THRESHOLD_SAMPLE_ROWS
    threshold = otsu_threshold(sample[::step, ::step])
    if len(truth.start) and sample.min() > threshold:
        return False
    canvas.use_ink(grey, threshold)
    return True


def _size(page: Page) -> Size | None:
    return (page.width, page.height) if page.width > 0 and page.height > 0 else None


def _reach(*pages: Page) -> Size:
    points = [(1, 1)]
    for region in (region for page in pages for region in page.regions):
        points += region.outline
        for line in region.lines:
            points += line.outline
            points += (point for word in line.words for point in word.outline)
    return max(x for x, _ in points), max(y for _, y in points)


def _scale(source: Size, target: Size) -> Scale:
    return target[0] / source[0], target[1] / source[1]


def _mismatch(name: str, size: Size, truth: Page) -> str:
    stated = f"is {truth.width} x {truth.height}" if _size(truth) else "states no size"
    return f"The {name} is {size[0]} x {size[1]} but the truth {stated}, so it may show another page."

"""One pixel grid for a truth, a result and a scan that may each state another size."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from reglet.evaluation.layout.runs import Canvas, Runs
from reglet.page import Notice, Page

Scale = tuple[float, float]

#: Rounding and unit conversions move the ratio of a page's sides by less than this.
_SHAPE_TOLERANCE = 0.02
_THRESHOLD_SAMPLE_ROWS = 1500


class Frame(NamedTuple):
    canvas: Canvas
    truth_scale: Scale
    result_scale: Scale
    #: The scan, if it fits the truth.
    grey: NDArray[np.uint8] | None


def common_frame(truth: Page, result: Page, grey: NDArray[np.uint8] | None, notices: list[Notice]) -> Frame:
    """The grid is the scan's if that fits the truth, and otherwise the truth's."""
    scan_size = None if grey is None or not grey.size else (grey.shape[1], grey.shape[0])
    truth_size = _size(truth) or scan_size or _size(result) or _reach(truth, result)
    truth_scale = _scale(truth_size, scan_size) if scan_size else None
    if scan_size and not truth_scale:
        message = _mismatch("scan", scan_size, truth_size) + " It was left aside and areas were measured."
        notices.append(Notice("layout-scan-mismatch", message))
    size = scan_size if scan_size and truth_scale else truth_size
    result_size = _size(result) or truth_size
    result_scale = _scale(result_size, size)
    if not result_scale:
        message = _mismatch("result", result_size, truth_size) + " Its coordinates were taken as the truth's."
        notices.append(Notice("layout-size-mismatch", message))
    elif result_size != truth_size:
        message = "The result was scaled from {} x {} to the truth's {} x {}.".format(
            *result_size, *truth_size
        )
        notices.append(Notice("layout-rescaled", message))
    own_scale = truth_scale or (1, 1)
    return Frame(Canvas(*size), own_scale, result_scale or own_scale, grey if truth_scale else None)


def binarise(canvas: Canvas, grey: NDArray[np.uint8], truth: Runs) -> bool:
    """Make the canvas count ink, unless the truth would hold none."""
    sample = grey
    if len(truth.start):
        # The dark surround of a scan would pull the threshold away from the print.
        rows, left = np.divmod(truth.start, canvas.stride)
        sample = grey[rows.min() : rows.max() + 1, left.min() : (truth.end - rows * canvas.stride).max()]
    step = 1 + max(sample.shape) // _THRESHOLD_SAMPLE_ROWS
    threshold, _ = cv2.threshold(np.ascontiguousarray(sample[::step, ::step]), 0, 255, cv2.THRESH_OTSU)
    if len(truth.start) and sample.min() > threshold:
        return False
    canvas.use_ink(grey, int(threshold))
    return True


def _size(page: Page) -> tuple[int, int] | None:
    return (page.width, page.height) if page.width > 0 and page.height > 0 else None


def _reach(*pages: Page) -> tuple[int, int]:
    points = [(1, 1)]
    for region in (region for page in pages for region in page.regions):
        points += region.outline
        for line in region.lines:
            points += line.outline
            points += (point for word in line.words for point in word.outline)
    return max(x for x, _ in points), max(y for _, y in points)


def _scale(source: tuple[int, int], target: tuple[int, int]) -> Scale | None:
    across, down = target[0] / source[0], target[1] / source[1]
    return (across, down) if abs(across - down) <= _SHAPE_TOLERANCE * down else None


def _mismatch(name: str, size: tuple[int, int], truth_size: tuple[int, int]) -> str:
    return "The {} is {} x {} but the truth is {} x {}, so it may show another page.".format(
        name, *size, *truth_size
    )

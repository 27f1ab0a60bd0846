"""The comparison of one page's layout with its ground truth."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from reglet.errors import UsageError
from reglet.evaluation.layout.counts import LayoutCounts, Level, LevelCounts
from reglet.evaluation.layout.elements import Elements, has_content
from reglet.evaluation.layout.faults import FaultFinder
from reglet.evaluation.layout.frame import binarise, common_frame
from reglet.evaluation.layout.order import Order, Side, order_penalty
from reglet.evaluation.layout.overlaps import Overlaps
from reglet.evaluation.layout.runs import Canvas
from reglet.evaluation.layout.shapes import ErrorShape, error_shapes
from reglet.page import Notice, Page, RegionKind
from reglet.text.wording import some_of


@dataclass(slots=True)
class LayoutResult:
    #: The grid of `shapes`: the scan's if one was used, otherwise the truth's.
    width: int
    height: int
    counts: LayoutCounts = field(default_factory=LayoutCounts)
    shapes: list[ErrorShape] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def evaluate_layout(
    truth: Page,
    result: Page,
    grey: NDArray[np.uint8] | None = None,
    *,
    levels: Collection[Level] = tuple(Level),
    shape_levels: Collection[Level] = (Level.REGION,),
) -> LayoutResult:
    """Find the layout errors of `result`, measured in ink if the scan `grey` is given and in area if not."""
    if grey is not None and (grey.ndim != 2 or grey.dtype != np.uint8):
        raise UsageError(
            "the scan must be a 2-D array of 8-bit grey levels", advice="Read it with load_grey."
        )
    notices: list[Notice] = []
    canvas, truth_scale, result_scale, grey = common_frame(truth, result, grey, notices)
    outcome = LayoutResult(canvas.width, canvas.height, notices=notices)
    for level in (level for level in Level if level in levels):
        true = Elements(truth, level, canvas, truth_scale)
        is_blank = level is Level.REGION and truth.width > 0 and not truth.regions
        if not (true.areas.any() or is_blank):
            if true.has_outlines:
                _report_empty_outlines(true, level, "truth", notices)
            continue
        found = Elements(result, level, canvas, result_scale or (1, 1))
        if not result_scale if found.has_outlines else has_content(result, level):
            cause = (
                f"The result is in {result.unit}, the truth in {truth.unit}, and a page size is missing"
                if found.has_outlines
                else f"The result gives no outlines of {level}s"
            )
            notices.append(Notice("layout-level-missing", f"{cause}, so {level}s were not scored."))
            outcome.counts.unscored_pages[level] += 1
            continue
        if grey is not None and not binarise(canvas, grey, true.runs):
            message = "The scan has no ink where the truth is. It was left aside and areas were measured."
            notices.append(Notice("layout-no-ink", message))
        grey = None
        for elements, side in (true, "truth"), (found, "result"):
            elements.measure(canvas)
            _report_empty_outlines(elements, level, side, notices)
        faults = _compare(level, true, found, canvas, outcome)
        if level in shape_levels:
            outcome.shapes += error_shapes(level, faults.faults(), true, found, canvas)
    return outcome


def _compare(
    level: Level, truth: Elements, result: Elements, canvas: Canvas, outcome: LayoutResult
) -> FaultFinder:
    counts = LevelCounts(1, int(canvas.has_ink), canvas.amount, int(np.count_nonzero(result.areas)))
    outcome.counts.levels[level] = counts
    overlaps = Overlaps(truth, result, canvas)
    if level is Level.REGION:
        order = truth.order()
        successor = order.successor
        _explain_low_scores(truth, result, overlaps, outcome.notices)
        counts.order_penalty, counts.order_regions = judge_order(
            order, truth, result, overlaps, outcome.notices
        )
    else:
        successor = truth.following()
    faults = FaultFinder(level, truth, result, overlaps, successor)
    counts.errors = faults.tallies
    same_kind = truth.kinds[overlaps.truth] == result.kinds[overlaps.result]
    covered = faults.covered if same_kind.all() else overlaps.covered(same_kind)
    counts.truth = truth.tally(truth.areas > 0, truth.amounts)
    counts.found = truth.tally(covered > 0, covered)
    return faults


def judge_order(
    order: Order, truth: Elements, result: Elements, overlaps: Overlaps, notices: list[Notice]
) -> tuple[float, int]:
    """The penalty and the number of true text regions, or zeros if there is no pair to judge."""
    is_text = result.kinds[overlaps.result] == RegionKind.TEXT
    judged = is_text & order.listed[overlaps.truth] & (overlaps.amount > 0)
    true, found, amount = overlaps.truth[judged], overlaps.result[judged], overlaps.amount[judged]
    if len(np.unique(found)) < 2:
        return 0, 0
    result_order = result.order()
    if not result_order.listed.any():
        message = "The result states no reading order, so every step of the true order counts as lost."
        notices.append(Notice("layout-no-order", message))
    penalty = order_penalty(
        Side(order, true, amount / truth.amounts[true]),
        Side(result_order, found, amount / result.amounts[found]),
    )
    return penalty, max(1, int(np.count_nonzero(truth.areas[truth.kinds == RegionKind.TEXT])))


def _explain_low_scores(truth: Elements, result: Elements, overlaps: Overlaps, notices: list[Notice]) -> None:
    if truth.areas.any() and result.has_outlines and not len(overlaps.truth):
        message = "No region of the result touches the truth. Its coordinates may be those of another image."
        notices.append(Notice("layout-no-overlap", message))
    true, found = (
        {item.type.subtype for item in side.items if item.type.kind is RegionKind.TEXT}
        for side in (truth, result)
    )
    if any(true) and found == {None}:
        message = "The result gives its text no subtypes, such as heading, so it counts as misclassified."
        notices.append(Notice("layout-no-subtypes", message))


def _report_empty_outlines(elements: Elements, level: Level, side: str, notices: list[Notice]) -> None:
    if ids := [elements.items[index].id for index in np.flatnonzero(elements.areas == 0)]:
        message = f"Left out {len(ids)} {level}(s) of the {side} with no pixel on the page: {some_of(ids)}."
        notices.append(Notice("layout-empty-outline", message, ids[0]))

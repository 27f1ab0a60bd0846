"""The places of errors, for drawing on the scan."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from reglet.evaluation.layout.counts import ErrorType, Level
from reglet.evaluation.layout.elements import Elements
from reglet.evaluation.layout.faults import Fault
from reglet.evaluation.layout.runs import Canvas, Floats
from reglet.page import Points


@dataclass(frozen=True, slots=True)
class ErrorShape:
    level: Level
    error: ErrorType
    allowable: bool
    #: One closed ring. Any holes are joined to it by a cut without width, so it fills by either rule.
    polygon: Points
    truth_ids: tuple[str, ...]
    result_ids: tuple[str, ...]


def error_shapes(
    level: Level, faults: Iterable[Fault], truth: Elements, result: Elements, canvas: Canvas
) -> list[ErrorShape]:
    page = shapely.box(0, 0, canvas.width, canvas.height)
    owners, rings = [], []
    for fault in faults:
        for part in shapely.get_parts(_place(fault, truth, result) & page):
            if isinstance(part, shapely.Polygon) and not part.is_empty:
                owners.append(fault)
                rings.append(_ring(part))
    if not rings:
        return []
    amounts = canvas.measure(canvas.rasterise(np.concatenate(rings), [len(r) for r in rings]), len(rings))
    return [
        ErrorShape(
            level,
            fault.error,
            fault.allowable,
            tuple((x, y) for x, y in ring.round().astype(int).tolist()),
            tuple(truth.items[index].id for index in fault.truths),
            tuple(result.items[index].id for index in fault.results),
        )
        for fault, ring, amount in zip(owners, rings, amounts, strict=True)
        if amount or fault.error is ErrorType.FALSE_DETECTION
    ]


def _place(fault: Fault, truth: Elements, result: Elements) -> BaseGeometry:
    if fault.error in (ErrorType.MERGE, ErrorType.FALSE_DETECTION):
        return _polygon(result, fault.results[0])
    whole = _polygon(truth, fault.truths[0])
    if fault.error is ErrorType.PARTIAL_MISS:
        return whole - shapely.union_all([_polygon(result, index) for index in fault.results])
    if fault.error is ErrorType.MISCLASSIFICATION:
        return whole & _polygon(result, fault.results[0])
    return whole


def _polygon(elements: Elements, index: int) -> BaseGeometry:
    polygon = shapely.Polygon(elements.outline(index))
    return (
        polygon if polygon.is_valid else shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    )


def _ring(polygon: shapely.Polygon) -> Floats:
    outer, *holes = map(shapely.get_coordinates, shapely.get_rings(shapely.orient_polygons(polygon)))
    outer = outer[:-1]
    cuts: dict[int, list[Floats]] = {}
    for hole in holes:
        corner = int(np.abs(outer - hole[0]).sum(axis=1).argmin())
        cuts.setdefault(corner + 1, []).extend([hole, outer[corner : corner + 1]])
    stops = sorted(cuts)
    *stretches, rest = np.split(outer, stops)
    joined = (
        piece for stop, stretch in zip(stops, stretches, strict=True) for piece in (stretch, *cuts[stop])
    )
    return np.concatenate([*joined, rest])

"""Regions, lines and words that the ground truth marks as illegible."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from reglet.page import Box, Line, Page, Region, RegionKind, Word

Element = Region | Line | Word


class IllegibleZones:
    def __init__(self, truth: Page) -> None:
        self._truth = truth
        self._zones = list(_outermost_marked(truth))
        self._boxes = [Box.around(zone.outline) for zone in self._zones if zone.outline]

    def __len__(self) -> int:
        return len(self._zones)

    @property
    def share(self) -> float:
        """Of the text area, with every zone and region measured by its bounding box."""
        if not self._boxes:
            return 0.0
        regions = (r for r in self._truth.regions if r.outline and (r.kind is RegionKind.TEXT or r.illegible))
        marked = _area(self._boxes)
        return marked / max(_area(Box.around(region.outline) for region in regions), marked, 1)

    def without_covered(self, regions: Iterable[Region], result: Page) -> list[Region]:
        """A result's regions without the text whose centre lies in one of the zones."""
        scale = self._truth.width / result.width if self._truth.width and result.width else 1

        def is_covered(element: Element) -> bool:
            # A partly covered region or line is judged by its parts.
            parts = element.lines if isinstance(element, Region) else getattr(element, "words", ())
            if not element.outline or any(part.outline for part in parts):
                return False
            own = Box.around(element.outline)
            x, y = scale * (own.left + own.right) / 2, scale * (own.top + own.bottom) / 2
            return any(
                box.left <= x <= box.right
                and box.top <= y <= box.bottom
                and 2 * box.width >= scale * own.width
                for box in self._boxes
            )

        return _without(regions, is_covered)


def without_marked(regions: Iterable[Region]) -> list[Region]:
    return _without(regions, lambda element: element.illegible)


def _without(regions: Iterable[Region], is_unwanted: Callable[[Element], bool]) -> list[Region]:
    def trimmed(line: Line) -> Line:
        kept = [word.text for word in line.words if not is_unwanted(word)]
        return line if len(kept) == len(line.words) else replace(line, text=" ".join(kept))

    return [
        replace(region, lines=[trimmed(line) for line in region.lines if not is_unwanted(line)])
        for region in regions
        if not is_unwanted(region)
    ]


def _outermost_marked(page: Page) -> Iterator[Element]:
    for region in page.regions:
        if region.illegible:
            yield region
            continue
        for line in region.lines:
            yield from [line] if line.illegible else (word for word in line.words if word.illegible)


def _area(boxes: Iterable[Box]) -> int:
    return sum(box.width * box.height for box in boxes)

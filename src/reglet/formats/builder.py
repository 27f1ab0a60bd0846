"""What all readers share: sound IDs, coordinates and text, with a notice for every repair."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import TypeAlias
from unicodedata import normalize

from lxml import etree

from reglet.formats.notices import summarise
from reglet.page import Box, Page, Points
from reglet.text.graphemes import graphemes

Element: TypeAlias = etree._Element

# Beyond this a value is no coordinate, and would overflow the integers of PAGE and Pillow.
_LARGEST_NUMBER = 1e9


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def namespace_prefix(element: Element) -> str:
    """The "{namespace}" with which the element's tag starts, or nothing."""
    return element.tag[: element.tag.rfind("}") + 1]


def clean(text: str) -> str:
    """Text for one line or word: NFC, trimmed and without line breaks."""
    if not text.isprintable():
        text = " ".join(part.strip() for part in text.replace("\ufeff", "").splitlines())
    return normalize("NFC", text.strip())


def enclosing(outlines: Iterable[Points]) -> Points:
    """The rectangle around some outlines, or no outline if they are all empty."""
    points = [point for outline in outlines for point in outline]
    return Box.around(points).corners if points else ()


def per_grapheme(text: str, confidences: Sequence[float]) -> tuple[float, ...]:
    """Confidences given by grapheme or by code point, as one a grapheme. Empty if they fit neither."""
    clusters = graphemes(text)
    if len(confidences) == len(clusters):
        return tuple(confidences)
    if len(confidences) != len(text):
        return ()
    remaining = iter(confidences)
    return tuple(min(next(remaining) for _ in cluster) for cluster in clusters)


class PageBuilder:
    """Collects one page. Readers pass it raw attribute values, and the ID of the element they are on."""

    def __init__(self, width: str | float | None, height: str | float | None) -> None:
        self._flagged: dict[str, list[str]] = {}
        self._ids: set[str] = set()
        self._counts: Counter[str] = Counter()
        size = [round(self.number(value, "page") or 0) for value in (width, height)]
        if min(size) <= 0:
            size = [0, 0]
        self.page = Page("", size[0], size[1])
        self._right, self._bottom = (extent or int(_LARGEST_NUMBER) for extent in size)

    def flag(self, code: str, element_id: str) -> None:
        self._flagged.setdefault(code, []).append(element_id)

    def claim_id(self, stated: str | None, prefix: str) -> str:
        """The stated ID if it is free, or else a new one."""
        if stated:
            if stated not in self._ids:
                self._ids.add(stated)
                return stated
            self.flag("duplicate-id", stated)
            prefix = f"{stated}_"
        while True:
            self._counts[prefix] += 1
            if (candidate := f"{prefix}{self._counts[prefix]}") not in self._ids:
                self._ids.add(candidate)
                return candidate

    def number(self, value: str | float | None, element_id: str) -> float | None:
        if value is None or value == "":
            return None
        try:
            # Exporters that follow a European locale write decimal commas.
            number = float(value.replace(",", ".") if isinstance(value, str) else value)
            if isfinite(number) and abs(number) < _LARGEST_NUMBER:
                return number
        except (ValueError, OverflowError):
            pass
        self.flag("bad-number", f"{element_id} ({str(value)[:20]!r})")
        return None

    def confidence(self, value: str | float | None, element_id: str, scale: float = 1) -> float | None:
        number = self.number(value, element_id)
        if number is None:
            return None
        if 0 <= number <= scale:
            return number / scale
        self.flag("bad-confidence", element_id)
        return None

    def confidences(self, values: Sequence[str], element_id: str, scale: float = 1) -> list[float]:
        """A word's character confidences, or none if any is unusable."""
        try:
            numbers = [number / scale for number in map(float, values) if 0 <= number <= scale]
        except ValueError:
            numbers = []
        if len(numbers) == len(values):
            return numbers
        self.flag("bad-confidence", element_id)
        return []

    def box(self, left: int, top: int, right: int, bottom: int, element_id: str) -> Points:
        if not (0 <= left <= right <= self._right and 0 <= top <= bottom <= self._bottom):
            return Box.around(self._clipped([left, right], [top, bottom], element_id)).corners
        return (left, top), (right, top), (right, bottom), (left, bottom)

    def whole_numbers(self, values: Sequence[str | float | None], element_id: str) -> list[int]:
        """All the values, rounded, or none if any is missing or malformed."""
        try:
            return [round(float(value)) for value in values]  # type: ignore[arg-type]
        except (TypeError, ValueError, OverflowError):
            numbers = [self.number(value, element_id) for value in values]
            whole = [round(number) for number in numbers if number is not None]
            return whole if len(whole) == len(values) else []

    def outline(self, points: str | None, element_id: str) -> Points:
        outline = self._points(points, element_id)
        if len(outline) > 2 and outline.count(outline[0]) < len(outline):
            return outline
        if len(outline) == 2 and outline[0] != outline[1]:
            self.flag("two-point-outline", element_id)
            return Box.around(outline).corners
        # PAGE demands coordinates, so writers that have none put zeros.
        if outline and outline[0] != (0, 0):
            self.flag("one-point-outline", element_id)
        return ()

    def baseline(self, points: str | None, element_id: str) -> Points:
        baseline = self._points(points, element_id)
        if baseline and baseline.count(baseline[0]) == len(baseline):
            self.flag("zero-length-baseline", element_id)
            return ()
        return baseline

    def finish(self) -> Page:
        self.page.notices += [summarise(code, ids) for code, ids in self._flagged.items()]
        return self.page

    def _points(self, points: str | None, element_id: str) -> Points:
        if not points:
            return ()
        values = points.replace(",", " ").split()
        try:
            numbers = list(map(int, values))
        except ValueError:
            numbers = self.whole_numbers([value.strip("()[]") for value in values], element_id)
        if len(numbers) % 2:
            self.flag("bad-number", f"{element_id} (an x without its y)")
            return ()
        xs, ys = numbers[::2], numbers[1::2]
        if numbers and (min(numbers) < 0 or max(xs) > self._right or max(ys) > self._bottom):
            return self._clipped(xs, ys, element_id)
        return tuple(zip(xs, ys, strict=True))

    def _clipped(self, xs: list[int], ys: list[int], element_id: str) -> Points:
        points = tuple(zip(xs, ys, strict=True))
        clipped = tuple((min(max(x, 0), self._right), min(max(y, 0), self._bottom)) for x, y in points)
        if clipped != points:
            self.flag("off-page", element_id)
        return clipped

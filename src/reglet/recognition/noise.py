"""Telling stains, ornaments and the facing page's edge from text."""

from collections.abc import Iterator
from statistics import median

from reglet.page import Box, Line, Notice, Page, Region

# A line is noise only if it is also this much less sure than is usual on its page: in a script or
# a typeface that the model reads badly, doubtful text is still the best there is.
_LEAST_CONFIDENCE = 0.62
_LEAST_DROP = 0.25
# In heights.
_LONGEST_SPECK = 8
_FEWEST_LINES_OF_A_PARAGRAPH = 3


def set_noise_aside(page: Page) -> None:
    """Empty the lines that hold no text. Each keeps its place, and a notice keeps what was read."""
    lines = [line for line in page.lines if line.text]
    longest = sorted(lines, key=lambda line: len(line.text))[len(lines) // 2 :]
    least = min(_LEAST_CONFIDENCE, median([line.confidence or 0 for line in longest] or [0]) - _LEAST_DROP)
    cut_off = {id(line) for line in _of_facing_page(lines, longest, page.width)}
    for region in page.regions:
        for line in region.lines:
            if not line.text:
                page.notices.append(Notice("unread-line", "A line was found, but no text in it.", line.id))
            elif id(line) in cut_off or _is_noise(line, region, least):
                doubt = "belongs to the facing page" if id(line) in cut_off else "is no text"
                message = f"A line probably {doubt} and was left empty. It read: {line.text}"
                page.notices.append(Notice("noise-line", message, line.id))
                line.text, line.words = "", []


def clear_specks(page: Page) -> None:
    """A page on which only scraps were found, and none was text, is empty. A notice counts them."""
    boxes = [Box.around(line.outline) for line in page.lines]
    if boxes and not page.text and all(box.width <= _LONGEST_SPECK * box.height for box in boxes):
        specks = {region.id for region in page.regions if region.lines}
        page.regions = [region for region in page.regions if region.id not in specks]
        page.order.members = [name for name in page.order.region_ids() if name not in specks]
        page.notices = [Notice("specks", f"Small marks without text were left out: {len(boxes)}.")]


def _is_noise(line: Line, region: Region, least: float) -> bool:
    return len(region.lines) < _FEWEST_LINES_OF_A_PARAGRAPH and (line.confidence or 0) < least


def _of_facing_page(lines: list[Line], longest: list[Line], width: int) -> Iterator[Line]:
    """Stubs at the scan's left or right edge, well apart from the page's own text."""
    if len(lines) < 8:
        return
    boxes = [Box.around(line.outline) for line in longest]
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    height, length = median(box.height for box in boxes), median(box.width for box in boxes)
    for line in lines:
        box = Box.around(line.outline)
        at_left = box.left < height / 2 and box.right < left - height
        at_right = box.right > width - height / 2 and box.left > right + height
        if (at_left or at_right) and box.width < length / 4:
            yield line

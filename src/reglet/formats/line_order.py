"""Ordering the lines of a PAGE region, which many files list in the order in which they were drawn."""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from reglet.page import Box, Line, Region

_SAMPLED_POINTS = 16


class _Placed(NamedTuple):
    line: Line
    box: Box
    middle: float


def plainly_descend(outlines: Iterable[str]) -> bool:
    """Whether a sample of their "x,y" points puts each outline at least half its height below the last."""
    try:
        samples = [
            sorted(int(point.partition(",")[2]) for point in points[:: len(points) // _SAMPLED_POINTS + 1])
            for points in map(str.split, outlines)
        ]
    except ValueError:
        return False
    return all(samples) and all(
        (lower[0] + lower[-1]) - (upper[0] + upper[-1]) > min(upper[-1] - upper[0], lower[-1] - lower[0])
        for upper, lower in pairwise(samples)
    )


def by_stated_text(lines: list[Line], stated_text: str) -> list[Line]:
    """The lines as their region's own text orders them, or none if it does not tell."""
    rows = [row.strip() for row in stated_text.splitlines() if row.strip()]
    texts = [line.text for line in lines]
    # Where the two agree, one was probably generated from the other, and proves nothing.
    if rows == texts or sorted(rows) != sorted(texts):
        return []
    waiting: defaultdict[str, deque[Line]] = defaultdict(deque)
    for line in lines:
        waiting[line.text].append(line)
    return [waiting[row].popleft() for row in rows]


def by_position(region: Region) -> list[Line]:
    lines = region.lines
    turned = abs(region.orientation) > 45 or abs(region.reading_orientation) > 45
    if turned or not all(line.outline for line in lines):
        return lines
    placed = [_place(line) for line in lines]
    if sum(item.box.height for item in placed) > sum(item.box.width for item in placed) * 2:
        return lines  # Vertical text.
    jumps = [index for index, pair in enumerate(pairwise(placed), 1) if _is_above(pair[1], pair[0])]
    if all(_starts_column(placed, index) for index in jumps):
        return lines
    rows: list[list[_Placed]] = []
    for item in sorted(placed, key=lambda item: item.middle):
        if rows and not _is_above(rows[-1][0], item) and _side_by_side(rows[-1][-1], item):
            rows[-1].append(item)
        else:
            rows.append([item])
    backwards = region.reading_direction == "right-to-left"
    return [item.line for row in rows for item in sorted(row, key=lambda i: i.box.left, reverse=backwards)]


def _place(line: Line) -> _Placed:
    """The middle is the centre of gravity, which a tall initial in the outline hardly moves."""
    box = Box.around(line.outline)
    area = moment = 0
    for (x1, y1), (x2, y2) in pairwise(line.outline + line.outline[:1]):
        area += x1 * y2 - x2 * y1
        moment += (x1 * y2 - x2 * y1) * (y1 + y2)
    is_sound = area and box.top <= moment / (3 * area) <= box.bottom
    return _Placed(line, box, moment / (3 * area) if is_sound else (box.top + box.bottom) / 2)


def _side_by_side(one: _Placed, other: _Placed) -> bool:
    shared = min(one.box.right, other.box.right) - max(one.box.left, other.box.left)
    return shared < min(one.box.width, other.box.width) / 2


def _is_above(upper: _Placed, lower: _Placed) -> bool:
    # Pieces of one printed line differ a little in height.
    slack = min(upper.box.height, lower.box.height) / 2 if _side_by_side(upper, lower) else 0
    return upper.middle + slack < lower.middle


def _starts_column(placed: list[_Placed], index: int) -> bool:
    """Whether the jump up to this line leads from one column of lines to another beside it."""
    before, after = placed[max(index - 2, 0) : index], placed[index : index + 2]
    return len(before) == len(after) == 2 and all(_side_by_side(a, b) for a in before for b in after)

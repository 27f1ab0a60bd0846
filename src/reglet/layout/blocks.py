"""Gathering lines into blocks: paragraphs, headings and notes."""

from collections import defaultdict
from collections.abc import Container

import numpy as np

from reglet.imaging.arrays import Floats
from reglet.layout.frame import Rows

# In bodies.
_WIDEST_PITCH = 4.2
_INDENT = 0.8


def marginal_lines(rows: Rows, marked: list[bool]) -> list[bool]:
    """Which of the lines that the network marked are notes: those much shorter than the text's lines."""
    lengths, is_marked = rows.right - rows.left, np.array(marked, bool)
    if is_marked.all():
        return [False] * len(marked)
    return list(is_marked & (lengths < 0.5 * np.quantile(lengths[~is_marked], 0.75)))


def gather_blocks(rows: Rows, marginal: list[bool], level_rules: Floats) -> list[list[int]]:
    """Each block's lines, from the top."""
    below = [_lines_below(rows, index, marginal) for index in range(len(rows))]
    above = defaultdict(list)
    for index, others in enumerate(below):
        for other in others:
            above[other].append(index)
    pairs = {
        index: others[0] for index, others in enumerate(below) if len(others) == 1 == len(above[others[0]])
    }
    pitches = [(rows.y[lower] - rows.y[upper]) / rows.body[upper] for upper, lower in pairs.items()]
    widest = 1.45 * float(np.median(pitches)) if pitches else 0.0
    following = {
        upper: lower
        for upper, lower in pairs.items()
        if _belong_together(rows, upper, lower, widest) and not _is_ruled(rows, upper, lower, level_rules)
    }
    blocks = []
    for first in sorted(set(range(len(rows))) - set(following.values())):
        block = [first]
        while block[-1] in following:
            block.append(following[block[-1]])
        blocks.append(block)
    return blocks


def _lines_below(rows: Rows, index: int, marginal: list[bool]) -> list[int]:
    """The lines of the next row that lie under this one."""
    body, y = rows.body[index], rows.y[index]
    near = rows.between(y + 0.6 * body, y + _WIDEST_PITCH * body)
    overlap = np.minimum(rows.right[near], rows.right[index]) - np.maximum(rows.left[near], rows.left[index])
    under = [other for other in near[overlap > 0.5 * body].tolist() if marginal[other] == marginal[index]]
    return [other for other in under if rows.y[other] < rows.y[under[0]] + 0.8 * body]


def _belong_together(rows: Rows, upper: int, lower: int, widest_pitch: float) -> bool:
    small, large = sorted((rows.body[upper], rows.body[lower]))
    return bool(large < 1.35 * small and rows.y[lower] - rows.y[upper] < widest_pitch * large)


def _is_ruled(rows: Rows, upper: int, lower: int, level_rules: Floats) -> bool:
    left, top, right, bottom = level_rules.T
    middle = (top + bottom) / 2
    between = (middle > rows.y[upper]) & (middle < rows.y[lower])
    return bool((between & (left < rows.right[upper]) & (right > rows.left[upper])).any())


def split_paragraphs(rows: Rows, block: list[int], with_capital: Container[int]) -> list[list[int]]:
    """A paragraph begins with a drop capital, or with one indented line that runs to the margin."""
    paragraphs = [block[:1]]
    margin = float(np.median(rows.right[block]))
    for before, line, after in zip(block, block[1:], [*block[2:], None], strict=False):
        body = rows.body[line]
        is_indented = _INDENT * body < rows.left[line] - rows.left[before] < 6 * body
        returns = after is None or rows.left[line] - rows.left[after] > _INDENT * body
        if line in with_capital or (is_indented and returns and abs(rows.right[line] - margin) < body):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs

"""The connected patches of a mask."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reglet.imaging.arrays import Indices, Pixels


class Patches(NamedTuple):
    """A mask's pixels, patch by patch. Patches, and the pixels of each, come in the order of reading."""

    rows: Indices
    columns: Indices
    #: Of both arrays, for each patch.
    parts: list[slice]


def find_patches(mask: Pixels, *, diagonal: bool = True) -> Patches:
    """`diagonal`: pixels that share only a corner are joined."""
    stride = mask.shape[1] + 1
    flat = np.zeros(len(mask) * stride + 1, bool)
    flat[1:].reshape(-1, stride)[:, :-1] = mask
    starts, ends = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2).T
    # Each run of pixels touches a range of runs in the row above.
    first = ends.searchsorted(starts - stride - diagonal, "right")
    counts = starts.searchsorted(ends - stride + diagonal) - first
    roots = _roots(len(starts), np.arange(len(starts)).repeat(counts), ranges(first, counts))
    order = roots.argsort(kind="stable")
    lengths = (ends - starts)[order]
    rows, columns = np.divmod(ranges(starts[order], lengths), stride)
    bounds = [0, *lengths.cumsum()[np.diff(roots[order], append=-1) != 0].tolist()]
    return Patches(rows, columns, [slice(*span) for span in pairwise(bounds)])


def without_holes(mask: Pixels) -> Pixels:
    rows, columns, (outside, *_) = find_patches(np.pad(mask, 1) == 0, diagonal=False)
    filled = np.ones(np.add(mask.shape, 2), np.uint8)
    filled[rows[outside], columns[outside]] = 0
    return filled[1:-1, 1:-1]


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """Many ranges of whole numbers, one after the other."""
    numbers: Indices = np.arange(lengths.sum()) + (starts + lengths - lengths.cumsum()).repeat(lengths)
    return numbers


def _roots(count: int, ones: Indices, others: Indices) -> Indices:
    """For each node, the lowest that these edges join it to."""
    roots = np.arange(count)
    while len(ones):
        np.minimum.at(roots, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        ones, others = roots[ones], roots[others]
        are_apart = ones != others
        ones, others = ones[are_apart], others[are_apart]
    return roots

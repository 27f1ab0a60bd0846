"""A picture made from a scan, and the way back to the scan's coordinates."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import chain, islice
from statistics import mode
from typing import Self

import numpy as np

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.resampling import Resampling, meshed, quarter_turned
from reglet.imaging.turning import turned
from reglet.page import Box, Line, Notice, Page, Points, Region, Word


@dataclass(frozen=True)
class Leaf:
    grey: Pixels
    #: The scan's width and height.
    source_size: tuple[int, int]
    #: Each takes points of a picture to the one that it was made from.
    steps: tuple[Callable[[Floats], Floats], ...] = ()
    #: Degrees by which it was turned clockwise.
    orientation: float = 0.0
    enlargement: float = 1.0
    #: The size of its type, if known.
    body: float | None = None
    notices: tuple[Notice, ...] = ()

    @classmethod
    def of(cls, grey: Pixels) -> Self:
        return cls(grey, (grey.shape[1], grey.shape[0]))

    @property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]

    def noting(self, code: str, message: str) -> Self:
        return replace(self, notices=(*self.notices, Notice(code, message)))

    def turning(self, degrees: float) -> tuple[Floats, tuple[int, int]]:
        """The affine matrix that turns the picture clockwise, and the size that then holds all of it."""
        last = np.subtract(self.size, 1)
        cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        matrix = np.array([[cosine, -sine, 0], [sine, cosine, 0]]).round(12)
        corners = np.array(Box(0, 0, *last).corners) @ matrix[:, :2].T
        matrix[:, 2] = -corners.min(axis=0)
        width, height = (np.ceil(np.ptp(corners, axis=0)) + 1).astype(int).tolist()
        return matrix, (width, height)

    def turned(self, degrees: float) -> Self:
        quarters = 90 * round(degrees / 90)
        if quarters and degrees != quarters:
            return self.turned(quarters).turned(degrees - quarters)
        matrix, size = self.turning(degrees)
        if degrees == quarters:
            grey = quarter_turned(self.grey, quarters)
        else:
            back = matrix[:, :2].T
            grey = turned(self.grey, np.column_stack((back, -back @ matrix[:, 2])), size, self._paper())
        leaf = self._then(grey, lambda points: (points - matrix[:, 2]) @ matrix[:, :2])
        return replace(leaf, orientation=self.orientation + degrees)

    def cropped(self, box: Box) -> Self:
        left, top = max(0, box.left), max(0, box.top)
        grey = np.ascontiguousarray(self.grey[top : box.bottom, left : box.right])
        return self._then(grey, lambda points: np.add(points, (left, top)))

    def enlarged(self, grey: Pixels) -> Self:
        """With this enlargement of its picture."""
        factor = grey.shape[1] / self.grey.shape[1]
        leaf = self._then(grey, lambda points: (points + 0.5) / factor - 0.5)
        return replace(leaf, enlargement=self.enlargement * factor, body=self.body and self.body * factor)

    def flattened(self, sag: Floats, cell: float) -> Self:
        """With each pixel taken from lower down by `sag`, a grid whose nodes lie `cell` apart."""

        def back(points: Floats) -> Floats:
            moved: Floats = points + np.outer(_interpolated(sag, points / cell), (0, 1))
            return moved

        columns, rows = ([*range(0, side, max(1, round(cell))), side] for side in self.size)
        nodes = np.dstack(np.meshgrid(columns, rows)) - 0.5
        sources = back(nodes.reshape(-1, 2)).reshape(nodes.shape) + 0.5
        grey = meshed(self.grey, columns, rows, sources, self._paper(), Resampling.BICUBIC)
        return self._then(grey, back)

    def to_source(self, points: Floats) -> Floats:
        for step in reversed(self.steps):
            points = step(points)
        return np.clip(points, 0, np.subtract(self.source_size, 1))

    def turned_with(self, regions: Sequence[Region], degrees: float) -> Self:
        """Turn the picture, and move its regions along."""
        if not degrees:
            return self
        matrix = self.turning(degrees)[0]
        move_regions(regions, lambda points: points @ matrix[:, :2].T + matrix[:, 2])
        return self.turned(degrees)

    def move_to_source(self, regions: Sequence[Region]) -> None:
        """Move regions that were found on this picture to the scan."""
        if self.steps:
            move_regions(regions, self.to_source)
        for region in regions if self.orientation else ():
            region.orientation = round(180 - (180 - region.orientation - self.orientation) % 360, 1)

    def _paper(self) -> int:
        return int(np.median(self.grey[::16, ::16]))

    def _then(self, grey: Pixels, back: Callable[[Floats], Floats]) -> Self:
        return replace(self, grey=grey, steps=(*self.steps, back))


def _interpolated(grid: Floats, points: Floats) -> Floats:
    """Bilinear, with the grid's edge going on beyond it."""
    places = points.clip(0, np.subtract(grid.shape[::-1], 1))
    (xs, ys), (across, down) = places.astype(np.intp).T, (places % 1).T
    padded = np.pad(grid, (0, 1), "edge")
    upper, lower = (padded[row, xs] * (1 - across) + padded[row, xs + 1] * across for row in (ys, ys + 1))
    values: Floats = upper * (1 - down) + lower * down
    return values


def turn_of(region: Region) -> int:
    """The degrees by which to turn the scan to read a region. Lines are followed along a small skew."""
    degrees = region.orientation + region.reading_orientation
    quarter = 90 * round(degrees / 90)
    return 180 - (180 - (quarter if abs(degrees - quarter) < 4 else 2 * round(degrees / 2))) % 360


def upright(page: Page, grey: Pixels) -> tuple[Page, Pixels]:
    """A page and its scan, turned as most of its lines are read. The arguments are not changed."""
    turns = [turn_of(region) for region in page.regions for _ in region.lines]
    if not (turn := mode(turns or [0])):
        return page, grey
    page = deepcopy(page)
    leaf = Leaf.of(grey).turned_with(page.regions, turn)
    page.width, page.height = leaf.size
    return page, leaf.grey


def move_regions(regions: Sequence[Region], move: Callable[[Floats], Floats]) -> None:
    lines = [line for region in regions for line in region.lines]
    outlined: list[Region | Line | Word] = [
        *regions,
        *lines,
        *(word for line in lines for word in line.words),
    ]
    shapes = [element.outline for element in outlined] + [line.baseline for line in lines]
    if not any(shapes):
        return
    xs, ys = np.rint(move(np.array(list(chain(*shapes)), float))).astype(int).T.tolist()
    points = zip(xs, ys, strict=True)
    moved: list[Points] = [tuple(islice(points, len(shape))) for shape in shapes]
    for element, outline in zip(outlined, moved, strict=False):
        element.outline = outline
    for line, baseline in zip(lines, moved[len(outlined) :], strict=True):
        line.baseline = baseline

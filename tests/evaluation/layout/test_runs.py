import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.errors import InputError
from reglet.evaluation.layout import runs
from reglet.evaluation.layout.runs import Canvas, intersect

WIDTH, HEIGHT = 128, 24
# Anything goes: crossings, repeated points, fewer than three points, points off the page.
outlines = st.lists(st.lists(st.tuples(st.integers(-9, 140), st.integers(-9, 33)), max_size=7), max_size=5)


def rasterise(canvas, polygons):
    points = np.array([point for polygon in polygons for point in polygon], float).reshape(-1, 2)
    return canvas.rasterise(points, [len(polygon) for polygon in polygons])


def masks(canvas, found, owners):
    painted = np.zeros((owners, canvas.size), int)
    for owner, start, end in zip(*found, strict=True):
        painted[owner, start:end] += 1
    return painted.reshape(owners, canvas.height, canvas.stride)[:, :, : canvas.width]


@given(outlines)
def test_pixels_are_those_whose_centre_has_a_winding_number(polygons):
    canvas = Canvas(WIDTH, HEIGHT)
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    for polygon, painted in zip(
        polygons, masks(canvas, rasterise(canvas, polygons), len(polygons)), strict=True
    ):
        winding, on_edge = np.zeros((HEIGHT, WIDTH), int), np.zeros((HEIGHT, WIDTH), bool)
        for (x0, y0), (x1, y1) in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
            winding += ((y0 < y) & (y < y1) & (side > 0)).astype(int) - ((y1 < y) & (y < y0) & (side < 0))
            on_edge |= (side == 0) & ((y0 < y) != (y1 < y))
        assert (painted == (winding != 0))[~on_edge].all()


@given(outlines, outlines)
def test_ink_in_overlaps_and_unions_matches_a_count_of_pixels(first, second):
    canvas = Canvas(WIDTH, HEIGHT)
    grey = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH), np.uint8)
    canvas.use_ink(grey, 100)
    a, b = rasterise(canvas, first), rasterise(canvas, second)
    a_masks, b_masks = masks(canvas, a, len(first)) * (grey <= 100), masks(canvas, b, len(second))
    shared = canvas.measure(intersect(a, b, len(second)), len(first) * len(second))
    assert shared.tolist() == np.einsum("iyx,jyx->ij", a_masks, b_masks).ravel().tolist()
    assert canvas.measure(canvas.unite(a._replace(owner=a.owner * 0)), 1) == a_masks.any(axis=0).sum()


def test_triangles_that_share_an_edge_share_no_pixel():
    canvas = Canvas(WIDTH, HEIGHT)
    halves = rasterise(canvas, [[(0, 0), (21, 0), (21, 21)], [(0, 0), (21, 21), (0, 21)]])
    assert (masks(canvas, halves, 2).sum(axis=0)[:21, :21] == 1).all()


def test_batches_change_nothing(monkeypatch):
    polygons = [[], *([(n, 0), (n + 30, 5), (n, 20)] for n in range(30)), []]
    whole = rasterise(Canvas(WIDTH, HEIGHT), polygons)
    monkeypatch.setattr(runs, "_CROSSINGS_PER_BATCH", 30)
    assert np.array_equal(rasterise(Canvas(WIDTH, HEIGHT), polygons), whole)


def test_absurd_input_is_refused():
    with pytest.raises(InputError, match="limit of"):
        Canvas(10, 10**12)
    canvas = Canvas(1000, 1000)
    whole_page = [(0, 0), (1000, 0), (1000, 1000), (0, 1000)]
    with pytest.raises(InputError, match="limit of"):
        rasterise(canvas, [whole_page] * 10_001)
    stack = rasterise(canvas, [whole_page] * 101)
    with pytest.raises(InputError, match="limit of"):
        intersect(stack, stack, 101)

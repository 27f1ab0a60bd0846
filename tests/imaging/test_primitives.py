"""The pixel routines of the base install, held against OpenCV's."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reglet.imaging import filters
from reglet.imaging.ink import otsu_threshold, to_ink
from reglet.imaging.leaf import Leaf
from reglet.imaging.patches import find_patches, without_holes
from reglet.imaging.polygons import area_of, axis_of, convex_outline
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import StripFrame, StripShape, Track

quick = settings(max_examples=40, derandomize=True, deadline=None)
SIDES = st.integers(1, 40)
ODD = st.integers(0, 9).map(lambda half: 2 * half + 1)
NOISE = st.builds(
    lambda seed, *shape: np.random.default_rng(seed).integers(0, 256, shape, np.uint8),
    st.integers(0, 99),
    SIDES,
    SIDES,
)
SMOOTH = cv2.resize(np.random.default_rng(0).integers(0, 256, (40, 90), np.uint8), (900, 400))


@quick
@given(NOISE, ODD, ODD)
def test_morphology(grey, height, width):
    kernel = np.ones((height, width), np.uint8)
    assert (filters.closed(grey, kernel.shape) == cv2.morphologyEx(grey, cv2.MORPH_CLOSE, kernel)).all()
    assert (filters.opened(grey, kernel.shape) == cv2.morphologyEx(grey, cv2.MORPH_OPEN, kernel)).all()


@quick
@given(NOISE, ODD, st.floats(0.5, 4), st.floats(0.5, 4))
def test_blurs(grey, side, down, across):
    values = grey.astype(np.float32)
    sums = cv2.boxFilter(values, -1, (side, side), normalize=False)
    assert filters.window_sums(values, side) == pytest.approx(sums)
    blurred = cv2.GaussianBlur(values, (0, 0), across, sigmaY=down)
    assert filters.gaussian(values, (down, across)) == pytest.approx(blurred, abs=0.5)


@quick
@given(NOISE, st.integers(0, 256), st.booleans())
def test_patches(grey, threshold, diagonal):
    mask = (grey >= threshold).view(np.uint8)
    count, labels = cv2.connectedComponents(mask, connectivity=8 if diagonal else 4)
    rows, columns, parts = find_patches(mask, diagonal=diagonal)
    found = [np.column_stack((rows[part], columns[part])).tolist() for part in parts]
    assert found == sorted(np.argwhere(labels == label).tolist() for label in range(1, count))
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    assert (without_holes(mask) == cv2.drawContours(mask * 0, outlines, -1, 1, cv2.FILLED)).all()


@quick
@given(st.integers(0, 999))
def test_polygons(seed):
    points = np.random.default_rng(seed).uniform(1000, 1300, (9, 2)).astype(np.float32)
    hull = convex_outline(points)
    assert {*map(tuple, hull)} == {*map(tuple, cv2.convexHull(points)[:, 0])}
    moments = cv2.moments(hull.astype(np.float32))
    area, x, y, spread, covariance = (moments[name] for name in ("m00", "m10", "m01", "mu20", "mu11"))
    assert (area_of(hull), *axis_of(hull)) == pytest.approx((area, x / area, y / area, covariance / spread))


@quick
@given(NOISE)
def test_levels(grey):
    assert otsu_threshold(grey) == cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[0]
    assert to_ink(grey.T, (30, 200)) == pytest.approx(((200.0 - grey.T) * 1.5).clip(0, 255), abs=0.51)


@pytest.mark.parametrize("degrees", [0.2, -3, 44, -45, 100, -172])
def test_turning(degrees):
    leaf = Leaf.of(SMOOTH)
    matrix, size = leaf.turning(degrees)
    turned = leaf.turned(degrees).grey
    expected = cv2.warpAffine(SMOOTH, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(int(turned[0, 0]),))
    assert cv2.absdiff(turned, expected).mean() < 0.7


@pytest.mark.parametrize("ys", [[200, 200], [200, 205], [150, 260], [200, 190, 215, 205]])
@pytest.mark.parametrize("body", [11, 27, 40])
def test_a_strip_shows_the_places_that_its_frame_names(ys, body):
    track = Track(np.linspace(100, 800, len(ys)), np.array(ys, float), body)
    frame = StripFrame(track, StripShape(40, 18, 21, 12))
    columns, rows = np.arange(0.5, frame.width, dtype="f"), np.arange(0.5, 40, dtype="f")[:, None]
    xs, ys = frame.to_source(columns, rows)
    difference = cv2.absdiff(frame.cut(Pyramid(SMOOTH)), cv2.remap(SMOOTH, xs - 0.5, ys - 0.5, 1))
    assert difference[:, 12:-12].mean() < 1.5


@pytest.mark.parametrize("ys", [[5, 5], [2, 8], [5, 3, 6]])
def test_beyond_the_scan_lies_the_lines_own_paper(ys):
    grey = np.full((10, 200), 180, np.uint8)
    grey[:, 50:60] = 0
    track = Track(np.linspace(0, 200, len(ys)), np.array(ys, float), 18)
    strip = StripFrame(track, StripShape(40, 18, 21, 12)).cut(Pyramid(grey))
    assert (strip[:8] == 180).all() and (strip[:, :8] == 180).all() and strip.min() == 0

"""Finding the text in a picture of one line, however loosely or crookedly it was cropped."""

from functools import cache

import numpy as np

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.ink import ink_and_paper, to_ink
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import StripFrame, StripShape, Track

_ROWS = 48
_BLOCKS = 8
_FAINTEST_STROKE = 70
_ROW = np.arange(0.5, _ROWS)
_CENTRALITY = np.exp(-0.5 * ((_ROW - _ROWS / 2) / (0.3 * _ROWS)) ** 2)
# Rises over the whole width, in rows, smallest first so that ties go to the level line.
_RISES = np.array(sorted(range(-30, 31, 2), key=abs))
_SHIFTS = np.rint(_RISES[:, None] * ((np.arange(_BLOCKS) + 0.5) / _BLOCKS - 0.5)).astype(int)
_SHEARED = ((_ROWS + _SHIFTS[:, :, None] + np.arange(_ROWS)) * _BLOCKS) + np.arange(_BLOCKS)[:, None]
_ALL_BLOCKS, _SMOOTHING = np.ones(_BLOCKS, np.float32), np.full(7, 1 / 7)


def find_track(pyramid: Pyramid, levels: tuple[int, int]) -> Track:
    """The straight track through the main line of the picture."""
    image, _ = pyramid.level(_ROWS / pyramid.height)
    ink = to_ink(image, levels, _FAINTEST_STROKE)
    if ink.shape[1] < 2:
        return _default_track(pyramid)
    # Upright strokes mark letters; rules and shadows have none.
    flat, strokes = ink.ravel(), np.zeros(ink.shape, np.uint8)
    np.subtract(np.maximum(flat[1:], flat[:-1]), np.minimum(flat[1:], flat[:-1]), out=strokes.ravel()[:-1])
    blocks = np.zeros((3 * _ROWS, _BLOCKS), np.float32)
    blocks[_ROWS : 2 * _ROWS] = _to_rows(len(ink)) @ _column_sums(strokes[:, :-1])
    aspect = pyramid.width / pyramid.height
    plausible = 1 if aspect < 4 else 1 + 2 * min(15, int(aspect * 0.8))
    profiles = _ALL_BLOCKS @ blocks.take(_SHEARED[:plausible], mode="clip")
    energies = np.vecdot(profiles, profiles)
    if not energies[best := int(energies.argmax())]:
        return _default_track(pyramid)
    centre, body = _band(profiles[best])
    unit = pyramid.height / _ROWS
    rise = int(_RISES[best]) / 2
    ys = np.array([(centre - rise) * unit, (centre + rise) * unit])
    return Track(np.array([0.0, pyramid.width]), ys, max(body, 0.2 * _ROWS) * unit)


def cut_line_image(grey: Pixels, shape: StripShape) -> tuple[Pixels, StripFrame]:
    """The picture's line as a strip of ink, and where the strip lies."""
    pyramid, levels = Pyramid(grey), ink_and_paper(grey)
    frame = StripFrame(find_track(pyramid, levels), shape)
    return to_ink(frame.cut(pyramid, paper=levels[1]), levels), frame


def _column_sums(strokes: Pixels) -> Floats:
    starts = np.arange(_BLOCKS) * strokes.shape[1] // _BLOCKS
    sums: Floats = np.add.reduceat(strokes.astype(np.int32), starts, 1, np.int32).astype(np.float32)
    return sums


@cache
def _to_rows(height: int) -> Floats:
    """The matrix that interpolates so many rows to `_ROWS`."""
    places = (_ROW * height / _ROWS - 0.5).clip(0, height - 1)
    shares: Floats = (1 - abs(places[:, None] - np.arange(height))).clip(0).astype(np.float32)
    return shares


def _default_track(pyramid: Pyramid) -> Track:
    return Track(np.array([0.0, pyramid.width]), np.full(2, pyramid.height / 2), 0.6 * pyramid.height)


def _band(profile: Floats) -> tuple[float, float]:
    """Centre and equivalent width of the profile's central hump."""
    smooth = np.correlate(profile, _SMOOTHING, "same")
    peak = int((smooth * _CENTRALITY).argmax())
    low = (smooth < 0.45 * smooth[peak]).nonzero()[0]
    split = int(low.searchsorted(peak))
    top = int(low[split - 1]) + 1 if split else 0
    bottom = int(low[split]) if split < len(low) else _ROWS
    # Ascenders and descenders count, the neighbouring lines do not.
    reach = round(0.45 * (bottom - top))
    window = slice(max(0, top - reach), bottom + reach)
    hump = profile[window]
    energy = float(hump @ hump) + 1e-9
    return float(hump**2 @ _ROW[window]) / energy, float(hump.sum()) ** 2 / energy

"""Evening out paper and light, and telling ink from paper."""

import numpy as np

from reglet.imaging.arrays import Pixels
from reglet.imaging.filters import closed, softened, window_sums
from reglet.imaging.ink import levels_at, to_ink
from reglet.imaging.resampling import halved, sampled

# The paper is estimated on cells of about a body, and no stroke is as wide as this many.
_WIDEST_STROKE = 5
# Anything darker than this share of the usual paper is a picture or a border, and is not lit up further.
_DARKEST_PAPER = 0.4
_LEAST_CONTRAST = 80
# A page is worked on in bands of rows, which stay in the cache.
_BAND = 256


def normalised(grey: Pixels, body: float) -> Pixels:
    """The page with white paper throughout and black ink. `body` is the size of its type."""
    cell = 2 * max(1, round(body / 2))
    if min(grey.shape) <= cell // 2:
        return grey
    # Means of four pixels, as single bright ones are noise.
    brightest = halved(grey)
    for _ in grey.shape:
        brightest = np.array([rows.max(axis=0) for rows in _bands(brightest, cell // 2)]).T.copy()
    # Padded, or a shadow at the picture's edge would be closed like a stroke.
    padded = closed(np.pad(brightest, _WIDEST_STROKE, "edge"), (_WIDEST_STROKE, _WIDEST_STROKE))
    paper = padded[_WIDEST_STROKE:-_WIDEST_STROKE, _WIDEST_STROKE:-_WIDEST_STROKE]
    paper = np.maximum(softened(paper), max(1, int(_DARKEST_PAPER * np.quantile(paper, 0.75))))
    ys, xs = (np.arange(0.5, side) / cell for side in grey.shape)
    even = np.vstack(
        [
            np.minimum(rows * np.float32(255) / sampled(paper, xs, places) + 0.5, 255).astype(np.uint8)
            for rows, places in zip(_bands(grey, _BAND), _bands(ys, _BAND), strict=True)
        ]
    )
    ink, light = levels_at(even[::3, ::3], 0.005, 0.6)
    light = max(light, 225)
    return ~to_ink(even, (min(ink, light - _LEAST_CONTRAST), light))


def binarised(grey: Pixels, window: int, k: float = 0.2) -> Pixels:
    """Black and white by Sauvola's local threshold. A larger `k` leaves less ink."""
    side, reach = window | 1, window // 2
    white = np.empty(grey.shape, np.uint8)
    step = max(_BAND, 4 * side)
    for top in range(0, len(grey), step):
        first = max(0, top - reach)
        seen = grey[first : top + step + reach].astype(np.float32)
        mean, square = (window_sums(part, side)[top - first :][:step] / side**2 for part in (seen, seen**2))
        deviation = np.sqrt(np.maximum(square - mean**2, 0))
        white[top : top + step] = grey[top : top + step] > mean * (1 - k + k / 128 * deviation)
    white *= 255
    return white


def _bands(picture: Pixels, height: int) -> list[Pixels]:
    return [picture[top : top + height] for top in range(0, len(picture), height)]

"""Random changes that make one line stand for many scans of it."""

import random

import cv2
import numpy as np

from reglet.imaging.arrays import Pixels
from reglet.recognition.strips import FRAME_WIDTH, STRIP
from reglet.training.samples import STORED, LineSample

_SCALE = STRIP.body / STORED.body
_GRAIN = np.random.default_rng(0).standard_normal((256, 4096), np.float32)
_GRAINS = [cv2.GaussianBlur(_GRAIN, (0, 0), size) * 3.5 * size for size in (0.5, 1.0, 6.0)]


def natural_width(sample: LineSample) -> float:
    # CTC needs a frame for each character and one between twins.
    return max(sample.width * _SCALE, 1.25 * FRAME_WIDTH * len(sample.text))


def holds_its_text(sample: LineSample) -> bool:
    """Narrow type is stretched to give each character a frame, but no type is as narrow as this."""
    return natural_width(sample) < 1.5 * sample.width * _SCALE


def plain(sample: LineSample, width: int | None = None) -> Pixels:
    """The strip that the recogniser would be given, filled up to `width` with paper."""
    return _warp(sample.strip, width or round(sample.width * _SCALE), _SCALE, _SCALE)


def augmented(sample: LineSample, width: int, stretch: float, rng: random.Random) -> Pixels:
    """A changed strip of the given width, with the line stretched lengthways by about `stretch`."""
    strip = sample.strip
    if sample.isolated and rng.random() < 0.4:
        strip = _with_neighbours(strip, rng)
    elif not sample.isolated and rng.random() < 0.25:
        strip = _cropped_closely(strip, rng)
    if rng.random() < 0.2:
        strip = _respaced(strip, rng)
    if rng.random() < 0.3:
        strip = _damaged(strip, rng)
    left, right = rng.randint(0, 12), rng.randint(0, 12)
    strip = strip[:, left : strip.shape[1] - right]
    along = min(
        natural_width(sample) / sample.width * stretch * rng.uniform(0.97, 1.03), width / strip.shape[1]
    )
    down = _SCALE * stretch**0.6 * rng.lognormvariate(0, 0.06)
    shear = rng.gauss(0, 0.05 if rng.random() < 0.9 else 0.15)
    indent = rng.uniform(0, width - along * strip.shape[1]) if rng.random() < 0.5 else 0.0
    rise, shift = rng.gauss(0, 1.5), rng.gauss(0, 1.0)
    return _worn(_warp(strip, width, along, down, shear, rise / width, (indent, shift - rise / 2)), rng)


def _warp(
    strip: Pixels,
    width: int,
    along: float,
    down: float,
    shear: float = 0.0,
    slope: float = 0.0,
    offset: tuple[float, float] = (0.0, 0.0),
) -> Pixels:
    centre = STORED.centre - 0.5
    matrix = np.array(
        [
            [along, shear * down, offset[0] - shear * down * centre],
            [slope * along, down, STRIP.centre - 0.5 + offset[1] - down * centre],
        ]
    )
    return cv2.warpAffine(strip, matrix, (width, STRIP.height))


def _with_neighbours(strip: Pixels, rng: random.Random) -> Pixels:
    """The line between shifted copies of itself, as it would stand on a page."""
    pitch = round(STORED.body * rng.uniform(1.45, 2.1))
    result = strip.copy()
    for target, source in ((np.s_[:-pitch], np.s_[pitch:]), (np.s_[pitch:], np.s_[:-pitch])):
        if rng.random() < 0.85:
            neighbour = np.roll(strip[source], rng.randrange(strip.shape[1]), axis=1)
            np.maximum(result[target], neighbour, out=result[target])
    return result


def _cropped_closely(strip: Pixels, rng: random.Random) -> Pixels:
    strip[: round(STORED.centre - STORED.body * rng.uniform(0.85, 1.2))] = 0
    strip[round(STORED.centre + STORED.body * rng.uniform(0.75, 1.1)) :] = 0
    return strip


def _respaced(strip: Pixels, rng: random.Random) -> Pixels:
    """The line set more tightly: all its gaps shrink alike, so spaces stay the wider ones."""
    inked = (
        strip[round(STORED.centre - 0.6 * STORED.body) : round(STORED.centre + 0.6 * STORED.body)].max(axis=0)
        > 110
    )
    inked[:20] = inked[-20:] = True
    kept = np.floor(np.cumsum(np.where(inked, 1, rng.uniform(0.4, 0.8))))
    return np.ascontiguousarray(strip[:, np.diff(kept, prepend=0) > 0])


def _damaged(strip: Pixels, rng: random.Random) -> Pixels:
    """Parts of letters fail to print, or fill with ink, so that the rest of the word has to tell them."""
    for _ in range(rng.randint(1, 1 + strip.shape[1] // 120)):
        x, y = rng.randrange(strip.shape[1]), round(rng.gauss(STORED.centre, 0.35 * STORED.body))
        patch = strip[max(0, y - rng.randint(2, 6)) : y + rng.randint(2, 6), x : x + rng.randint(4, 12)]
        if patch.size and rng.random() < 0.3:
            patch[:] = cv2.dilate(patch, np.ones((3, 3), np.uint8))
        else:
            patch[:] = patch * rng.uniform(0, 0.35)
    return strip


def _grain(kind: int, width: int, rng: random.Random) -> Pixels:
    top = rng.randrange(len(_GRAIN) - STRIP.height)
    columns = np.arange(width) + rng.randrange(_GRAIN.shape[1])
    return _GRAINS[kind][top : top + STRIP.height].take(columns, axis=1, mode="wrap")


def _worn(strip: Pixels, rng: random.Random) -> Pixels:
    if rng.random() < 0.15:
        return strip
    width = strip.shape[1]
    if rng.random() < 0.3:
        bend = rng.uniform(0.3, 0.9)
        xs = np.arange(width, dtype=np.float32) + bend * _grain(2, width, rng)
        ys = np.arange(STRIP.height, dtype=np.float32)[:, None] + bend * _grain(2, width, rng)
        strip = cv2.remap(strip, xs, ys, cv2.INTER_LINEAR)
    ink: Pixels = strip.astype(np.float32) / 255
    if rng.random() < 0.2:
        reduced = rng.uniform(0.33, 0.85)
        small = cv2.resize(ink, None, fx=reduced, fy=reduced, interpolation=cv2.INTER_AREA)
        ink = cv2.resize(small, (width, STRIP.height))
    elif rng.random() < 0.4:
        ink = cv2.GaussianBlur(ink, (5, 5), rng.uniform(0.4, 1.0))
    if rng.random() < 0.4:
        ink *= 1 + rng.uniform(0, 0.18) * _grain(2, width, rng) + rng.uniform(0, 0.16) * _grain(1, width, rng)
    threshold = rng.uniform(0.3, 0.6)
    if rng.random() < 0.22:
        shift = rng.randrange(STRIP.height), rng.randrange(width)
        verso = cv2.blur(np.roll(ink[:, ::-1], shift, axis=(0, 1)), (rng.randint(1, 3),) * 2)
        strength = rng.uniform(0.15, 0.55)
        verso *= strength * (1 + rng.uniform(0, 0.25) * (_grain(1, width, rng) + _grain(2, width, rng)))
        ink, threshold = ink + verso * (1 - ink), max(threshold, strength)
    if rng.random() < 0.5:
        ink += rng.uniform(0, 0.08) * _grain(rng.randrange(3), width, rng)
    if rng.random() < 0.3:
        ink = (ink - threshold) * rng.uniform(1.5, 4) + 0.5
    gamma = rng.lognormvariate(0, 0.25)
    tones = (np.linspace(0, 1, 256) ** gamma * 255).astype(np.uint8)
    worn = cv2.LUT(cv2.convertScaleAbs(np.maximum(ink, 0), alpha=255 * rng.uniform(0.9, 1.15)), tones)
    if rng.random() < 0.15:
        for _ in range(1 + width // 150):
            spot = rng.randrange(width), rng.randrange(STRIP.height)
            cv2.circle(worn, spot, rng.choice((0, 0, 1)), (rng.randint(120, 255),), -1, cv2.LINE_AA)
    return worn

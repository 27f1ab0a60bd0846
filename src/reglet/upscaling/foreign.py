"""Any ONNX upscaler, such as Waifu2x. A test picture finds out the conventions that its file omits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from reglet.archive import sha256_of
from reglet.errors import ModelError
from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.resampling import Resampling, resized
from reglet.inference import open_session
from reglet.upscaling.tiles import FACTOR, Upscaler, bicubic, interpolated

_ADVICE = "Give an ONNX model that takes one picture and returns it enlarged."
_TYPES = {"float": np.float32, "float16": np.float16, "double": np.float64, "uint8": np.uint8}
_CHANNELS = (3, 1)
# The side that a model of free size is given. It suits Waifu2x's U-Nets and transformers, which refuse many.
_FREE_SIDE = 256
_LONGEST_SIDE = 4096
_LARGEST_FACTOR = 8
# A model that crops nothing has padded its input, which spoils the edges.
_CONTEXT = 16
# How far an enlargement may be from interpolation, in grey levels on average.
_TOLERANCE = 16


class _Tones(NamedTuple):
    black: float
    white: float


_TONES = (_Tones(0, 1), _Tones(-1, 1), _Tones(0, 255))


@dataclass(frozen=True)
class _Model:
    """A network, and one guess at how it takes and gives pictures."""

    path: Path
    session: Any
    #: Batch, channels, height, width.
    shape: tuple[int, ...]
    channels_last: bool
    dtype: type
    takes: _Tones

    def __call__(self, grey: Pixels) -> Floats:
        black, white = self.takes
        batch = np.broadcast_to(np.float32(black) + grey * np.float32(white - black) / 255, self.shape)
        batch = np.ascontiguousarray(batch.transpose(0, 2, 3, 1) if self.channels_last else batch, self.dtype)
        try:
            output = self.session.run(None, {self.session.get_inputs()[0].name: batch})[0]
            output = np.asarray(output, np.float32)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            cause = f"fails on a picture of shape {batch.shape} ({str(error).strip()})"
            raise ModelError(cause, self.path, _ADVICE) from error
        picture = output[0] if output.ndim == 4 else output
        if picture.ndim != 3 or min(picture.shape) not in _CHANNELS or sorted(picture.shape)[1] < 4:
            raise ModelError(f"returns an array of shape {output.shape}, not a picture", self.path, _ADVICE)
        mean: Floats = np.nan_to_num(picture.mean(axis=int(np.argmin(picture.shape))))
        return mean


class _Answer(NamedTuple):
    """How a model's output lies on its input."""

    factor: int
    #: What it lacks above and on the left, in its own pixels.
    crop: tuple[int, int]
    tones: _Tones


def foreign_upscaler(path: Path) -> Upscaler:
    failures = []
    for model in _guesses(path):
        try:
            return _tiled(model, _probe(model))
        except ModelError as error:
            failures.append(error)
    raise failures[0]


def _guesses(path: Path) -> Iterator[_Model]:
    session = open_session(path, path)
    inputs = session.get_inputs()
    if len(inputs) != 1:
        raise ModelError(f"takes {len(inputs)} inputs", path, _ADVICE)
    stated, dtype = inputs[0].shape or [None] * 4, _TYPES.get(inputs[0].type[len("tensor(") : -1])
    sizes = [size if isinstance(size, int) and size > 0 else 0 for size in stated]
    unfit = ModelError(f"takes a {inputs[0].type} of shape {stated}, not a picture", path, _ADVICE)
    if len(sizes) != 4 or not dtype:
        raise unfit
    if math.prod(max(1, size) for size in sizes) > 3 * _LONGEST_SIDE**2:
        raise ModelError(
            f"takes pictures of shape {stated}", path, "Export it for smaller tiles or any size."
        )
    layouts = []
    for channels_last, channels in product((False, True), _CHANNELS):
        batch, own, *sides = (sizes[axis] for axis in ((0, 3, 1, 2) if channels_last else range(4)))
        if own in (0, channels) and not {*sides} & {*_CHANNELS}:
            layouts.append(((batch or 1, channels, *(side or _FREE_SIDE for side in sides)), channels_last))
    if not layouts:
        raise unfit
    for tones, (shape, channels_last) in product(_TONES[-1:] if dtype is np.uint8 else _TONES, layouts):
        yield _Model(path, session, shape, channels_last, dtype, tones)


def _probe(model: _Model) -> _Answer:
    """The factor and tones under which the model's output is most like its input.

    Sizes alone do not tell: four times with a wide crop may be as large as three times without.
    """
    shape = model.shape[2:]
    blots = np.random.default_rng(0).choice(np.array([40, 215], np.uint8), [side // 5 + 1 for side in shape])
    picture = resized(blots, (shape[1], shape[0]), Resampling.BILINEAR)
    output, errors = model(picture), {}
    for factor in range(1, _LARGEST_FACTOR + 1):
        top, left = ((factor * side - got) // 2 for side, got in zip(shape, output.shape, strict=True))
        if min(top, left) >= 0 and factor * shape[0] < 8 * output.shape[0]:
            expected = interpolated(picture, factor=factor)[top:, left:][: output.shape[0], : output.shape[1]]
            for tones in _TONES:
                difference = _grey(output, tones).astype(np.int16) - expected
                errors[_Answer(factor, (top, left), tones)] = abs(difference).mean()
    if min(errors.values(), default=math.inf) > _TOLERANCE:
        cause = f"turns {shape[1]} x {shape[0]} pixels into {output.shape[1]} x {output.shape[0]}"
        raise ModelError(f"{cause} that do not show the same picture", model.path, _ADVICE)
    return min(errors, key=errors.__getitem__)


def _tiled(model: _Model, answer: _Answer) -> Upscaler:
    # A model that keeps the size, as SRCNN does, expects its input enlarged already.
    factor, beforehand = (FACTOR, FACTOR) if answer.factor == 1 else (answer.factor, 1)
    height, width = model.shape[2:]
    margin = math.ceil(max(answer.crop) / factor) + 2
    if not any(answer.crop):
        margin = min(_CONTEXT, min(height, width) // beforehand // 6)
    tile = height // beforehand - 2 * margin, width // beforehand - 2 * margin
    if min(tile) < 1:
        raise ModelError("crops nearly all of its input", model.path, "Export it for larger tiles.")
    top, left = (factor * margin - crop for crop in answer.crop)

    def enlarge_tile(grey: Pixels) -> Pixels:
        if beforehand > 1:
            grey = np.pad(bicubic(grey), ((0, height % FACTOR), (0, width % FACTOR)), "edge")
        return _grey(model(grey)[top : top + factor * tile[0], left : left + factor * tile[1]], answer.tones)

    return Upscaler(enlarge_tile, margin, factor, tile, grid=tile, sha256=sha256_of(model.path))


def _grey(output: Floats, tones: _Tones) -> Pixels:
    grey: Pixels = np.rint((output.clip(*tones) - tones.black) * (255 / (tones.white - tones.black)))
    return grey.astype(np.uint8)

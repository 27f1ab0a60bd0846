"""Super-resolution by Reglet's own network, which answers what bilinear enlargement lacks."""

import numpy as np

from reglet.imaging.arrays import Pixels
from reglet.inference import Network
from reglet.model_file import ModelFile
from reglet.upscaling.tiles import FACTOR, Upscaler, interpolated, trimmed

#: The network works on squares of so many pixels a side, and has a channel for each of their new pixels.
CELL = 2
# All that the network sees around a cell, so that tiles leave no seam.
_MARGIN = 12


def net_upscaler(model: ModelFile) -> Upscaler:
    network, side = Network(model), CELL * FACTOR

    def enlarge_tile(grey: Pixels) -> Pixels:
        cells = trimmed(network(~grey), _MARGIN // CELL)
        rows, columns = cells.shape[:2]
        ink = np.ascontiguousarray(cells.reshape(rows, columns, side, side).transpose(0, 2, 1, 3))
        smooth = trimmed(interpolated(grey), FACTOR * _MARGIN)
        sharp: Pixels = (smooth - 255 * ink.reshape(smooth.shape) + 0.5).clip(0, 255).astype(np.uint8)
        return sharp

    return Upscaler(enlarge_tile, _MARGIN, tile=(256, 512), grid=(CELL, CELL), sha256=model.sha256)

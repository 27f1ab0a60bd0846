"""An image at successive halvings, so that any scale is sampled quickly and without aliasing."""

import numpy as np

from reglet.imaging.arrays import Pixels
from reglet.imaging.resampling import halved, sampled

# Bilinear sampling shows no aliasing down to about this scale.
_LEAST_SCALE = 0.6


class Pyramid:
    def __init__(self, grey: Pixels) -> None:
        self.grey = grey
        self._levels = {1: grey}
        self.height: int = grey.shape[0]
        self.width: int = grey.shape[1]

    def level(self, scale: float) -> tuple[Pixels, int]:
        """The smallest level that is sharp enough for `scale`, and the factor by which it is reduced."""
        factor, image = 1, self._levels[1]
        while scale * factor < _LEAST_SCALE and min(image.shape) >= 2:
            factor *= 2
            if factor not in self._levels:
                self._levels[factor] = halved(image)
            image = self._levels[factor]
        return image, factor

    def scaled(self, scale: float) -> Pixels:
        image, factor = self.level(scale)
        xs, ys = (np.arange(0.5, max(1, round(side * scale))) for side in (self.width, self.height))
        return sampled(image, xs / (scale * factor), ys / (scale * factor))

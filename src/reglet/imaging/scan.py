"""A decoded page."""

from typing import NamedTuple

import numpy as np

from reglet.imaging.arrays import Pixels
from reglet.page import Notice

#: The EXIF orientations that swap width and height.
SIDEWAYS = (5, 6, 7, 8)


class Scan(NamedTuple):
    #: Upright, as a viewer shows it.
    grey: Pixels
    #: As the file states it. It serves for physical size alone, never for reading.
    dpi: float | None = None
    notices: tuple[Notice, ...] = ()
    #: The EXIF orientation that was applied.
    orientation: int = 1

    @property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]

    def as_stored(self) -> "Scan":
        """As a program sees it that ignores the EXIF orientation."""
        rows = -1 if self.orientation in (3, 4, 7, 8) else 1
        columns = -1 if self.orientation in (2, 3, 6, 7) else 1
        grey = self.grey[::rows, ::columns]
        notice = Notice("exif-ignored", "The coordinates are for the scan without its EXIF orientation.")
        return Scan(
            np.ascontiguousarray(grey.T if self.orientation in SIDEWAYS else grey), self.dpi, (notice,)
        )

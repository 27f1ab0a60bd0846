"""A decoded page."""

from typing import NamedTuple

from reglet.imaging.arrays import Pixels
from reglet.page import Notice


class Scan(NamedTuple):
    #: Upright, as a viewer shows it.
    grey: Pixels
    #: As the file states it. It serves for physical size alone, never for reading.
    dpi: float | None = None
    notices: tuple[Notice, ...] = ()

    @property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]
